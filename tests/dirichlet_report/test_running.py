"""Running notebooks: the kernel that each gets, and what a failure leaves behind."""

import asyncio
import gc
import json
import os
import signal
import subprocess
import sys
import time

import pytest
from jupyter_client.manager import AsyncKernelManager

from dirichlet_report import ReportError
from dirichlet_report.notebooks import files
from dirichlet_report.notebooks.run import running

from ..support import code, command, run, save_notebook, text_of

NOTE_KERNEL = "import os, pathlib, time; pathlib.Path('pid').write_text(str(os.getpid()))"


def is_running(pid_file):
    try:
        os.kill(int(pid_file.read_text()), 0)
    except ProcessLookupError:
        return False
    return True


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import os; os._exit(1)", "the kernel died"),
        ("input()", "Stdin"),
        ("while True: print('x' * 9999, flush=True)", "its output is over the limit"),
        ("while True: display('x' * 100000)", "its output is over the limit"),
        ("while True: display({'image/png': 'x' * 10**7}, raw=True)", "its output is over the"),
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


def test_a_kernel_that_is_slow_to_stop_leaves_no_stray_error(tmp_path, monkeypatch, caplog):
    shutdown = AsyncKernelManager.shutdown_kernel

    async def slowly(manager, now=False):
        await shutdown(manager, now=now)
        await asyncio.sleep(1.2)  # nbclient looks for a dead kernel once a second

    monkeypatch.setattr(AsyncKernelManager, "shutdown_kernel", slowly)
    slow = save_notebook(tmp_path / "slow.ipynb", code(f"{NOTE_KERNEL}; time.sleep(999)"))
    with running([files.read(slow)], "png"):
        while not (tmp_path / "pid").exists():
            time.sleep(0.05)
    gc.collect()
    assert not is_running(tmp_path / "pid")
    assert caplog.text == ""


def test_a_run_honours_tags_and_leaves_its_input_as_it_was(tmp_path):
    cells = [
        code("1 / 0", tags=["raises-exception"]),
        code("1 / 0", {"text/plain": "kept"}, tags=["skip-execution"]),
        code("1 / 0", tags=["interactive"]),
        code("for n in range(30): clear_output(wait=True); print('x' * 99999)"),
        code("print(get_ipython().kernel.parent.curve_secretkey is not None)"),
    ]
    cells[3].source = f"from IPython.display import clear_output\n{cells[3].source}"
    path = save_notebook(tmp_path / "n.ipynb", *cells)
    notebook = files.read(path)
    with running([notebook], "png") as results:
        [result] = results
    raises, skipped, interactive, animation, is_encrypted = result.node.cells
    assert raises.outputs[0].ename == "ZeroDivisionError"
    assert skipped.outputs[0].data == {"text/plain": "kept"}
    assert interactive.outputs == []
    assert "".join(output.text for output in animation.outputs).count("x") == 99999
    assert is_encrypted.outputs[0].text == "True\n"
    assert notebook == files.read(path)


def test_a_path_reads_in_the_outputs_as_it_does_in_the_listing(tmp_path):
    (tmp_path / "ann/photos").mkdir(parents=True)
    (tmp_path / "ann/photos/q.png").touch()
    notebook = save_notebook(
        tmp_path / "n.ipynb",
        code("LIBRARY = QUERY = None\nLIBRARY = ''\nQUERY = ''", tags=["parameters"]),
        code("import os; print('at', LIBRARY, os.listdir(LIBRARY)); [QUERY]"),
        code("display({'text/markdown': f'In **{LIBRARY}**.'}, raw=True)"),
    )
    flags = "--library", tmp_path / "ann/photos", "--query", "ann/photos/q.png"
    run(notebook, *flags, "-o", "r.html", cwd=tmp_path)
    text = text_of(tmp_path / "r.html")
    assert "LIBRARY = 'photos' QUERY = 'ann/photos/q.png'" in text
    assert "at photos ['q.png']" in text
    assert "In photos." in text
    assert "['ann/photos/q.png']" in text
    assert tmp_path.name not in (tmp_path / "r.html").read_text()


def with_kernel(folder, name, language, argv=None):
    """A notebook that names a kernel, which is installed if it has a command."""
    if argv:
        spec = {"argv": argv, "display_name": name, "language": language, "env": {"MARK": name}}
        (folder / "kernels" / name).mkdir(parents=True)
        (folder / "kernels" / name / "kernel.json").write_text(json.dumps(spec))
    metadata = {"kernelspec": {"name": name, "display_name": name, "language": language}}
    cell = code("import os; os.environ.get('MARK', 'here')")
    return files.read(save_notebook(folder / "n.ipynb", cell, metadata=metadata))


def result_of(notebook):
    with running([notebook], "png") as results:
        return next(results).node.cells[0].outputs[0].data["text/plain"]


def test_a_notebook_runs_in_the_kernel_that_it_names(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    assert result_of(with_kernel(tmp_path, "course", "python", argv)) == "'course'"


def test_a_python_notebook_whose_kernel_is_missing_runs_here_and_says_so(tmp_path, capsys):
    assert result_of(with_kernel(tmp_path, "conda-env-ml-py", "python")) == "'here'"
    assert "conda-env-ml-py, is not installed, so it runs in this Python" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (None, "its kernel, julia-1.0, is not installed. Use --no-execute"),
        (["no-such-julia"], "its kernel, julia-1.0, did not start"),
        ([sys.executable, "-c", "pass"], "its kernel, julia-1.0, did not start"),
    ],
)
def test_another_language_never_runs_as_python(tmp_path, monkeypatch, argv, cause):
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    with pytest.raises(ReportError, match=cause):
        result_of(with_kernel(tmp_path, "julia-1.0", "julia", argv))


def test_a_kernel_that_fails_to_start_once_is_started_again(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    launcher = (
        "import os, runpy\n"
        "if not os.path.exists('tried'): os.mkdir('tried'); raise SystemExit('port in use')\n"
        "runpy.run_module('ipykernel_launcher', run_name='__main__')"
    )
    argv = [sys.executable, "-c", launcher, "-f", "{connection_file}"]
    assert result_of(with_kernel(tmp_path, "unlucky", "python", argv)) == "'unlucky'"
    assert (tmp_path / "tried").exists()
