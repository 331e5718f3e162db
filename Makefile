PYTHON ?= python3
BIN := .venv/bin

ifneq ($(wildcard ../shared/datasets),)
export CLAIMDESK_DATASETS ?= $(abspath ../shared/datasets)
endif

.PHONY: run test install lint check-package

run: install
	@$(BIN)/claimdesk setup
	@$(BIN)/claimdesk app --add-public $(ARGS)

test: install
	@$(BIN)/claimdesk setup
	@$(BIN)/python scripts/prepare_tests.py
	$(BIN)/python -m pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx --yes @biomejs/biome@2.6.11 ci

check-package: install
	$(BIN)/python scripts/check_package.py $(ARGS)

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Claimdesk needs Python 3.11 or newer. Name one: make run PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@
