PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
WINDOWS_TESTS := tests/browser/test_windows.py

.PHONY: play voila lab test test-windows lint docs new-venv

play: $(VENV)/.has-play
	$(BIN)/puzzles-widgets serve $(ARGS)

# Voila would keep the kernel of a closed tab for ever.
voila: $(VENV)/.has-voila
	$(BIN)/voila notebooks/games.ipynb --MappingKernelManager.cull_idle_timeout=600 $(ARGS)

lab: $(VENV)/.has-lab
	$(BIN)/jupyter lab notebooks $(ARGS)

test: $(VENV)/.has-dev
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder \
	  --ignore $(WINDOWS_TESTS) $(ARGS)

# It needs Wine, and WINDOWS to name a folder that .ci/install_windows has filled.
test-windows: $(VENV)/.has-dev
	$(BIN)/pytest $(WINDOWS_TESTS) $(ARGS)

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.has-docs
	rm -rf build/site build/doctrees
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs/site --doctree-dir build/doctrees . build/site
	@echo "Open build/site/index.html"

EXTRAS_play := app
EXTRAS_voila := decks,voila
EXTRAS_lab := decks,export,notebooks,rl
EXTRAS_docs := docs
EXTRAS_dev := dev

IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 10))'
# An environment may be missing, or made by a Python that is too old or has gone.
NEEDED := $(shell $(BIN)/python $(IS_NEW_ENOUGH) 2>/dev/null || echo new-venv)

$(VENV)/.has-%: pyproject.toml $(NEEDED)
	@test -e $(BIN)/pip || $(BIN)/python -m ensurepip --default-pip
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS_$*)]"
	touch $@

# Only .venv is ours to delete: another VENV may hold someone's work.
new-venv:
	@$(PYTHON) $(IS_NEW_ENOUGH) || { \
	  echo "This needs Python 3.10 or newer, and $(PYTHON) is $$($(PYTHON) -V 2>/dev/null || echo missing)."; \
	  echo "Install one from python.org, or name one: make $(MAKECMDGOALS) PYTHON=python3.12"; \
	  exit 1; } >&2
ifeq ($(VENV),.venv)
	rm -rf .venv
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }
else
	$(PYTHON) -m venv $(VENV)
	@$(BIN)/python $(IS_NEW_ENOUGH) || { echo "$(VENV) has an old Python. Delete it." >&2; exit 1; }
endif
