PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: report test lab refresh bench tools

# make report AUTHOR="Your Name". The name reaches the command as a variable, so it stays text.
unexport AUTHOR
report: export REPORT_AUTHOR := $(value AUTHOR)
report: tools $(READY)
	$(BIN)/dirichlet-report -o report.pdf --author="$$REPORT_AUTHOR"

test: tools $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	env -u MPLBACKEND $(BIN)/pytest -q --nbval --nbval-current-env --nbval-cell-timeout=120 notebooks
	$(BIN)/pytest -q -n 2

lab: $(READY)
	$(BIN)/jupyter lab notebooks

refresh: $(READY)
	$(BIN)/python -m helpers.report.refresh

bench: tools $(READY)
	$(BIN)/python -m pip install -q -r tests/benchmarks/requirements.txt
	$(BIN)/python -m tests.benchmarks

tools:
	@$(PYTHON) -m helpers.report.toolchain

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -r requirements.txt
	@touch $@
