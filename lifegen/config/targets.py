"""Works out which files a config asks for, and refuses those that cannot be written."""

import os
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from lifegen.base.errors import InputError, Place, Problem, error_location, errors_at
from lifegen.base.files import expand_path
from lifegen.base.formats import FORMATS
from lifegen.base.writing import InputFiles, refuse_case_clashes
from lifegen.config.model import Config
from lifegen.config.schema import values
from lifegen.config.schema.output import Target, name_after_source
from lifegen.config.schema.settings import pace_of
from lifegen.config.tree import LocatedDict, locate


def targets_of(
    config: Config, stem: str | None = None, overrides: Sequence[LocatedDict] = ()
) -> list[Target]:
    """Return the files that a config asks for. `stem` names those that it gives no name.

    `overrides` is what the user typed in this command or call, and the config was loaded with.
    """
    output = config.output.model_copy(update={"path": _rename_inherited_paths(config)})
    typed_paths = {path for override in overrides for path in _list_output_paths(override)}
    targets = [
        target._replace(is_typed=target.path in typed_paths and not target.is_sequence)
        for target in output.targets(stem or config.origin.stem)
    ]
    if config.scene:
        is_chosen_now = any("scene" in override for override in overrides)
        kept = typed_paths if is_chosen_now or _has_path_of_film(config) else set(output.path)
        # One scene must not replace the whole film.
        ending = f"scene-{config.scene}"
        targets = [each if each.path in kept else each.with_ending(ending) for each in targets]
    if config.output.dark:
        targets += _make_dark_twins(config, targets)
    refuse_case_clashes([*output.path, *(target.path for target in targets)])
    _check_transparency(config, targets)
    if not config.spec.has_subtitles:
        refuse_empty_subtitles(config, targets)
    inputs = InputFiles(config.origin.inputs)
    for target in targets:
        inputs.refuse_to_overwrite(target.find_existing_files())
    # The planner finds the true length later. This catches what is plain without it.
    pace = pace_of(config)
    least_frames = None if config.scenes else pace.frames(config.output.fps or pace.fps)
    check_length(config, least_frames or 1, config.output.fps or Fraction(1), targets)
    return targets


def _make_dark_twins(config: Config, targets: list[Target]) -> list[Target]:
    """Return the dark twin of each target, and refuse one that would replace another output."""
    origin = config.origin
    pictures = [target for target in targets if not target.format.is_text]
    twins = [target.with_ending("dark")._replace(is_dark=True) for target in pictures]
    taken = {target.path.absolute() for target in targets}
    for target, twin in zip(pictures, twins, strict=True):
        if twin.path.absolute() in taken:
            message = f"{twin.path} is both an output and the dark twin of {target.path}"
            with error_location(origin.source):
                raise InputError(Problem(message, origin.place_of("output", "dark")))
    return twins


def _list_output_paths(override: LocatedDict) -> list[Path]:
    """Return the paths that an override gives as `output.path`, or as items of it."""
    output = override.get("output")
    given = output.get("path") if isinstance(output, Mapping) else None
    if isinstance(given, Mapping):
        given = list(given.values())
    paths: Any = given if values.is_list(given) else [given]
    return [expand_path(path) for path in paths if isinstance(path, str | os.PathLike)]


def _rename_inherited_paths(config: Config) -> tuple[Path, ...]:
    """Return `output.path`, with any path from a base config named after this source instead.

    A config that `extends` another would otherwise write over the other's film.
    """
    origin = config.origin
    paths = []
    for index, path in enumerate(config.output.path):
        file = locate(origin.tree, ["output", "path", index]).file
        is_inherited = file != origin.source and Path(file) in origin.inputs
        paths.append(name_after_source(path) if is_inherited else path)
    return tuple(paths)


def _has_path_of_film(config: Config) -> bool:
    """Return whether `output.path` is from a config file that does not itself choose a scene."""
    origin = config.origin
    file = origin.place_of("output", "path").file
    return Path(file) in origin.inputs and origin.place_of("scene").file != file


def refuse_empty_subtitles(config: Config, targets: Iterable[Target]) -> None:
    """Refuse any file of subtitles among the targets of a config that has no cues."""
    for target in targets:
        if target.format.is_subtitles:
            message = (
                f"there are no subtitles to write to {target.path}; "
                "give a scene `says`, or leave out that output"
            )
            raise InputError(Problem(message, Place(config.origin.source)))


def _check_transparency(config: Config, targets: list[Target]) -> None:
    clear = [scene for scene in config.spec.scenes if not scene.style.is_opaque]
    opaque_formats = [target.format for target in targets if not target.format.has_alpha]
    if clear and opaque_formats:
        name = opaque_formats[0].suffix.upper()
        others = ", ".join(s for s, each in FORMATS.items() if each.has_alpha and not each.is_text)
        message = f"{name} cannot have a transparent background; write one of {others}"
        with error_location(config.origin.source):
            raise InputError(Problem(message, clear[0].place_of("style", "background")))


def check_length(config: Config, frames: int, fps: Fraction, targets: Iterable[Target]) -> None:
    """Refuse a video that `hold` and `loop` would make too long."""
    place = config.origin.place_of("output", "hold" if config.output.hold else "loop")
    with errors_at(place):
        config.output.check_length(frames, fps, targets)
