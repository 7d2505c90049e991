PYTHON ?= python3
BIN := .venv/bin
UV_INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python

.PHONY: demo test lint serve docs pins

demo: .venv/run.installed
	$(BIN)/paperlode demo

test: lint
	$(BIN)/pytest

serve: .venv/run.installed
	PATH="$(CURDIR)/$(BIN):$$PATH" ./serve.sh

docs: .venv/run.installed
	$(BIN)/python docs/generate.py

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p build/typing/paperlode
	@for name in flows tasks schemas expectations; do ln -sfn ../../../$$name build/typing/paperlode/$$name; done
	$(BIN)/mypy

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/run.installed: requirements/run.txt pyproject.toml setup.py | $(BIN)/uv
	$(UV_INSTALL) -r requirements/run.txt
	$(UV_INSTALL) --no-deps -e .
	@touch $@

# torch goes through pip, whose configuration can point at a CPU-only build.
.venv/dev.installed: requirements/dev.txt .venv/run.installed
	$(UV_INSTALL) -r requirements/dev.txt
	$(BIN)/pip install --quiet torch==2.13.0
	@touch $@

PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
pins: | $(BIN)/uv
	$(PIN) -o requirements/run.txt
	echo torch | $(PIN) --extra train --group dev --excludes /dev/stdin -c requirements/run.txt -o requirements/dev.txt
