"""The command as a user meets it: its messages, its exit status and what it leaves behind."""

import json
import os
import signal
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import pytest

from .support import ROOT, code, command, run, save_notebook, text_of

WITHOUT_TEX = os.environ | {"PATH": ""}
NOTE_KERNEL = "import os, pathlib, time; pathlib.Path('pid').write_text(str(os.getpid()))"


def is_running(pid_file):
    try:
        os.kill(int(pid_file.read_text()), 0)
    except ProcessLookupError:
        return False
    return True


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
        ("--library absent --query broken.ipynb", "absent: no such"),
        ("--eta -1", "from 1e-300 to 1e12"),
        ("--eta nan", "from 1e-300 to 1e12"),
        ("--eta 5 --no-execute", "stored results"),
        ("-o report.docx", ".pdf or .html"),
        ("-o absent/report.html", "cannot write"),
        ("absent.ipynb", "no such notebook"),
        ("broken.ipynb", "not a readable notebook"),
        ("a.ipynb --eta 5", "sets ETA"),
        ("a.ipynb b.ipynb", "a.ipynb and b.ipynb set LIBRARY differently"),
    ],
)
def test_a_mistake_gets_a_message_and_no_report(tmp_path, arguments, cause):
    (tmp_path / "broken.ipynb").write_text("{")
    for name in "ab":
        save_notebook(tmp_path / f"{name}.ipynb", code(f"LIBRARY = '{name}'", tags=["parameters"]))
    result = run(*arguments.split(), cwd=tmp_path)
    assert result.returncode != 0
    assert cause in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
    assert not list(tmp_path.glob("report.*"))


def test_without_tex_the_default_is_html_and_a_pdf_is_refused(tmp_path):
    result = run("--no-execute", cwd=tmp_path, env=WITHOUT_TEX)
    assert "A PDF needs pandoc and xelatex" in result.stderr
    assert "0.59026" in text_of(tmp_path / "report.html")
    result = run("-o", "x.pdf", cwd=tmp_path, env=WITHOUT_TEX)
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert "install" in result.stderr


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import os; os._exit(1)", "the kernel died"),
        ("input()", "Stdin"),
    ],
)
def test_a_failing_cell_stops_every_kernel_and_keeps_the_old_report(tmp_path, source, cause):
    (tmp_path / "report.pdf").write_text("earlier")
    wait = code("import os, time\nwhile not os.path.exists('pid'): time.sleep(0.1)")
    slow = save_notebook(tmp_path / "slow.ipynb", code(NOTE_KERNEL), code("time.sleep(999)"))
    result = run(slow, save_notebook(tmp_path / "bad.ipynb", wait, code(source)), cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith(f"error: bad.ipynb, cell 2: {cause}")
    assert "Traceback" not in result.stderr
    assert (tmp_path / "report.pdf").read_text() == "earlier"
    assert not is_running(tmp_path / "pid")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_the_kernel_and_keeps_the_old_report(tmp_path, stop):
    (tmp_path / "report.pdf").write_text("earlier")
    slow = save_notebook(tmp_path / "slow.ipynb", code(f"{NOTE_KERNEL}; time.sleep(999)"))
    process = subprocess.Popen(command(slow), cwd=tmp_path, stderr=subprocess.PIPE, text=True)
    while process.poll() is None and not (tmp_path / "pid").exists():
        time.sleep(0.1)
    time.sleep(0.2)
    process.send_signal(stop)
    messages = process.communicate(timeout=60)[1]
    assert (process.returncode, messages.splitlines()[1:]) == (
        130,
        ["Interrupted. No report was written."],
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["pid", "report.pdf", "slow.ipynb"]
    assert (tmp_path / "report.pdf").read_text() == "earlier"
    assert not is_running(tmp_path / "pid")


def test_a_notebook_runs_in_this_environment_with_its_parameters_and_is_not_changed(tmp_path):
    (spec := tmp_path / "jupyter/kernels/python3").mkdir(parents=True)
    (spec / "kernel.json").write_text(json.dumps({"argv": ["false"], "display_name": "other"}))
    (folder := tmp_path / "é \"'\\ $x$ <b> #1").mkdir()
    notebook = save_notebook(
        tmp_path / "mine.ipynb",
        code("é = 1; ETA = (\n  2)  # kept\nCOLLECTION: str = ''", tags=["parameters"]),
        code("import sys; print(ETA * 2, COLLECTION, sys.prefix)"),
        code("import matplotlib.pyplot as plt; plt.plot([1, 2]);"),
    )
    before = notebook.read_bytes()
    env = os.environ | {"JUPYTER_PATH": str(tmp_path / "jupyter"), "MPLBACKEND": "Agg"}
    run(notebook, "--eta", 21, "--collection", folder.name, "-o", "r.html", cwd=tmp_path, env=env)
    text = text_of(tmp_path / "r.html")
    assert "é = 1; ETA = 21" in text.replace("( ", "").replace(")", "")
    assert f"42 {folder} {sys.prefix}" in text
    assert "data:image/png" in (tmp_path / "r.html").read_text()
    assert notebook.read_bytes() == before


def test_the_wheel_and_a_git_url_both_install_a_working_command(tmp_path):
    def check(*arguments):
        subprocess.run(list(map(str, arguments)), cwd=tmp_path, check=True)

    check(sys.executable, "-m", "build", "--outdir", "dist", ROOT)
    check(sys.executable, "-m", "venv", "env")
    pip, installed = tmp_path / "env/bin/pip", tmp_path / "env/bin/dirichlet-report"
    pins = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if "==" in line]
    (tmp_path / "pins.txt").write_text("\n".join(pins))
    check(pip, "install", "-q", "--no-compile", "-c", "pins.txt", *tmp_path.glob("dist/*.whl"))
    check(installed)
    assert "0.59026" in text_of(tmp_path / "report.pdf")

    if Path(ROOT, ".git").exists():
        check(pip, "install", "-q", "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
        check(installed, "-o", "report.html")
        assert "0.59026" in text_of(tmp_path / "report.html")
