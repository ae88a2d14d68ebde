PYTHON ?= python3
# uv sets up the same packages far sooner than pip. `make UV=` uses pip even so.
UV ?= $(shell command -v uv)
BIN := .venv/bin
# Found before .venv is on the path, since that may hold an older Python.
BASE_PYTHON := $(shell $(PYTHON) -c 'import sys; print(sys.executable)' 2> /dev/null)
IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2> /dev/null

ifeq ($(UV),)
CREATE = "$(BASE_PYTHON)" -m venv --clear .venv
INSTALLER = $(BIN)/python -m pip install --no-compile
else
CREATE = "$(UV)" venv -q --seed --clear --python "$(BASE_PYTHON)" .venv
INSTALLER = "$(UV)" pip install --python $(BIN)/python
endif
INSTALL = $(INSTALLER) --only-binary :all: $(1) > .venv/setup.log 2>&1 || { \
	echo "Setup failed: a package has no wheel for this Python and system, or could not be fetched. See .venv/setup.log." >&2; \
	exit 1; }

# So that `!pip` and `!python` in a cell are the project's.
export PATH := $(abspath $(BIN)):$(PATH)
# Python skips an editable install's .pth file in an iCloud folder, so nothing here relies on it.
export PYTHONPATH := $(CURDIR)$(if $(PYTHONPATH),:$(PYTHONPATH))
# Setup compiles no bytecode, since most modules are never used. The first run must store its own.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: report refresh check lab test bench pins
.NOTPARALLEL:

# make report AUTHOR="Your Name". The name reaches the command as a variable, so it stays text.
unexport AUTHOR
report: export REPORT_AUTHOR := $(value AUTHOR)
report: .venv/has-report
	$(BIN)/dirichlet-report --author="$$REPORT_AUTHOR"

refresh: .venv/has-report
	$(BIN)/dirichlet-report --refresh

check: .venv/has-lab
	$(BIN)/pytest -q --nbval --nbval-cell-timeout=600 notebooks

lab: .venv/has-lab
	$(BIN)/jupyter lab notebooks

# For maintainers: it also holds the notebooks to the bundled images, and their code to our style.
# --noconftest leaves out our plugin, so that nbval runs the cells in its own way too.
test: check .venv/has-test
	env -u MPLBACKEND $(BIN)/pytest -q --noconftest --nbval --nbval-current-env --nbval-cell-timeout=600 notebooks
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2

# make bench ONLY="report scores" runs just those groups.
bench: .venv/has-lab .venv/has-test .venv/has-bench
	$(BIN)/python -m tests.benchmarks $(ONLY)

# Pins the newest releases, with uv. Each file leaves out what those before it hold.
RESOLVE = "$(UV)" pip compile -q --universal --python-version 3.15 --no-header --no-annotate pyproject.toml
pins:
	$(if $(UV),,$(error make pins needs uv))
	$(RESOLVE) --upgrade -o requirements/report.txt
	$(RESOLVE) --group lab -c requirements/report.txt | grep -vxF -f requirements/report.txt > requirements/lab.txt
	$(RESOLVE) --group test -c requirements/report.txt -c requirements/lab.txt | grep -vxF -f requirements/report.txt -f requirements/lab.txt > requirements/test.txt

# As requirements.txt, but without JupyterLab, and editable so that the command follows the checkout.
.venv/has-report: requirements.txt requirements/report.txt pyproject.toml
	@$(BIN)/python $(IS_NEW_ENOUGH) || { \
		"$(BASE_PYTHON)" $(IS_NEW_ENOUGH) || { echo "Python 3.15 is needed. Name one with: make PYTHON=python3.15" >&2; exit 1; }; \
		$(CREATE); }
	@echo "Setting up .venv, which can take a minute or two."
	@sed -e 's/^\./-e ./' -e '/^-r requirements\//d' requirements.txt > .venv/requirements.txt
	@$(call INSTALL,-r requirements/report.txt -r .venv/requirements.txt)
	@touch $@

.venv/has-%: requirements/%.txt .venv/has-report
	@echo "Adding the packages in $< to .venv."
	@$(call INSTALL,-r $<)
	@touch $@
