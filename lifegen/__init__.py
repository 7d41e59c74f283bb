"""Render Conway's Game of Life to GIF and MP4.

>>> import lifegen
>>> lifegen.render("gosper-gun", "gun.gif")  # doctest: +SKIP

The names in `__init__.pyi` are the whole public interface; every submodule is private.
"""

from importlib import import_module

import lazy_loader

from lifegen.base import HOOKS

# Each name is imported on first use, so that `lifegen --help` loads nothing heavy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# A `Colony` shows itself in a notebook through this hook, as `life/` may not import the renderer.
HOOKS["portrait"] = lambda colony: import_module("lifegen.api").render_thumbnail(colony)
