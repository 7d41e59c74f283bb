"""Works out which files a config asks for, and refuses those that cannot be written."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import (
    InputError,
    Place,
    Problem,
    did_you_mean,
    error_location,
    errors_at,
    quote_value,
)
from lifegen.base.files import expand_path
from lifegen.base.formats import FORMATS
from lifegen.base.writing import InputFiles, normalise_case, refuse_case_clashes
from lifegen.config.fields import FIELD, fill_fields, list_fields
from lifegen.config.load import loader
from lifegen.config.model import Config
from lifegen.config.schema import values
from lifegen.config.schema.output import ANY_STEM, Target, name_after_source
from lifegen.config.schema.settings import pace_of
from lifegen.config.tree import LocatedDict, locate

_MOST_PROBLEMS = 20  # that are listed for a sweep
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


def targets_of(
    config: Config, stem: str | None = None, overrides: Sequence[LocatedDict] = ()
) -> list[Target]:
    """Return the files that a config asks for. `stem` names those that it gives no name.

    `overrides` is what the user typed in this command or call, and the config was loaded with.
    """
    stem = stem or stem_of_variant(config)
    output = config.output.model_copy(update={"path": _rename_inherited_paths(config, stem)})
    typed_paths = {path for override in overrides for path in _list_output_paths(override)}
    targets = [
        target._replace(is_typed=target.path in typed_paths and not target.is_sequence)
        for target in output.targets(stem, partial(_name_after_variant, config))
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


def check_variants(config: Config, overrides: Sequence[LocatedDict] | None) -> Iterator[Config]:
    """Yield each of a sweep's variants, and then raise an error that lists the mistakes in any.

    Unless `overrides` is None their outputs are checked too, and no two may have one path.
    """
    problems: dict[Problem, None] = {}
    checked_names: set[object] = set()
    owners: dict[str, int] = {}  # the number of the variant that has each path
    for number in range(loader.count_variants(config)):
        try:
            variant = loader.load_variant(config, number)
            if not checked_names.issuperset(names := variant.origin.context.unchecked_names):
                checked_names.update(names)
                loader.check_names(variant)
            for target in () if overrides is None else targets_of(variant, None, overrides):
                owner = owners.setdefault(normalise_case(target.path.absolute()), number)
                if owner != number:
                    raise _make_clash_error(loader.load_variant(config, owner), variant, target)
            yield variant
        except InputError as error:
            problems |= dict.fromkeys(error.problems)
            if len(problems) >= _MOST_PROBLEMS or isinstance(error, _PathClash):
                break
    if problems:
        raise InputError(*problems)


def _make_clash_error(first: Config, second: Config, target: Target) -> InputError:
    fields = second.origin.fields
    used = list_fields(str(second.output.path)) or fields
    missing = [
        name for name in fields if name not in used and first.origin.fields[name] != fields[name]
    ]
    hint = (
        f"add {{{missing[0]}}} to it"
        if missing
        else "give `vary` values that differ as names of files"
    )
    names = " and ".join(f"({describe_variant(each)})" for each in (first, second))
    cause = f"the variants {names} would both be written to {target.path}; {hint}"
    return _PathClash(Problem(cause, second.origin.place_of("output", "path")))


class _PathClash(InputError):
    """Says that two variants have one path. Every later variant would only say the same."""


def describe_variant(config: Config) -> str:
    """Return the values that set a variant apart, as in `rule HighLife, seed 3`."""
    return ", ".join(f"{field} {value}" for field, value in config.origin.fields.items())


def stem_of_variant(config: Config, stem: str | None = None) -> str:
    """Return a stem, or the source's own, with any values of a variant, as in `soup-HighLife-3`."""
    values = [value for field, value in config.origin.fields.items() if field != "path"]
    return "-".join([stem or config.origin.stem, *map(_make_safe_name, values)])


def _name_after_variant(config: Config, path: Path) -> Path:
    """Return a path with a variant's values in its fields, or else at the end of its stem."""
    fields = config.origin.fields
    used = list_fields(str(path)) if fields else []
    for unknown in set(used) - fields.keys():
        hint = did_you_mean(unknown, fields, f"those are {', '.join(fields)}")
        cause = f"output.path: {{{unknown}}} is not the last word of a key under `vary`{hint}"
        raise InputError(Problem(cause, config.origin.place_of("output", "path")))
    if used and re.search(r"\}%d|%d\{", path.name):
        cause = "output.path: a field would run into the frame's number; put a - between them"
        raise InputError(Problem(cause, config.origin.place_of("output", "path")))
    if used:
        return Path(FIELD.sub(lambda f: _make_safe_name(fill_fields(f[0], fields)), str(path)))
    is_named_after_source = path.name.startswith(ANY_STEM)  # That name has the values already.
    return path if is_named_after_source else path.with_stem(stem_of_variant(config, path.stem))


def _make_safe_name(value: str) -> str:
    """Return a value as one name that every system allows, and that hides or climbs nowhere."""
    words = re.findall(r"[-+]?\w[\w.+-]*", value)
    name = "-".join(words).rstrip(".") or "_"
    return f"_{name}" if _WINDOWS_DEVICE.fullmatch(name) else name


def _make_dark_twins(config: Config, targets: list[Target]) -> list[Target]:
    """Return the dark twin of each target, and refuse one that would replace another output."""
    pictures = [target for target in targets if not target.format.is_text]
    twins = [target.with_ending("dark")._replace(is_dark=True) for target in pictures]
    taken = {target.path.absolute() for target in targets}
    for target, twin in zip(pictures, twins, strict=True):
        if twin.path.absolute() in taken:
            message = f"{twin.path} is both an output and the dark twin of {target.path}"
            raise InputError(Problem(message, config.origin.place_of("output", "dark")))
    return twins


def _list_output_paths(override: LocatedDict) -> list[Path]:
    """Return the paths that an override gives as `output.path`, or as items of it."""
    output = override.get("output")
    given = output.get("path") if isinstance(output, Mapping) else None
    if isinstance(given, Mapping):
        given = list(given.values())
    paths: Any = given if values.is_list(given) else [given]
    return [expand_path(path) for path in paths if isinstance(path, str | os.PathLike)]


def _rename_inherited_paths(config: Config, stem: str) -> tuple[Path, ...]:
    """Return `output.path`, with any path from a base config named after this source instead.

    A config that `extends` another would otherwise write over the other's film.
    """
    origin = config.origin
    paths = []
    for index, path in enumerate(config.output.path):
        place = locate(origin.tree, ["output", "path", index])
        is_inherited = place.file != origin.source and Path(place.file) in origin.inputs
        if is_inherited and path.stem.replace(ANY_STEM, Path(place.file).stem) == stem:
            cause = (
                f"it would write over the output of {place.file}, which is also called "
                f"{quote_value(stem)}; give it an `output.path` of its own"
            )
            raise InputError(Problem(cause, Place(origin.source)))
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
    """Refuse a video that `hold` and `loop` would make too long.

    A video has no way to hold a frame or to loop, but to store every frame again.
    """
    output = config.output
    total = (frames + round(sum(output.hold or ()) * fps)) * max(1, output.plays)
    if total > limits.VIDEO_FRAMES and any(target.format.is_video for target in targets):
        with errors_at(config.origin.place_of("output", "hold" if output.hold else "loop")):
            raise InputError(
                f"with `hold` and `loop`, the video would have {total:,} frames; "
                f"the limit is {limits.VIDEO_FRAMES:,}"
            )
