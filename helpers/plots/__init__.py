"""The report's figures. They draw results and compute none."""

import logging

# Its notice that it is building a font cache would land in the first run's outputs.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)

from .curves import simplex, sweep  # noqa: E402
from .pictures import gallery, rankings  # noqa: E402

__all__ = ["gallery", "rankings", "simplex", "sweep"]
