PYTHON ?= python3
BIN := .venv/bin
# The tests fill the cores, so BLAS need not.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: app test test-all lint bench

app: .venv/has-app
	$(BIN)/gesl app $(ARGS)

test: .venv/has-dev
	$(PYTEST) -m 'not slow' $(ARGS)

test-all: .venv/has-dev
	$(PYTEST) $(ARGS)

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
	@echo "Compiling for this machine (once)"
	$(BIN)/python -m gesl.session.warming
	touch $@

.venv/has-dev .venv/has-bench: .venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
