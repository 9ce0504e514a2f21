PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run admin install lock test test-postgresql lint schemas messages bench chaos

run admin: export WHIST_DATA_DIR ?= $(CURDIR)/.whist

run: $(VENV)/installed
	@exec $(BIN)/whist serve --host $(HOST) --port $(PORT)

admin: $(VENV)/installed
	@$(BIN)/whist migrate --verbosity 0
	@$(BIN)/whist createsuperuser

install: $(VENV)/installed-dev

# A pin must not apply where its version has no wheel: cryptography on Intel Macs, and numpy on Python 3.15.
lock:
	$(PYTHON) -m venv --clear build/lock
	build/lock/bin/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	{ echo '# The versions that the tests ran on. `make lock` writes this file.'; \
	  build/lock/bin/pip freeze --exclude-editable \
	  | sed -e "/^cryptography==/s/$$/ ; sys_platform != 'darwin' or platform_machine != 'x86_64'/" \
	    -e "/^numpy==/s/$$/ ; python_version < '3.15'/"; } > constraints.txt

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal -m "not slow" $(ARGS)

# Needs PostgreSQL's and Redis's programs. It starts servers of its own.
test-postgresql: $(VENV)/installed-dev
	$(BIN)/python -m tests.with_postgresql $(BIN)/pytest -q -n auto --maxprocesses 2 --dist worksteal $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schemas: $(VENV)/installed
	$(BIN)/whist export_schemas docs

# Needs GNU gettext.
messages: $(VENV)/installed
	$(BIN)/whist makemessages --all
	cd whist_service && $(abspath $(BIN))/whist compilemessages

bench: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks.moves $(ARGS)

chaos: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks.chaos $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV). The first time takes a minute or two."
	$(INSTALL) --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	@touch $(VENV)/installed $@
