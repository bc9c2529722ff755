PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint bench generated clean
.PRECIOUS: $(VENV)/with-%

demo: $(VENV)/installed
	$(BIN)/ecdlp walk ECC2K-130 --seconds 5
	$(BIN)/ecdlp generate --bits 59 -o $(VENV)/planted.json
	@grep solution $(VENV)/planted.json
	$(BIN)/ecdlp solve $(VENV)/planted.json

test: $(VENV)/with-test
	$(BIN)/python -m pytest -n auto --maxprocesses 4

lint: $(VENV)/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/with-test
	$(BIN)/ecdlp bench ECC2K-130
	$(BIN)/python -m tests.benchmarks.bases
	$(BIN)/python -m tests.benchmarks.field

generated: $(VENV)/installed
	$(BIN)/python -m bitgen emit

clean:
	rm -rf $(VENV) build dist .hypothesis .mypy_cache .pytest_cache .ruff_cache

$(VENV)/installed: pyproject.toml
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'needs Python 3.11 or later: set PYTHON')"
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -e .
	touch $@

$(VENV)/with-%: $(VENV)/installed
	$(BIN)/python -m pip install --quiet -e ".[$*]"
	touch $@
