"""Defines the public functions that load and render from Python, such as `lifegen.render`.

Each takes a `Source`, and keywords that override its config's keys. The pipeline is imported only
when it is needed, so that loading a config does not load matplotlib.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifegen.base.errors import InputError, quote_value
from lifegen.base.geometry import Cell
from lifegen.config.assets.patterns import read_catalogue_pattern
from lifegen.config.load import loader
from lifegen.config.load.overrides import override_from_keywords, override_from_paths
from lifegen.config.model import Config
from lifegen.config.targets import check_variants, targets_of
from lifegen.config.tree import LocatedDict, as_plain
from lifegen.life.colony import Colony
from lifegen.pipeline.outputs import Guard
from lifegen.pipeline.result import Result, choose_page_format

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from lifegen.draw.artist import PlottedColony
    from lifegen.pipeline.segments import VideoOptions

AnyPath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = AnyPath | Mapping[str, Any] | Colony | Iterable[Cell] | Config

_THUMBNAIL_SIZE = 320  # pixels


def load_config(source: Source, /, **settings: Any) -> Config:
    """Load and check a config, without rendering it.

    >>> config = lifegen.load_config("gun.yaml", fps=10)

    Keywords override its keys. If it has mistakes, one `LifegenError` lists them all.
    """
    return loader.load(source, [override_from_keywords(settings)])


def render(
    source: Source,
    /,
    path: AnyPath | Sequence[AnyPath] | None = None,
    *,
    force: bool = False,
    jobs: int | None = None,
    **settings: Any,
) -> Result:
    """Render a source to an animation or a picture.

    >>> lifegen.render("gosper-gun", "gun.gif", theme="dark")

    The source is a config file, pattern file, catalogue name, mapping, colony or loaded config.
    `path` replaces its outputs, and keywords override its keys. If nothing names a path or a format
    and the source is not a config file, no file is written: a notebook shows the result itself.
    `jobs` is the most processes that may draw a long video, as with `-j`.
    """
    from lifegen.pipeline.segments import VideoOptions
    from lifegen.pipeline.steps import render_to_bytes

    if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
        raise InputError(f"jobs: expected a whole number from 1, not {quote_value(jobs)}")
    options = VideoOptions(reads_cache=not force, jobs=jobs)
    overrides = [override_from_keywords(settings), override_from_paths(path)]
    config = loader.load(source, overrides)
    if config.output.path or config.output.format or config.origin.is_file:
        return _write_variants(config, overrides, Guard(force), options)
    format = choose_page_format(config)
    result, data = render_to_bytes(config, format.suffix, options)
    if (count := loader.count_variants(config)) > 1:
        hint = 'give a path to write them all, or `panels="vary"` to see them together'
        result.warnings.append(f"this is the first of {count:,} variants; {hint}")
    return replace(result, paths=[], _unsaved=(format.media_type, data))


def animate(
    boards: Iterable[ArrayLike] | AnyPath,
    path: AnyPath | Sequence[AnyPath] | None = None,
    *,
    force: bool = False,
    **settings: Any,
) -> Result:
    """Render the boards of your own simulation, as `render` renders a colony.

    >>> lifegen.animate(np.random.rand(50, 20, 30) < 0.2, "noise.gif", theme="dark")

    `boards` is an array of shape (time, rows, columns), any iterable of 2-D arrays of one shape,
    or a `.npy` or `.npz` file. Booleans and integers from 0 to 255 are drawn as states, and other
    numbers through `colormap`. A generator that never ends needs `generations` or `duration`.
    """
    if boards is None:
        raise InputError("expected boards, not None; does your function return or yield them?")
    return render({"boards": boards}, path, force=force, **settings)


def frames(source: Source, /, **settings: Any) -> Iterator[NDArray[np.uint8]]:
    """Return an iterator over a source's frames, as arrays of height × width × channels.

    >>> pictures = list(lifegen.frames("glider"))

    The channels are RGB, or RGBA if the background is transparent. The caller may keep the arrays.
    """
    config = load_config(source, **settings)
    from lifegen.pipeline.steps import render_frames

    return render_frames(config)


def explain(source: Source, /, **settings: Any) -> dict[str, Any]:
    """Return the config of a short film that explains a pattern, as a mapping that you can edit.

    >>> lifegen.render(lifegen.explain("gosper-gun"), "gun.mp4")

    Keywords override the film's keys.
    """
    from lifegen.explainer.film import explain_source

    film = explain_source(source, [override_from_keywords(settings)])
    return {key: as_plain(value) for key, value in film.keys.items()}


def pattern(name: str) -> Colony:
    """Return a pattern from the catalogue as a `Colony`.

    >>> glider = lifegen.pattern("glider")

    The command `lifegen patterns` lists the names.
    """
    return read_catalogue_pattern(name).colony


def plot(source: Source, /, ax: "Axes", **settings: Any) -> "PlottedColony":
    """Draw a colony into a matplotlib Axes, in cell coordinates.

    >>> artist = lifegen.plot("glider", ax, start=4)

    The result is an artist, whose `set_generation(n)` shows another generation.
    """
    from lifegen.pipeline.plotting import plot_colony

    return plot_colony(source, ax, override_from_keywords(settings))


def render_thumbnail(colony: Colony) -> bytes:
    """Return a small PNG of a colony."""
    from lifegen.pipeline.steps import render_to_bytes

    _, png = render_to_bytes(load_config(colony, size=_THUMBNAIL_SIZE), "png")
    return png


def _write_variants(
    config: Config, overrides: list[LocatedDict], guard: Guard, options: "VideoOptions"
) -> Result:
    """Write the outputs of a config, or of each of its variants once all are known to be right."""
    from lifegen.pipeline.steps import produce_outputs

    if config.origin.is_sweep:
        for variant in check_variants(config, overrides):
            guard.check_targets(variant, targets_of(variant, overrides=overrides))
    results = []
    for number in range(loader.count_variants(config)):
        variant = loader.load_variant(config, number)
        targets = targets_of(variant, overrides=overrides)
        results.append(produce_outputs(variant, targets, guard=guard, options=options).result)
    return replace(
        results[0],
        paths=[path for result in results for path in result.paths],
        notes=list(dict.fromkeys(note for result in results for note in result.notes)),
        warnings=list(dict.fromkeys(text for result in results for text in result.warnings)),
    )
