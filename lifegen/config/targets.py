"""Works out which files a config asks for, and refuses those that cannot be written."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

from lifegen.base.errors import InputError, Problem, error_location, errors_at
from lifegen.base.formats import FORMATS
from lifegen.base.writing import InputFiles, refuse_case_clashes
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.schema.settings import pace_of


def targets_of(config: Config, stem: str | None = None) -> list[Target]:
    """Return the files that a config asks for. `stem` names those that it gives no name."""
    targets = config.output.targets(stem or config.origin.stem)
    if config.scene:
        targets = _rename_for_scene(config, targets)
    if config.output.dark:
        targets += _make_dark_twins(config, targets)
    refuse_case_clashes([*config.output.path, *(target.path for target in targets)])
    _check_transparency(config, targets)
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


def _rename_for_scene(config: Config, targets: list[Target]) -> list[Target]:
    """Add `-scene-N` to the film's own paths, so that one scene does not replace the whole film.

    A path that was given along with the choice of scene, as by `-o`, is left as it is.
    """
    origin = config.origin
    path_place = origin.place_of("output", "path")
    path_is_from_a_config = path_place.line and Path(path_place.file) in origin.inputs
    scene_is_from_elsewhere = origin.place_of("scene").file != path_place.file
    is_the_films_path = path_is_from_a_config and scene_is_from_elsewhere
    kept = () if is_the_films_path else config.output.path
    return [
        target if target.path in kept else target.with_ending(f"scene-{config.scene}")
        for target in targets
    ]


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
