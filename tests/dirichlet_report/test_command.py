"""The command as a user meets it: its messages, its exit status and what it leaves behind."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from dirichlet_report import ReportError
from dirichlet_report.cli import main
from dirichlet_report.notebooks import files, parameters

from ..support import ROOT, code, run, save_notebook, text_of


def test_help_shows_an_example_and_loads_nothing_slow(tmp_path):
    result = run("--help", cwd=tmp_path, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "dirichlet-report --library" in result.stdout
    assert "argparse" in result.stderr
    assert "numpy" not in result.stderr
    assert "nbformat" not in result.stderr
    assert version("dirichlet-report") in run("--version", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--library .", "go together"),
        ("--library absent --query broken.ipynb", "absent: no such file or folder (looked for"),
        ("--eta many", "invalid number value: 'many'"),
        ("--eta nan", "invalid number value: 'nan'"),
        ("--eta 5 --no-execute", "stored results"),
        ("-o report.docx", ".pdf or .html"),
        ("-o absent/report.html", "cannot write"),
        ("absent.ipynb", "no such notebook"),
        ("broken.ipynb", "not a readable notebook"),
        ("invalid.ipynb", "not a readable notebook"),
        ("a.ipynb --eta 5", "sets ETA"),
        ("a.ipynb b.ipynb", "a.ipynb and b.ipynb set LIBRARY differently"),
        ("a.ipynb b.ipynb --refresh", "a.ipynb and b.ipynb set LIBRARY differently"),
        ("absent.ipynb --refresh", "no such notebook"),
    ],
)
def test_a_mistake_gets_a_message_and_no_report(tmp_path, monkeypatch, capsys, arguments, cause):
    (tmp_path / "broken.ipynb").write_text("{")
    for name in "ab":
        save_notebook(tmp_path / f"{name}.ipynb", code(f"LIBRARY = '{name}'", tags=["parameters"]))
    invalid = (tmp_path / "a.ipynb").read_text().replace('"source"', '"sauce"')
    (tmp_path / "invalid.ipynb").write_text(invalid)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    with pytest.raises(SystemExit, match=r"^[12]$"):
        sys.exit(main(arguments.split()))
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert not list(tmp_path.glob("report.*"))


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("raise ValueError(f'eta is {ETA},\\n  below 0')", "ValueError: eta is -1.5, below 0"),
        ("%%nothing\ntext", "UsageError: Cell magic `%%nothing` not found."),
    ],
)
def test_a_cell_s_error_is_one_line(tmp_path, source, line):
    notebook = save_notebook(
        tmp_path / "n.ipynb", code("ETA = 1", tags=["parameters"]), code(source)
    )
    result = run(notebook, "--eta", "-1.5", cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.splitlines() == ["Running n.ipynb", f"error: n.ipynb, cell 2: {line}"]


def test_a_number_is_the_same_number_in_any_folder(tmp_path):
    book = []
    for folder, library in (("a", "../photos"), ("b/c", "../../photos")):
        (tmp_path / folder).mkdir(parents=True)
        cell = code(f"BINS = 4\nLIBRARY = '{library}'", tags=["parameters"])
        book.append(files.read(save_notebook(tmp_path / folder / "n.ipynb", cell)))
    assert parameters.to_run(book, {}) == book


def test_the_output_may_not_be_a_link_to_a_notebook(tmp_path):
    notebook = save_notebook(tmp_path / "n.ipynb", "text")
    before = notebook.read_bytes()
    (tmp_path / "report.pdf").symlink_to(notebook)
    result = run(notebook, "--no-execute", cwd=tmp_path)
    assert result.returncode == 1
    assert "would overwrite n.ipynb" in result.stderr
    assert notebook.read_bytes() == before


def test_a_name_that_the_console_cannot_show_is_escaped(tmp_path):
    notebook = save_notebook(tmp_path / "n.ipynb", "text")
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = run(notebook, "--no-execute", "-o", "η.html", cwd=tmp_path, env=env)
    assert (result.returncode, result.stdout) == (0, "Wrote \\u03b7.html\n")


def test_a_report_that_a_viewer_holds_open_is_kept_and_named(tmp_path, monkeypatch):
    def refuse_as_windows_does(*_):
        raise PermissionError(13, "Access is denied")

    (report := tmp_path / "report.pdf").write_text("earlier")
    monkeypatch.setattr(Path, "replace", refuse_as_windows_does)
    with pytest.raises(ReportError, match=r"report\.pdf: .* open in another program"):
        files.write_whole(report, b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_new_report_is_made_in_its_own_folder_and_so_inherits_its_rights(tmp_path, monkeypatch):
    drafts = []
    replace = Path.replace
    monkeypatch.setattr(Path, "replace", lambda old, new: drafts.append(old) or replace(old, new))
    files.write_whole(tmp_path / "report.pdf", b"new")
    (tmp_path / "plain").touch()
    assert [draft.parent for draft in drafts] == [tmp_path]
    assert (tmp_path / "report.pdf").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_stored_code_that_was_never_run_gets_one_warning(tmp_path):
    unrun = [new_code_cell(source) for source in ("a = 1", "", "a + 1")]
    spared = [
        new_code_cell("b", metadata={"tags": [tag]}) for tag in ("interactive", "remove-cell")
    ]
    notebook = save_notebook(tmp_path / "n.ipynb", code("ran"), *unrun, *spared)
    [warning] = run(notebook, "--no-execute", "-o", "r.html", cwd=tmp_path).stderr.splitlines()
    assert warning.startswith("warning: n.ipynb, cells 2, 4: this code has not been run")


@pytest.mark.parametrize("has_own_helpers", [True, False])
def test_a_notebook_imports_the_helpers_of_its_checkout(tmp_path, has_own_helpers):
    (tmp_path / "notebooks").mkdir()
    shutil.copy(ROOT / "notebooks/helpers.py", tmp_path / "notebooks")
    if has_own_helpers:
        (tmp_path / "helpers").mkdir()
        (tmp_path / "helpers/__init__.py").touch()
        (tmp_path / "helpers/estimators.py").write_text("def mle(counts): return 'edited'")
    statement = "from helpers.estimators import mle; print(mle([1, 3]))"
    printed = subprocess.check_output([sys.executable, "-c", statement], cwd=tmp_path / "notebooks")
    assert printed.strip() == (b"edited" if has_own_helpers else b"[0.25 0.75]")


def test_the_wheel_makes_the_pdf_with_nothing_else_on_the_path(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = tmp_path / "env/bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python]
    subprocess.run([*pip, "install", "-q", "--no-deps", ROOT], check=True)
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    installed = [python.with_name("dirichlet-report")]
    said = subprocess.run(
        installed, cwd=tmp_path, env={"PATH": str(python.parent)}, capture_output=True, text=True
    )
    assert f"Using the notebooks in {packages}" in said.stderr
    assert said.returncode == 0, said.stderr
    assert "Dirichlet" in text_of(tmp_path / "report.pdf")
