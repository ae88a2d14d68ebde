import pytest
from IPython.core.interactiveshell import InteractiveShell

from helpers.display.sentences import say_cell

from ..support import ROOT


@pytest.fixture(autouse=True)
def quick_notebooks(monkeypatch):
    """For `running.py`. Figures are built but not drawn, which takes most of the time."""
    monkeypatch.setattr("helpers.display.output._encoded", lambda figure, kind: "")
    monkeypatch.chdir(ROOT / "notebooks")
    InteractiveShell.instance().register_magic_function(say_cell, "cell", "say")
