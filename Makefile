PYTHON ?= python3
BIN := .venv/bin
# Public data sets for `make bench`: see docs/benchmarks.md.
DATA ?= ../shared/data

.PHONY: demo test lint

demo: .venv/.runtime
	@$(BIN)/agent-evals demo

test: lint
	$(BIN)/pytest -q -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[dev]'
	@touch $@ .venv/.runtime

# test-action, test-heavy, test-model and bench
-include tests/*/*.mk tests/extract/*/*.mk benchmarks/*.mk
