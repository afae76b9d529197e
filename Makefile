PYTHON ?= $(shell for p in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
CLASS ?= submissions
BIN := .venv/bin

.PHONY: grade test test-all lint bench clean compiler

grade: compiler .venv/installed
	@$(BIN)/grader grade "$(CLASS)"

test: compiler .venv/installed-dev
	@$(BIN)/python -m compileall -q grader  # the tests start the grader hundreds of times
	$(BIN)/pytest -q -n auto --dist worksteal -m "not matrix"

test-all: test
	$(BIN)/pytest -q -n auto --dist worksteal -m matrix

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: compiler .venv/installed
	$(BIN)/python -m bench $(ARGS)

clean:
	rm -rf .venv .bench dist

compiler:
	@command -v g++ >/dev/null || command -v clang++ >/dev/null || { \
		echo "g++ is missing. Install it: sudo apt install g++ (Fedora: sudo dnf install gcc-c++ libasan; macOS: xcode-select --install)"; exit 1; }

$(BIN)/pip:
	@test -n "$(PYTHON)" && command -v "$(PYTHON)" >/dev/null || { \
		echo "Python 3.11 or later is missing. Install it: sudo apt install python3 python3-venv (Ubuntu 22.04: python3.11-venv; macOS: brew install python)"; exit 1; }
	@$(PYTHON) -m venv .venv || { \
		echo "Python's venv module is missing. Install it: sudo apt install $(notdir $(PYTHON))-venv"; exit 1; }

.venv/installed: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv ..."
	@$(BIN)/pip install -q -e .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv, with the development tools ..."
	@$(BIN)/pip install -q -e '.[dev]'
	@touch $@ .venv/installed
