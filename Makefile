# Each target sets up the virtual environment that it needs.
PYTHON ?= python3
VENV ?= .venv
# The release of torch that the tests of the extra `deep` run on.
TORCH ?= torch==2.13.0
BIN := $(VENV)/bin

.PHONY: install demo test test-deep check docs

install: $(VENV)/.installed

demo: $(VENV)/.installed
	$(BIN)/dacli demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q

test-deep: $(VENV)/.installed-deep
	$(BIN)/pytest -q tests/pipeline/test_networks.py

check: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.installed
	$(BIN)/python docs/regenerate.py

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.installed

$(VENV)/.installed-deep: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet '$(TORCH)' --editable '.[deep]'
	touch $@
