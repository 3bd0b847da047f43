PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet $(PIP_FLAGS) --constraint constraints.txt
QUESTION := Who is the director of the 2003 film which has scenes in it filmed at the Quality Cafe in Los Angeles?

.PHONY: demo test test-servers lint install-check

demo: .venv/installed
	@$(BIN)/hopgraph ask "$(QUESTION)"

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

test-servers: .venv/installed-dev
	bash .ci/with-servers $(BIN)/pytest -k 'opensearch or wiki'

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install-check: .venv/installed-dev
	bash .ci/install-check "$(QUESTION)"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: setup.cfg constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: setup.cfg constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	@touch $@ .venv/installed
