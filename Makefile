IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do $$p $(IS_RECENT) && echo $$p && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet $(PIP_FLAGS) --constraint constraints.txt
# On Linux, torch's usual build is for CUDA, and several GB. `make TORCH_CPU_INDEX=` takes it anyway.
TORCH_CPU_INDEX ?= $(if $(filter Linux,$(shell uname)),https://download.pytorch.org/whl/cpu)
INSTALL_CPU_TORCH := $(INSTALL) --no-deps $(shell grep '^torch==' constraints.txt)+cpu
QUESTION := Who is the director of the 2003 film which has scenes in it filmed at the Quality Cafe in Los Angeles?

.PHONY: demo test test-servers test-lowest lint install-check

demo: .venv/installed
	@$(BIN)/hopgraph ask "$(QUESTION)"

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

test-servers: .venv/installed-dev
	bash .ci/with-servers $(BIN)/pytest -k 'opensearch or wiki'

test-lowest:
	bash .ci/lowest "$(PYTHON)"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install-check: .venv/installed-dev
	bash .ci/install-check "$(QUESTION)"

# Without Debian's python3-venv, a first try leaves a python but no pip.
$(BIN)/pip:
	$(or $(PYTHON),$(error hopgraph needs Python 3.11 or later)) -m venv .venv

# The sources that pip already has are tried first, since one may be a mirror of that index.
.venv/torch-chosen: constraints.txt | $(BIN)/pip
ifneq ($(TORCH_CPU_INDEX),)
	@echo "Installing torch's CPU build." >&2
	@$(INSTALL_CPU_TORCH) 2> /dev/null || \
		$(INSTALL_CPU_TORCH) --index-url $(TORCH_CPU_INDEX) --retries 1 --timeout 20 2> /dev/null || \
		echo "It cannot be had, so the usual build is taken, which is far larger." >&2
endif
	@touch $@

.venv/installed: setup.cfg .venv/torch-chosen
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: setup.cfg .venv/torch-chosen
	$(INSTALL) --editable ".[dev]"
	@touch $@ .venv/installed
