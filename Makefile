PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
GAME ?= british

.PHONY: demo try run quick test coverage lint hooks messages soak bench screenshots clean

demo: $(VENV)/.has-core
	@$(BIN)/backbench demo $(GAME) $(if $(SEED),--seed $(SEED))

try: $(VENV)/.has-browser
	@$(BIN)/backbench demo $(GAME) --browser $(if $(SEED),--seed $(SEED))

run: $(VENV)/.has-core
	@$(BIN)/backbench run

quick: $(VENV)/.has-dev
	$(BIN)/pytest -q -n auto --dist worksteal tests/unit -m "not slow"

# Many tests wait on sockets and rate limits, so more workers than cores is quicker.
test: $(VENV)/.has-dev
	$(BIN)/pytest -q -n 4 --dist worksteal

coverage: $(VENV)/.has-dev
	$(BIN)/pytest -q -n 4 --dist worksteal --timeout 900 --cov --cov-report term:skip-covered --cov-report html

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

hooks: $(VENV)/.has-dev
	$(BIN)/pre-commit install

messages: $(VENV)/.has-browser
	$(BIN)/python -m scripts.extract_messages

soak: $(VENV)/.has-dev
	$(BIN)/python -m tests.e2e.soak

bench: $(VENV)/.has-dev $(VENV)/.has-bench
	$(BIN)/python -m benchmarks $(ONLY)

screenshots: $(VENV)/.has-dev
	$(BIN)/python -m scripts.screenshots
	cd screenshots && cp british-ballot.png british-winner.png parlamentarium-turn.png ../docs/images

clean:
	rm -rf $(VENV)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Backbench needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".$(if $(filter core,$*),,[$*])"
	@touch $@
