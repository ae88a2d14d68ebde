"""This user's home folder becomes ~, and every other path prints as typed."""

from pathlib import Path, PureWindowsPath

import pytest

from ..support import code, shows, text_of
from .support import html, page, pdf, stream

AS_TYPED = [
    "cp ~/train/data.csv ~/test/data.csv",
    "GET /Users/42/orders /home/bob/a.py /opt/conda/b.py",
    "/home/anna/a /home/ann.old/b /backup/home/ann/c https://example.org/home/ann",
    "/mnt/*/home/ann my-dir/home/ann https://home/ann",
    r'print("A:\n") C:\Users\bob\d',
]


@pytest.fixture(autouse=True)
def home(monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: Path("/home/ann"))


def test_other_paths_stay(tmp_path):
    text = text_of(pdf(tmp_path, *map(code, AS_TYPED), *map(stream, AS_TYPED)))
    assert shows(text, " ".join(AS_TYPED))
    assert shows(text, " print() ".join(AS_TYPED))


def test_home_becomes_a_tilde_everywhere(tmp_path):
    cells = [
        code('open("/home/ann/a.csv")'),
        stream("in /home/ann. Or file:///home/ann/b"),
        r"/home/ann/c `/home/ann/d` $\text{/home/ann/e}$",
        html("<b>/home/ann/f</b> <img src=/home/ann/absent.png>"),
    ]
    text = text_of(pdf(tmp_path, *cells))
    assert shows(text, 'open("~/a.csv") print() in ~. Or file://~/b ~/c ~/d')
    assert shows(text, "/e ~/f")
    assert "home" not in "".join(text.split())
    assert "/home/ann" not in str(page(tmp_path, *cells))


def test_home_is_known_after_a_scheme_or_an_option(tmp_path):
    printed = stream("sqlite:////home/ann/db cc -I/home/ann/inc '-isystem/home/ann'")
    assert shows(text_of(pdf(tmp_path, printed)), "sqlite:///~/db cc -I~/inc '-isystem~'")


def test_a_home_on_windows_is_known_in_each_spelling(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: PureWindowsPath(r"C:\Users\Ann Lee"))
    paths = r"C:\Users\Ann Lee\a 'c:\\Users\\Ann Lee\\b' C:/Users/Ann Lee/c"
    assert shows(text_of(pdf(tmp_path, stream(paths))), r"~\a '~\\b' ~/c")
