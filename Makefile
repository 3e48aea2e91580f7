# Each target does its own set-up in .venv, and needs only Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test lint docs bench soak

demo: .venv/has-core
	@$(BIN)/scvm demo

# Tests that need PostgreSQL, Chromium or Node are skipped without them, and listed at the end.
test: .venv/has-test
	$(BIN)/pytest tests -n auto --dist worksteal -q -rfEs

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

docs: .venv/has-core
	$(BIN)/python -m scvmledger.tools.reference docs/reference.md

bench: .venv/has-test
	$(BIN)/python -m scvmledger.tools.bench

soak: .venv/has-test
	SCVM_SOAK=1 $(BIN)/pytest tests -m soak -n auto --dist worksteal -rfEsP

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-core: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/has-test: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[test]'
	@touch $@

.venv/has-lint: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[test,lint]'
	@touch $@
