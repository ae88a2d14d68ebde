PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: report refresh check test lab bench

# make report AUTHOR="Your Name". The name reaches the command as a variable, so it stays text.
unexport AUTHOR
report: export REPORT_AUTHOR := $(value AUTHOR)
report: $(READY)
	$(BIN)/dirichlet-report --author="$$REPORT_AUTHOR"

refresh: $(READY)
	$(BIN)/dirichlet-report --refresh

check: $(READY)
	$(BIN)/pytest -q --nbval --nbval-current-env --nbval-cell-timeout=600 notebooks

test: check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2

lab: $(READY)
	$(BIN)/jupyter lab notebooks

bench: $(READY)
	$(BIN)/python -m pip install -q -r tests/benchmarks/requirements.txt
	$(BIN)/python -m tests.benchmarks

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one with: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -r requirements.txt
	@touch $@
