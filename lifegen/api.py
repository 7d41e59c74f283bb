"""Rendering from Python."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.formats import FORMATS
from lifegen.base.geometry import Cell
from lifegen.config.assets.patterns import read_name
from lifegen.config.load import loader
from lifegen.config.load.overrides import from_keywords, from_paths
from lifegen.config.loaded import origin_of
from lifegen.config.schema.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.targets import targets_of
from lifegen.life.colony import Colony
from lifegen.pipeline.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from lifegen.draw.artist import PlottedColony

AnyPath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = AnyPath | Mapping[str, Any] | Colony | Iterable[Cell] | Config

_PORTRAIT_SIZE = 320


def load_config(source: Source, /, **settings: Any) -> Config:
    """`load_config("gun.yaml", fps=10)` checks a config, with all its mistakes in one error."""
    return loader.load(source, [from_keywords(settings)])


def render(
    source: Source, /, path: AnyPath | Sequence[AnyPath] | None = None, **settings: Any
) -> Result:
    """`render("gosper-gun", "gun.gif", theme="dark")` writes a GIF.

    The source is a config file, pattern file, catalogue name, mapping, colony or loaded config.
    `path` replaces its outputs, and keywords override its keys. If nothing names a path or a format
    and the source is not a config file, no file is written: the result holds a GIF for a notebook.
    """
    config = loader.load(source, [from_keywords(settings), from_paths(path)])
    if config.output.path or config.output.format or origin_of(config).is_file:
        return _produce(config, targets_of(config))
    result, gif = _in_memory(config, "gif")
    return replace(result, paths=[], _gif=gif)


def frames(source: Source, /, **settings: Any) -> Iterator[NDArray[np.uint8]]:
    """`for rgb in frames("glider"): …` gives arrays to keep, with alpha if it is transparent."""
    config = load_config(source, **settings)
    from lifegen.pipeline.steps import render_frames

    return render_frames(config)


def pattern(name: str) -> Colony:
    """`pattern("glider")` is a Colony: any of the names that `lifegen patterns` lists."""
    return read_name(name).colony


def plot(source: Source, /, ax: "Axes", **settings: Any) -> "PlottedColony":
    """`plot("glider", ax, start=4)` draws a colony into a matplotlib Axes, in cell coordinates.

    The result is an artist, whose `set_generation(n)` shows another generation.
    """
    from lifegen.pipeline.plotting import plot_colony

    return plot_colony(source, ax, from_keywords(settings))


def portrait(colony: Colony) -> bytes:
    """A small PNG of a colony."""
    return _in_memory(load_config(colony, size=_PORTRAIT_SIZE), "png")[1]


def _produce(config: Config, targets: list[Target]) -> Result:
    from lifegen.pipeline.steps import produce  # Loading a config alone does not need matplotlib.

    return produce(config, targets).result


def _in_memory(config: Config, format: str) -> tuple[Result, bytes]:
    with tempfile.TemporaryDirectory(prefix="lifegen-") as folder:
        path = Path(folder, f"colony.{format}")
        return _produce(config, [Target(path, FORMATS[format])]), path.read_bytes()
