"""The Makefile and the pins. Nothing here uses the network."""

import os
import shutil
import subprocess
import sys
import tarfile
import tomllib

import pytest
from packaging.requirements import Requirement

from .support import ROOT


@pytest.fixture
def checkout(tmp_path):
    """Its only requirement comes as source, and leaves a mark if it is built."""
    folder = tmp_path / "my report"
    (folder / "requirements").mkdir(parents=True)
    shutil.copy(ROOT / "Makefile", folder)
    for name in ("pyproject.toml", "requirements.txt", "requirements/lab.txt"):
        (folder / name).touch()
    (folder / "requirements/report.txt").write_text("slow==1.0\n")

    source = tmp_path / "slow-1.0"
    source.mkdir()
    (source / "backend.py").write_text(f"open({str(folder / 'built')!r}, 'w')")
    (source / "pyproject.toml").write_text(
        "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']"
    )
    with tarfile.open(folder / "slow-1.0.tar.gz", "w:gz") as archive:
        archive.add(source, source.name)
    return folder


def make(*arguments, cwd):
    env = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": cwd.as_uri()}
    command = ["make", "--silent", "UV=", f"PYTHON={sys.executable}", *arguments]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=300)


def save_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def test_an_old_python_is_refused_before_anything_is_made(checkout, tmp_path):
    python = tmp_path / "python"
    as_old = f"import sys; sys.version_info = 3, 14; sys.executable = '{python}'; exec(sys.argv[2])"
    save_script(python, f'"{sys.executable}" -c "{as_old}" "$@"')
    result = make("report", f"PYTHON={python}", cwd=checkout)
    assert result.returncode
    assert result.stderr.startswith("Python 3.15 is needed.")
    assert not (checkout / ".venv").exists()


def test_a_missing_wheel_gets_one_line_and_nothing_is_built(checkout):
    save_script(checkout / ".venv/bin/python", "exit 1")  # left from an older Python
    result = make("report", cwd=checkout)
    ours, _makes = result.stderr.splitlines()
    assert result.stdout.startswith("Setting up")
    assert "has no wheel" in ours
    assert "slow==1.0" in (checkout / ".venv/setup.log").read_text()
    assert not (checkout / "built").exists()


def test_a_cell_finds_the_projects_own_pip(checkout):
    pip = save_script(checkout / ".venv/bin/pip", "")
    save_script(checkout / ".venv/bin/jupyter", "command -v pip")
    result = make("lab", "--assume-old=.venv/has-lab", cwd=checkout)
    assert result.stdout == f"{pip}\n"


def pins(name):
    lines = (ROOT / "requirements" / f"{name}.txt").read_text().splitlines()
    return {pin.name: next(iter(pin.specifier)).version for pin in for_this_system(lines)}


def for_this_system(lines):
    requirements = (Requirement(line) for line in lines if not line.startswith("#"))
    return [each for each in requirements if not each.marker or each.marker.evaluate()]


def test_each_stage_pins_what_the_project_asks_for():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    stages = {"report": project["project"]["dependencies"], **project["dependency-groups"]}
    pinned = {}
    for stage, wanted in stages.items():
        pinned |= pins(stage)
        for requirement in for_this_system(wanted):
            assert pinned[requirement.name] in requirement.specifier, "make pins"
