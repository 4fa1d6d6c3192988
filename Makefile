PYTHON ?= python3
BIN := .venv/bin

.PHONY: app test lint bench

app: .venv/has-app
	$(BIN)/gesl app $(ARGS)

test: .venv/has-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/has-bench
	$(BIN)/python -m benchmarks.speed
	$(if $(GESL_DATA),$(BIN)/python -m benchmarks.scale,@echo "The scale benchmark is skipped, since GESL_DATA is not set.")
	$(BIN)/python -m benchmarks.explorer

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-dev .venv/has-bench: .venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
