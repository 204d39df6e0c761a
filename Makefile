PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test lint benchmarks

lab: .venv/ready
	$(BIN)/workbench $(OPTIONS)

test: .venv/ready-for-tests
	$(BIN)/pytest $(OPTIONS)

lint: .venv/ready-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/ready-for-tests
	$(BIN)/python -m benchmarks $(OPTIONS)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable .
	touch $@

# numba does not notice when a kernel's helper in another file changes, so its cache goes with any of them.
.venv/ready: .venv/installed $(shell grep -rlE '^@(kernel|inlined|intrinsic)' workbench --include='*.py')
	find workbench -name '*.nb[ic]' -delete
	touch $@

.venv/ready-for-tests: .venv/installed | .venv/ready
	$(BIN)/pip install --editable '.[dev]'
	touch $@
