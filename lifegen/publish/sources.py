"""From what was typed on the command line to a list of loaded sources with distinct names."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat
from pathlib import Path

from lifegen.config import loading
from lifegen.config.loading import CONFIG_SUFFIXES, stem_of
from lifegen.config.model import Config, origin_of
from lifegen.config.tree import Keys
from lifegen.errors import InputError, Problem
from lifegen.files import is_folder
from lifegen.patterns import catalogue
from lifegen.patterns.files import SUFFIXES, is_pattern

_AMBIGUOUS = (".txt", ".csv", ".tsv")  # as likely to be notes or data as patterns


@dataclass(frozen=True)
class Source:
    """A loaded source, or the reason that it would not load."""

    label: str
    stem: str  # unlike any other in the batch
    config: Config | None
    problems: tuple[Problem, ...] = ()

    @property
    def error(self) -> str:
        return "\n".join(map(str, self.problems))


def gather(
    typed: Sequence[str], overrides: Sequence[Keys], outside: Path | None = None
) -> list[Source]:
    """Load each source, and each config and pattern under each folder but for `outside`."""
    found: dict[str, tuple[str, bool]] = {}
    for source in typed:
        labels = (
            [str(path) for path in _walk(Path(source), outside)] if is_folder(source) else [source]
        )
        if not labels:
            raise InputError(f"{source}: there are no configs or pattern files in this folder")
        for label in labels:
            found.setdefault(os.path.normcase(Path(label).absolute()), (label, label == source))
    sources = [_load(label, overrides) for label, _ in found.values()]
    # A base config or a theme has no colony of its own, and is no failure for that.
    used = {path.resolve() for s in sources if s.config for path in origin_of(s.config).inputs}
    return _told_apart(
        [
            source
            for source, (_, was_named) in zip(sources, found.values(), strict=True)
            if source.config or was_named or Path(source.label).resolve() not in used
        ]
    )


def whole_catalogue(overrides: Sequence[Keys]) -> list[Source]:
    """By name, whatever files and folders of the same names lie about."""
    return [
        replace(
            _load(c.key, overrides, {"colony": {"name": c.key}, "tags": [c.family]}), stem=c.key
        )
        for c in catalogue.classics()
    ]


def _walk(folder: Path, outside: Path | None) -> Iterator[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder}: cannot read it: {error.strerror}") from None
    for path in entries:
        if path.name.startswith((".", "_")) or (outside and path.resolve() == outside.resolve()):
            continue
        if path.is_dir():
            yield from () if path.is_symlink() else _walk(path, outside)
        elif path.suffix.lower() in (*CONFIG_SUFFIXES, *SUFFIXES) and _may_be_source(path):
            yield path


def _may_be_source(path: Path) -> bool:
    if path.suffix.lower() not in _AMBIGUOUS:
        return True
    try:
        with path.open("rb") as file:
            start = file.read(20_000)
    except OSError:
        return True  # so that it is reported
    return is_pattern(start.replace(b"\0", b"").decode("ascii", "ignore"))


def _load(label: str, overrides: Sequence[Keys], source: object = None) -> Source:
    try:
        config = loading.skim(source or label, overrides)
    except InputError as error:
        return Source(label, stem_of(Path(label)), None, error.problems)
    return Source(label, origin_of(config).stem, config)


def _told_apart(sources: list[Source]) -> list[Source]:
    """Lengthen clashing stems with the suffix, then the folder, then a number."""
    for lengthen in chain([_with_suffix, _with_folder], repeat(_with_number)):
        counts = Counter(url_safe(source.stem).casefold() for source in sources)
        if len(counts) == len(sources):
            break
        sources = [
            replace(source, stem=lengthen(source, number))
            if counts[url_safe(source.stem).casefold()] > 1
            else source
            for number, source in enumerate(sources, 1)
        ]
    return sources


def _with_suffix(source: Source, number: int) -> str:
    return Path(source.label).name.replace(".", "-") if "." in source.label else source.stem


def _with_folder(source: Source, number: int) -> str:
    return f"{Path(source.label).absolute().parent.name}-{source.stem}"


def _with_number(source: Source, number: int) -> str:
    return f"{source.stem}-{number}"


def url_safe(stem: str) -> str:
    """A stem that needs no care in a link, and leaves room for a suffix on any file system."""
    return re.sub(r"[^\w.-]+", "-", stem)[-80:].strip("-._") or "pattern"
