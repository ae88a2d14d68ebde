"""Makes `import helpers` find the folder ../helpers. The code to read and edit is there.

A kernel looks beside its notebook first, so your edits there count however the project was
installed. Without that folder, the installed package serves.
"""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

here = Path(__file__).resolve().parent
elsewhere = [folder for folder in sys.path if Path(folder).resolve() != here]
spec = PathFinder.find_spec("helpers", [str(here.parent), *elsewhere])
if spec is None or spec.loader is None:
    raise ModuleNotFoundError(f"there is no folder named helpers in {here.parent}")
sys.modules["helpers"] = module_from_spec(spec)
spec.loader.exec_module(sys.modules["helpers"])
