PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
SOURCES := setup.py pyproject.toml README.md docs features gtp rlgo tests training weights
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test build lint bench soak sanitize fuzz clean

run: build  ## a short match on 5×5: tracking against converging
	rm -rf runs/demo
	$(BIN)/rlgo match \
	  "rlgo gtp --player shapes --memory short --simulations 3000" \
	  "rlgo gtp --player shapes --memory long" \
	  --size 5 --games 20 --out runs/demo

test: build .venv/.dev
	$(BIN)/python -m pytest -n 2 --dist loadfile

build: .venv/.installed  ## recompiles only what changed
	$(BIN)/python setup.py --quiet build_ext --inplace

lint: build .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $$(find -L rlgo -name '*.pyx' -o -name '*.pxd')
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml \
	  --allowlist .ci/stubtest-allowlist $$(find -L rlgo -name '*.so' | sed 's/\..*//; s,/,.,g')

bench: build
	$(BIN)/rlgo bench

soak: build .venv/.dev  ## 1,000 games in one process, for each player
	$(BIN)/python -m tests.endurance.soak 1000

# A copy of the tree is built, so that the fast build stays. Python itself leaks on purpose.
sanitize: build .venv/.dev  ## the tests and a short soak, with bounds checks and AddressSanitizer
	mkdir -p build/checked
	tar -c --exclude '*.so' --exclude __pycache__ $(SOURCES) | tar -x -C build/checked
	cd build/checked && RLGO_CHECKED=1 python setup.py --quiet build_ext --inplace
	cd build/checked && export PYTHONPATH=$$PWD \
	  ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=32 \
	  LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" && \
	  python -m pytest --capture=sys && python -m tests.endurance.soak 100

fuzz: fuzz-gtp fuzz-cgos fuzz-sgf  ## ten minutes for each reader

fuzz-%: build .venv/.dev
	$(BIN)/pip install --quiet atheris
	$(BIN)/python -m tests.endurance.fuzz $* 600

clean:
	rm -rf build
	find . -name '*.so' -not -path './.venv/*' -delete

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'setuptools>=84' 'cython>=3.3'
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	touch $@

# By name, pip adds the extra to what is installed. By path, it would compile everything again.
.venv/.dev: .venv/.installed
	$(BIN)/pip install --quiet 'rlgo[dev]'
	touch $@
