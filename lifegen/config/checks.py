"""Checks a loaded config's `expect`, and words the notes and warnings about how it was read."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lifegen.analysis.identity import GROWING, identify
from lifegen.analysis.words import in_words
from lifegen.base.errors import Place, Problem, RenderError
from lifegen.config.loaded import builder_of, origin_of, panels_of, scenes_of
from lifegen.config.schema.model import Config
from lifegen.config.schema.settings import Expect
from lifegen.config.schema.style import FIELD
from lifegen.life.colony import Colony


def notes_on(config: Config) -> list[str]:
    """What a user should know about how the config was read."""
    notes = []
    builders = filter(None, (panel.builder for panel in panels_of(config)))
    if any(builder.metadata.has_script for builder in builders):
        notes.append(f"{config.name} has a LifeViewer script, which lifegen does not run")
    styles = [each.keys.style for each in scenes_of(config)]
    styles += [each.keys.style for each in panels_of(config)]
    texts = [text for s in styles for text in (s.title, *(label.text for label in s.labels))]
    if field := FIELD.search("\n".join(filter(None, texts))):
        notes.append(f"{field[0]} stays as typed in a title or label; only a caption fills it in")
    return notes


def warnings_on(config: Config) -> list[str]:
    builders = filter(None, (panel.builder for panel in panels_of(config)))
    warnings = [f"{config.name}: {a.metadata.warning}" for a in builders if a.metadata.warning]
    trees = [origin_of(config).tree, *(panel.tree for panel in panels_of(config))]
    if any(_looks_like_frames(tree.get("colony")) for tree in trees):
        warnings.append(
            "the grids in this list were joined as the parts of one colony, which was then run; "
            "they are not shown one after another"
        )
    return warnings


def _looks_like_frames(colony: object) -> bool:
    """Say whether a colony is a list of grids of one shape, as a simulation's frames would be."""
    if not isinstance(colony, list | tuple) or len(colony) < 2:
        return False
    shapes = set(map(_grid_shape, colony))
    return len(shapes) == 1 and None not in shapes


def _grid_shape(part: object) -> tuple[int, int] | None:
    """Return the rows and columns of a part that is a grid. Pairs of numbers are cells instead."""
    if not isinstance(part, np.ndarray | list | tuple) or not len(part):
        return None
    row = part[0]
    if not isinstance(row, np.ndarray | list | tuple) or not len(row):
        return None
    is_grid = len(row) != 2 or isinstance(row[0], bool | np.bool_)
    return (len(part), len(row)) if is_grid else None


def check_claims(config: Config) -> None:
    """Fail, with the true values, if anything under the top level's `expect` is false."""
    check_expected(config.expect, builder_of(config).colony, origin_of(config).place_of)


def check_expected(expect: Expect, colony: Colony, place_of: Callable[..., Place]) -> None:
    claims = {key: claim for key, claim in expect if claim is not None}
    truths: dict[str, Any] = {"population": colony.population}
    aside = ""
    if claims.keys() - truths.keys():
        identity = identify(colony)
        truths |= {key: getattr(identity, key) for key in ("kind", "period", "displacement")}
        if identity.kind in GROWING and claims.get("kind") == "unknown":  # as 1.0.0 called them
            truths["kind"] = "unknown"
        aside = f" (this is {in_words(identity)})"
    problems = [
        Problem(
            f"expect.{key} is {_shown(claim)}, but the true value is {_shown(truths[key])}{aside}",
            place_of("expect", key),
        )
        for key, claim in claims.items()
        if claim != truths[key]
    ]
    if problems:
        raise RenderError("\n".join(map(str, problems)))


def _shown(value: Any) -> str:
    return "none" if value is None else str(list(value) if isinstance(value, tuple) else value)
