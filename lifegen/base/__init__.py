"""What every other package stands on: errors, limits, units, geometry, files."""

from collections.abc import Callable
from typing import Any

# What a lower package needs of a higher one. `lifegen/__init__.py` fills it in.
HOOKS: dict[str, Callable[[Any], bytes]] = {}
