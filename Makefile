PYTHON ?= python3
# uv sets up the same packages far sooner than pip. `make UV=` uses pip even so.
UV ?= $(shell command -v uv)
BIN := .venv/bin
READY := .venv/.ready

ifeq ($(UV),)
CREATE = $(PYTHON) -m venv .venv
INSTALL = $(BIN)/python -m pip install -q
else
CREATE = "$(UV)" venv -q --seed --allow-existing --python "$$($(PYTHON) -c 'import sys; print(sys.executable)')" .venv
INSTALL = "$(UV)" pip install -q --compile-bytecode --python $(BIN)/python
endif

# Python skips an editable install's .pth file in an iCloud folder, so nothing here relies on it.
export PYTHONPATH := $(CURDIR)$(if $(PYTHONPATH),:$(PYTHONPATH))

.PHONY: report refresh check lab test bench

# make report AUTHOR="Your Name". The name reaches the command as a variable, so it stays text.
unexport AUTHOR
report: export REPORT_AUTHOR := $(value AUTHOR)
report: $(READY)
	$(BIN)/dirichlet-report --author="$$REPORT_AUTHOR"

refresh: $(READY)
	$(BIN)/dirichlet-report --refresh

check: $(READY)
	$(BIN)/pytest -q --nbval --nbval-cell-timeout=600 notebooks

lab: $(READY)
	$(BIN)/jupyter lab notebooks

# For maintainers: it also holds the notebooks to the bundled images, and their code to our style.
test: check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2

bench: $(READY)
	$(INSTALL) -r tests/benchmarks/requirements.txt
	$(BIN)/python -m tests.benchmarks

# The install is made editable here, so that .venv/bin/dirichlet-report follows the checkout.
$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("Python 3.15 or later is needed. Name one with: make PYTHON=python3.15")'
	$(CREATE)
	@sed 's/^\./-e ./' requirements.txt > .venv/requirements.txt
	$(INSTALL) -r .venv/requirements.txt
	@touch $@
