"""Holds what every other package uses: errors, limits, units, geometry and file handling.

Nothing here imports from the rest of lifegen.
"""

from collections.abc import Callable
from typing import Any

# Functions that a lower package needs from a higher one, which it may not import.
# `lifegen/__init__.py` fills this in, with the one that draws a `Colony` as a PNG for a notebook.
HOOKS: dict[str, Callable[[Any], bytes]] = {}
