PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo sample test lint torch

demo: $(VENV)/installed
	echo "Rebels shelled the airport on Monday, killing two guards." | $(BIN)/rpee extract -

sample: $(VENV)/installed
	$(BIN)/python -m spacy project run all

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# A PyTorch that is new enough stays, whatever its build. Otherwise this is the one that the tests run on.
torch:
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -c 'import torch; assert torch.__version__ >= "2.13.0.dev0"' 2>/dev/null \
		|| $(BIN)/python -m pip install --quiet torch==2.13.0

$(VENV)/installed: setup.py $(wildcard project/en_rpee*/en_rpee*/pipeline/meta.json)
	$(MAKE) --no-print-directory torch
	$(BIN)/python -m pip install --quiet --editable ".[project]"
	$(BIN)/python -m pip install --quiet ./project/en_rpee ./project/en_rpee_sm
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
