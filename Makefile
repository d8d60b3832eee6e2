PYTHON ?= python3
BIN := .venv/bin
VERSION := $(shell sed -n 's/^__version__ = "\(.*\)"/\1/p' ctx_lsp/version.py)
WHEEL := dist/ctx_lsp-$(VERSION)-py3-none-any.whl

.PHONY: demo test lint dist setup

demo: setup
	@$(BIN)/ctx-lsp related --root fixtures/uart-firmware TIMEOUT_MS
	@$(BIN)/ctx-lsp check --root fixtures/uart-firmware; test $$? -eq 1

# The tests start hundreds of processes, which should not each compile the package.
test: setup
	$(BIN)/python -m compileall -q ctx_lsp
	$(BIN)/pytest -q -n 2 --dist loadfile

# Each platform has a cache of its own, since mypy would otherwise start anew at each change of platform.
lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	printf '%s\n' linux darwin win32 | xargs -P 2 -I {} $(BIN)/mypy --platform {} --cache-dir .mypy_cache/{}
	$(BIN)/lint-imports

# The wheel is built from the source archive, and the VS Code extension carries the wheel.
dist: setup clients/node_modules/.package-lock.json
	rm -rf dist
	$(BIN)/uv build --quiet --python $(BIN)/python
	cd clients && CTX_LSP_WHEEL="$(CURDIR)/$(WHEEL)" npm run --silent package
	cp clients/vscode/ctx-lsp.vsix dist/ctx-lsp-$(VERSION).vsix
	@ls dist/*

setup: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@

clients/node_modules/.package-lock.json: clients/package-lock.json
	cd clients && npm ci --ignore-scripts --no-audit --no-fund
