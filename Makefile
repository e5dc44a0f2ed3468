PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: play lab test lint

play: $(VENV)/.has-play
	$(BIN)/puzzles-widgets serve $(ARGS)

lab: $(VENV)/.has-lab
	$(BIN)/jupyter lab notebooks $(ARGS)

test: $(VENV)/.has-dev
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

EXTRAS_play := app,decks
EXTRAS_lab := decks,notebooks
EXTRAS_dev := dev

$(VENV)/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS_$*)]"
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)
