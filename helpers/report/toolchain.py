"""The programs that a PDF needs. Run as a module, it installs them on Debian and Ubuntu.

`make` runs it before any environment exists, so it uses only the standard library.
"""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

DEBIAN = "pandoc texlive-xetex texlive-fonts-recommended texlive-plain-generic lmodern"
APT = "apt-get install -y --no-install-recommends"
INSTALL = {
    "apt-get": f"sudo {APT} {DEBIAN}",
    "dnf": "sudo dnf install pandoc texlive-collection-xetex texlive-collection-latexextra "
    "texlive-collection-fontsrecommended",
    "pacman": "sudo pacman -S pandoc-cli texlive-xetex texlive-latexextra texlive-fontsrecommended "
    "texlive-plaingeneric",
    "darwin": "brew install pandoc && brew install --cask mactex-no-gui",
    "win32": "winget install JohnMacFarlane.Pandoc; winget install MiKTeX.MiKTeX",
}
# One file from each Debian package that XeLaTeX itself does not pull in.
TEX_FILES = ("lmodern.sty", "lmroman10-regular.otf", "rsfs10.tfm", "ulem.sty", "adjustbox.sty")


def missing() -> list[str]:
    absent = [program for program in ("pandoc", "xelatex") if not shutil.which(program)]
    if not absent and shutil.which("kpsewhich"):
        found = subprocess.run(["kpsewhich", *TEX_FILES], capture_output=True, text=True).stdout
        absent = [file for file in TEX_FILES if file not in found]
    return absent


def advice(absent: list[str]) -> str:
    return f"A PDF needs {' and '.join(absent)}: {_install_command()}"


def _install_command() -> str:
    if sys.platform in INSTALL:
        return INSTALL[sys.platform]
    # The package managers' folder may be the very thing that PATH lacks.
    known = (INSTALL[name] for name in INSTALL if shutil.which(name, path="/usr/bin"))
    return next(known, "install pandoc and TeX Live with XeLaTeX")


def main() -> str | None:
    if sys.version_info < (3, 11):  # noqa: UP036
        return "Python 3.11 or later is needed. Name one with: make PYTHON=python3.11"
    absent = missing()
    packages = DEBIAN.split() if absent else []
    if not find_spec("ensurepip"):  # Debian ships it apart from Python
        packages.append(f"python3.{sys.version_info.minor}-venv")
    if not packages:
        return None
    if not shutil.which("apt-get"):
        return advice(absent)
    install = [*APT.split(), *packages]
    sudo = ["sudo"] if os.geteuid() else []
    if sudo and not shutil.which("sudo"):
        return f"Ask an administrator to run: {' '.join(install)}"
    print(f"Installing with apt: {' '.join(packages)}", flush=True)
    as_root = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive"]
    subprocess.run([*as_root, "apt-get", "update", "-qq"])  # one stale source is no reason to stop
    if subprocess.run([*as_root, *install, "-qq"]).returncode:
        return f"That failed. Run it as root: {' '.join(install)}"
    return None


if __name__ == "__main__":
    sys.exit(main())
