"""The command as a user meets it: its messages, its exit status and what it leaves behind."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
import time
from importlib.metadata import version

import pytest

from dirichlet_report.cli import main

from .support import ROOT, code, command, run, save_notebook, text_of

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
        ("--library absent --query broken.ipynb", "absent: no such file or folder (looked for"),
        ("--eta -1", "from 1e-300 to 1e12"),
        ("--eta nan", "from 1e-300 to 1e12"),
        ("--eta 5 --no-execute", "stored results"),
        ("-o report.docx", ".pdf or .html"),
        ("-o absent/report.html", "cannot write"),
        ("absent.ipynb", "no such notebook"),
        ("broken.ipynb", "not a readable notebook"),
        ("invalid.ipynb", "not a readable notebook"),
        ("a.ipynb --eta 5", "sets ETA"),
        ("a.ipynb b.ipynb", "a.ipynb and b.ipynb set LIBRARY differently"),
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
    ("source", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import os; os._exit(1)", "the kernel died"),
        ("input()", "Stdin"),
        ("while True: print('x' * 9999, flush=True)", "its output is over the limit"),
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


@pytest.mark.parametrize(
    ("stop", "start"),
    [
        (signal.SIGINT, 'exec "$@" --refresh'),
        (signal.SIGTERM, 'trap "" INT; exec "$@"'),  # as a script does for a job started with &
    ],
)
def test_an_interrupt_stops_the_kernel_and_keeps_the_old_report(tmp_path, stop, start):
    (tmp_path / "report.pdf").write_text("earlier")
    slow = save_notebook(tmp_path / "slow.ipynb", code(f"{NOTE_KERNEL}; time.sleep(999)"))
    process = subprocess.Popen(
        ["sh", "-c", start, "sh", *command(slow)], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    )
    while process.poll() is None and not (tmp_path / "pid").exists():
        time.sleep(0.1)
    time.sleep(0.2)
    process.send_signal(stop)
    messages = process.communicate(timeout=60)[1]
    assert (process.returncode, messages.splitlines()[1:]) == (
        130,
        ["Interrupted. Nothing was written."],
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
        code(
            "é = 1; ETA = (\n  2)  # kept\nhome = !pwd\nCOLLECTION: str = ''", tags=["parameters"]
        ),
        code("ETA = 7", tags=["injected-parameters"]),
        code("import os, sys; print(ETA * 2, os.path.isdir(COLLECTION), sys.prefix[::-1])"),
        code("import matplotlib.pyplot as plt; plt.plot([1, 2]);"),
    )
    before = notebook.read_bytes()
    env = os.environ | {"JUPYTER_PATH": str(tmp_path / "jupyter"), "MPLBACKEND": "Agg"}
    run(notebook, "--eta", 21, "--collection", folder.name, "-o", "r.html", cwd=tmp_path, env=env)
    text = text_of(tmp_path / "r.html")
    assert "é = 1; ETA = 21" in text.replace("( ", "").replace(")", "")
    assert f"COLLECTION: str = {folder.name!r}" in text
    assert f"42 True {sys.prefix[::-1]}" in text
    assert "data:image/png" in (tmp_path / "r.html").read_text()
    assert notebook.read_bytes() == before


def test_no_output_is_lost_when_it_comes_faster_than_it_is_read(tmp_path):
    # Raw messages are quicker to send than printed lines, and so overrun the reader sooner.
    send = "k.send_response(k.iopub_socket, 'stream', {'name': 'stdout', 'text': '@'})"
    flood = f"k = get_ipython().kernel\nfor n in range(4001): {send}"
    run(
        save_notebook(tmp_path / "n.ipynb", code(flood, tags=["hide-input"])),
        "-o",
        "r.html",
        cwd=tmp_path,
    )
    assert text_of(tmp_path / "r.html").count("@") == 4001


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
    assert "0.59026" in text_of(tmp_path / "report.pdf")
