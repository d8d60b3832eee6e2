PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint setup

demo: setup
	@$(BIN)/ctx-lsp related --root fixtures/uart-firmware TIMEOUT_MS
	@$(BIN)/ctx-lsp check --root fixtures/uart-firmware; test $$? -eq 1

# The tests start hundreds of processes, which should not each compile the package.
test: setup
	$(BIN)/python -m compileall -q ctx_lsp
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
