PYTHON ?= python3
OLDEST_PYTHON ?= python3.11
# The last of python3.11, python3.12 and so on that is on the PATH and runs.
NEWEST_PYTHON ?= $(lastword $(PYTHON) $(shell for n in $$(seq 11 30); do python3.$$n -c '' 2>/dev/null && echo python3.$$n; done; true))
BIN := .venv/bin
WORKERS ?= auto
# The tests fill the cores, so BLAS need not.
PYTEST = OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses $(WORKERS) --maxprocesses 4 --dist loadfile

.PHONY: app test test-all test-lowest test-newest lint bench venv

app:
	$(PYTHON) start.py $(ARGS)

test: .venv/has-dev
	$(PYTEST) -m 'not slow' $(ARGS)

test-all: .venv/has-dev
	$(PYTEST) $(ARGS)

# Each makes its environment anew. The lowest has every dependency at its declared bound.
test-lowest: BASE = $(OLDEST_PYTHON)
test-lowest: PINS = $$(grep -oE '[a-z][a-z0-9-]*(\[[a-z]+\])?>=[0-9.]+' pyproject.toml | sed 's/\[.*\]//; s/>=/==/')
test-newest: BASE = $(NEWEST_PYTHON)
test-newest: STRICT = -W error::FutureWarning
test-lowest test-newest: BIN = .venv-$(@:test-%=%)/bin
test-lowest test-newest:
	$(BASE) -m venv --clear $(dir $(BIN))
	$(BIN)/python --version
	$(BIN)/python -m pip install --quiet --editable ".[dev]" $(PINS)
	$(PYTEST) -m 'not slow' $(STRICT) $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/has-bench
	$(BIN)/python -m benchmarks.speed
	$(if $(GESL_DATA),$(BIN)/python -m benchmarks.scale,@echo "The scale benchmark is skipped, since GESL_DATA is not set.")
	$(BIN)/python -m benchmarks.pairs
	$(BIN)/python -m benchmarks.explorer

venv:
	@$(PYTHON) start.py --venv-only

# A .venv that was replaced has a new pyvenv.cfg, and so is filled again.
.venv/pyvenv.cfg: venv ;

.venv/has-dev .venv/has-bench: .venv/has-%: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
