PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench lock

run: .venv/.runtime
	-@$(BIN)/python app.py --fetch
	$(BIN)/python app.py $(ARGS)

test: .venv/.development
	@(command -v chromium || command -v chromium-browser || command -v google-chrome) >/dev/null || $(BIN)/playwright install chromium || true
	$(BIN)/pytest $(ARGS)

# Needs Node 18 or later, for the scripts' checks.
lint: .venv/.development node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome check --error-on-warnings assets/js
	node_modules/.bin/tsc

bench: .venv/.development
	$(BIN)/python -m benchmarks $(ARGS)

# Needs uv. Run it after changing the dependencies in pyproject.toml.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-annotate pyproject.toml -o requirements.txt
	uv pip compile -q --universal --python-version 3.11 --no-annotate --extra dev -c requirements.txt pyproject.toml -o requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runtime: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r $<
	@touch $@

.venv/.development: requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r $<
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --silent
