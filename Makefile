# Needs only Python (3.11 or later) and make. Everything is installed into .venv.
PYTHON ?= python3
EDITION ?= answers
# `make test PINS=` tries the newest version of every dependency.
PINS ?= -c constraints.txt
# `make pins UPGRADE=` keeps the present versions where it can, as when adding a dependency.
UPGRADE ?= --upgrade
# Compiling while installing spares a student a slow first cell. `BYTECODE=` leaves it to Python.
BYTECODE ?= --compile-bytecode
# Every pin must have a wheel for each of these. The oldest Python comes first.
PYTHONS := 3.11 3.12 3.13 3.14
PLATFORMS := x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu \
	x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-msvc

BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet $(BYTECODE) --python $(BIN)/python $(PINS) --editable
COMPILE := $(BIN)/uv pip compile --quiet --only-binary :all: --no-header --no-annotate
# The arrays are small, so linear algebra threads would only fight over the cores.
SERIAL := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
# .venv holds the project's full path, which is wrong once the folder is renamed, moved or copied.
LINK := $(wildcard .venv/lib/*/site-packages/*monte_carlo_tutorial.pth)
IF_MOVED := $(if $(LINK),$(shell grep -qxF "$$(pwd -P)" $(LINK) || echo relocate))

.PHONY: lab handouts test test-browser test-install lint lint-script refresh sweep bench pins relocate

lab: .venv/has-lab
	$(BIN)/mc-tutorial start work --edition $(EDITION)

handouts: .venv/has-handouts
	$(BIN)/mc-tutorial handouts --strict

test: .venv/has-dev
	$(SERIAL) $(BIN)/pytest -n auto --maxprocesses 4

test-browser: .venv/has-browser
	$(SERIAL) $(BIN)/pytest tests/browser

test-install: .venv/has-dev
	$(SERIAL) $(BIN)/pytest tests/install

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The practice page's script. This is the one target that needs Node.js.
lint-script:
	npx --yes @biomejs/biome@2.3.8 lint --error-on-warnings mc_tutorial/handouts/templates/practice.js

refresh: .venv/has-dev
	$(BIN)/python -m tests.refresh

sweep: .venv/has-dev
	$(SERIAL) $(BIN)/python -m tests.notebooks.sweep

bench: .venv/has-dev
	$(SERIAL) $(BIN)/python -m tests.benchmarks.speed
	$(SERIAL) $(BIN)/python -m tests.benchmarks.calibration

# One file serves every platform. It is replaced only if no one would need a compiler.
# The checks can be offline, because resolving has just cached each package's list of wheels.
pins: $(BIN)/uv
	cp constraints.txt .venv/pins.txt
	$(COMPILE) pyproject.toml --all-extras $(UPGRADE) --universal --fork-strategy fewest \
		--python-version $(firstword $(PYTHONS)) --output-file .venv/pins.txt
	@for platform in $(PLATFORMS); do for python in $(PYTHONS); do \
		echo "Checking wheels for Python $$python on $$platform"; \
		$(COMPILE) .venv/pins.txt --no-deps --offline \
			--python-platform $$platform --python-version $$python > /dev/null \
			|| { echo "That check failed, so constraints.txt is unchanged." >&2; exit 1; }; \
	done; done
	mv .venv/pins.txt constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $(PINS) uv

# Installing the same versions again rewrites their scripts, and keeps what the user has added.
relocate:
	@echo "This folder has moved: mending .venv ..."
	$(BIN)/python -m venv --without-pip .venv
	$(BIN)/uv pip freeze --quiet --python $(BIN)/python --exclude-editable > .venv/installed.txt
	$(BIN)/uv pip install --quiet $(BYTECODE) --python $(BIN)/python --reinstall --no-deps \
		--requirements .venv/installed.txt --editable .

.venv/has-handouts: EXTRAS := [handouts]
.venv/has-dev: EXTRAS := [handouts,dev]
.venv/has-browser: EXTRAS := [handouts,dev,browser]
.venv/has-%: pyproject.toml constraints.txt $(IF_MOVED) | $(BIN)/uv
	@echo "Installing into .venv ..."
	$(INSTALL) ".$(EXTRAS)"
	@touch $@

.PRECIOUS: $(BIN)/uv
