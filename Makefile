# Each target is `python run.py TARGET`, which also works where there is no Make.

# Once there is an environment, its Python need not be named again.
PYTHON ?= $(shell .venv/bin/python -ISc 'import tomllib' 2>/dev/null && echo .venv/bin/python || echo python3)

.PHONY: run test install lint check-package check-wheels

run test install lint check-package check-wheels:
	@$(PYTHON) run.py $@ $(ARGS)
