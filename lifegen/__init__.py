"""Render Conway's Game of Life to GIF and MP4.

>>> import lifegen
>>> lifegen.render("gosper-gun", "gun.gif")  # doctest: +SKIP

The names in `__all__` are the whole public interface; every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from lifegen import base
from lifegen.base.errors import LifegenError
from lifegen.base.version import __version__

if TYPE_CHECKING:
    from lifegen.analysis.identity import identify
    from lifegen.api import frames, load_config, render
    from lifegen.life.colony import Colony
    from lifegen.life.evolution import (
        colony_area,
        count_neighbours,
        evolve,
        generations,
        next_generation,
    )
    from lifegen.patterns.files import parse_pattern, read_pattern, write_pattern

__all__ = [
    "Colony",
    "LifegenError",
    "__version__",
    "colony_area",
    "count_neighbours",
    "evolve",
    "frames",
    "generations",
    "identify",
    "load_config",
    "next_generation",
    "parse_pattern",
    "read_pattern",
    "render",
    "write_pattern",
]

# Searched in order on first use, so that `lifegen --help` imports nothing heavy.
_HOMES = ("life.colony", "life.evolution", "analysis.identity", "patterns.files", "api")

base.HOOKS["portrait"] = lambda colony: import_module("lifegen.api").portrait(colony)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            if found := getattr(import_module(f"lifegen.{home}"), name, None):
                globals()[name] = found
                return found
        raise AttributeError(f"module 'lifegen' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
