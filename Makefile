PYTHON ?= python3
BIN := .venv/bin
IN_PARALLEL := --numprocesses=logical --maxprocesses=4

.PHONY: lab app test test-slow lint docs pictures benchmarks endurance binder psychopy

lab: .venv/installed
	$(BIN)/workbench $(OPTIONS)

app: .venv/installed
	$(BIN)/workbench app $(OPTIONS)

test: .venv/ready-for-tests
	$(BIN)/workbench warm
	$(BIN)/pytest -m "not slow" $(IN_PARALLEL) $(OPTIONS)

# Browser tests have time limits, so they run apart from the rest, and only three at a time.
test-slow: .venv/ready-for-tests .venv/node_modules
	$(BIN)/pytest -m slow --ignore=tests/browser $(IN_PARALLEL) $(OPTIONS)
	$(BIN)/pytest tests/browser --numprocesses=3 --dist=loadfile $(OPTIONS)

lint: .venv/ready-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/ready-for-docs
	$(BIN)/sphinx-build --quiet --fail-on-warning --doctree-dir .venv/doctrees docs site

pictures: .venv/ready-for-tests
	$(BIN)/python tests/take_pictures.py docs/pictures

benchmarks: .venv/ready-for-tests
	$(BIN)/pip install --quiet --editable '.[benchmarks]'
	$(BIN)/python -m benchmarks $(OPTIONS)

endurance: .venv/ready-for-tests
	$(BIN)/pytest tests/labs/test_endurance.py --changes=10000 $(OPTIONS)

binder: .venv/ready-for-tests
	$(BIN)/python tests/binder/build.py .binder
	$(BIN)/pytest -s tests/binder/drive.py $(OPTIONS)

# Its data handlers need few of its dependencies, and no screen.
psychopy: .venv/ready-for-tests
	$(PYTHON) -m venv .psychopy
	.psychopy/bin/pip install --quiet --no-deps psychopy
	.psychopy/bin/pip install --quiet --no-warn-conflicts numpy pandas scipy openpyxl pyyaml i18next python-bidi \
		arabic-reshaper pillow psutil matplotlib packaging six json-tricks pyglet==1.5.27
	WORKBENCH_PSYCHOPY_PYTHON=$(CURDIR)/.psychopy/bin/python $(BIN)/pytest tests/images/test_psychopy.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable .
	touch $@

.venv/ready-for-tests: .venv/installed
	$(BIN)/pip install --editable '.[dev]'
	touch $@

.venv/ready-for-docs: .venv/installed
	$(BIN)/pip install --editable '.[docs]'
	touch $@

# JupyterHub's proxy. Without npm, the one test that needs it is skipped.
.venv/node_modules: | .venv/installed
	-npm install --silent --no-save --no-audit --no-fund --prefix .venv configurable-http-proxy@5
