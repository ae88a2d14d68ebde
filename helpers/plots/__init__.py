"""The report's figures. They draw results and compute none."""

from .curves import simplex, sweep
from .pictures import gallery, rankings

__all__ = ["gallery", "rankings", "simplex", "sweep"]
