PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test build lint bench clean

run: build  ## a short match on 5×5: tracking against converging
	rm -rf runs/demo
	$(BIN)/rlgo match \
	  "rlgo gtp --player shapes --memory short --simulations 3000" \
	  "rlgo gtp --player shapes --memory long" \
	  --size 5 --games 20 --out runs/demo

test: build .venv/.dev
	$(BIN)/python -m pytest

build: .venv/.installed  ## recompiles only what changed
	$(BIN)/python setup.py --quiet build_ext --inplace

lint: build .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $$(find -L rlgo -name '*.pyx' -o -name '*.pxd')
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml \
	  --allowlist .ci/stubtest-allowlist $$(find -L rlgo -name '*.pyx' | sed 's/\.pyx$$//; s,/,.,g')

bench: build
	$(BIN)/rlgo bench

clean:
	rm -rf build
	find . -name '*.so' -not -path './.venv/*' -delete

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'setuptools>=77' 'cython>=3.1'
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	touch $@

# By name, pip adds the extra to what is installed. By path, it would compile everything again.
.venv/.dev: .venv/.installed
	$(BIN)/pip install --quiet 'rlgo[dev]'
	touch $@
