PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab app test lint benchmarks endurance

lab: .venv/ready
	$(BIN)/workbench $(OPTIONS)

app: .venv/ready
	$(BIN)/workbench app $(OPTIONS)

test: .venv/ready-for-tests
	$(BIN)/pytest $(OPTIONS)

lint: .venv/ready-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/ready-for-tests
	$(BIN)/pip install --quiet --editable '.[benchmarks]'
	$(BIN)/python -m benchmarks $(OPTIONS)

endurance: .venv/ready-for-tests
	$(BIN)/pytest tests/labs/test_endurance.py --changes=10000 $(OPTIONS)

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
