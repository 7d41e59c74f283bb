"""From what was typed on the command line to a list of loaded sources with distinct names."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, filterfalse
from pathlib import Path
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, did_you_mean, quoted
from lifegen.base.files import Inputs, decode, expand_path, is_file, is_folder, make_name_readable
from lifegen.batch.pool import Pool
from lifegen.batch.worker import Lost
from lifegen.config.assets.patterns import FileContents, form_of
from lifegen.config.load import loader
from lifegen.config.load.sources import CONFIG_SUFFIXES, TreeReader, stem_of
from lifegen.config.loaded import origin_of, without_cells
from lifegen.config.schema.model import Config
from lifegen.config.schema.settings import pace_of
from lifegen.config.yaml.tree import LocatedDict, nest_value
from lifegen.patterns import catalogue
from lifegen.patterns.files import SUFFIXES, is_pattern

_AMBIGUOUS = (".txt", ".csv", ".tsv", ".json")  # as likely to be notes or data as patterns
_NOT_A_SOURCE = "it is not a config or a pattern file"
_JSON_CELLS = re.compile(r'"cells"\s*:\s*\[|\A\W*\[\s*(?:\[\s*(?:-?\d|true|false)|\{\s*"[xy]")')


@dataclass(frozen=True)
class Source:
    """A loaded source, or the reason that it would not load."""

    label: str
    stem: str  # unlike any other in the batch
    config: Config | None
    problems: tuple[Problem, ...] = ()
    subfolders: tuple[str, ...] = ()
    still: Config | None = None  # for a gallery: a still figure's config, held at one generation

    @property
    def tags(self) -> list[str]:
        own = self.config.tags if self.config else ()
        return list(dict.fromkeys([*own, *map(make_name_readable, self.subfolders)]))

    @property
    def error(self) -> str:
        return "\n".join(map(str, self.problems))

    @property
    def inputs(self) -> Sequence[Path]:
        return origin_of(self.config).inputs if self.config else [Path(self.label)]


class Request(NamedTuple):
    """A source that is yet to be loaded."""

    label: str
    source: object
    was_named: bool = True  # as opposed to found in a folder
    subfolders: tuple[str, ...] = ()  # between that folder and it
    was_item: bool = False  # whether the gallery that is being rebuilt has files for it


class Found(NamedTuple):
    requests: list[Request]
    passed_over: dict[Path, str]  # with the reason


def find(
    typed: Sequence[str | FileContents],
    is_output: Callable[[Path], bool] = lambda _: False,
    earlier_items: Collection[str] = (),
) -> Found:
    """Return each source, and each config and pattern under each folder, once.

    `earlier_items` holds the `key_of` each source that a gallery has files for. If one of those
    files is damaged, it must fail. Passing over it would remove its item.
    """
    found: dict[str, Request] = {}
    passed_over: dict[Path, str] = {}
    for source in typed:
        if isinstance(source, FileContents):
            requests = [Request(source.name, source)]
        elif source and is_folder(expand_path(source)):
            requests, others = _search(expand_path(source), is_output, earlier_items)
            passed_over |= others
        else:
            requests = [Request(source, source)]
        for request in requests:
            found.setdefault(key_of(request.label), request)
    unnamed = {path: reason for path, reason in passed_over.items() if key_of(path) not in found}
    return Found(list(found.values()), unnamed)


def key_of(path: str | Path) -> str:
    """Return a key that is the same for a relative and an absolute path to one source."""
    return os.path.normcase(Path(path).absolute())


def _search(
    folder: Path, is_output: Callable[[Path], bool], earlier_items: Collection[str]
) -> Found:
    reasons = dict(_walk(folder, is_output))
    items = {path for path in reasons if key_of(path) in earlier_items and not path.is_dir()}
    reasons |= {path: None for path in items if reasons[path] == _NOT_A_SOURCE}
    requests = [
        Request(str(path), str(path), False, path.relative_to(folder).parts[:-1], path in items)
        for path, reason in reasons.items()
        if not reason
    ]
    if not requests:
        raise InputError(f"{folder}: there are no configs or pattern files in this folder")
    return Found(requests, {path: reason for path, reason in reasons.items() if reason})


def left_out(found: Found, sources: Sequence[Source]) -> dict[Path, str]:
    """Each file in a folder that did not become a source, and why."""
    labels = {source.label for source in sources}
    spare = [Path(request.label) for request in found.requests if request.label not in labels]
    used = inputs_of(sources)
    parts = [path for path in (*found.passed_over, *spare) if path in used]
    return found.passed_over | dict.fromkeys(parts, "it is part of another source")


def whole_catalogue() -> Found:
    """By name, whatever files and folders of the same names lie about."""
    requests = [
        Request(classic.key, {"colony": {"name": classic.key}, "tags": [classic.family]})
        for classic in catalogue.classics()
    ]
    return Found(requests, {})


def load_all(
    requests: Sequence[Request],
    overrides: Sequence[LocatedDict],
    pool: Pool | None = None,
    wants_stills: bool = False,
) -> list[Source]:
    """In a pool, a source that is too much to read goes past its allowance and fails alone."""
    tasks = [partial(_load, request, overrides, wants_stills) for request in requests]
    answers = dict(pool.run(tasks) if pool else enumerate(task() for task in tasks))
    sources = [
        _failed(request, [Problem(answer.cause)]) if isinstance(answer, Lost) else answer
        for request, (_, answer) in zip(requests, sorted(answers.items()), strict=True)
    ]
    # A base config or a theme has no colony of its own, and is no failure for that.
    used = Inputs(path for source in sources if source.config for path in source.inputs)
    spare = {r.label for r in requests if Path(r.label) in used and _may_be_spare(r)}
    return _told_apart([source for source in sources if source.config or source.label not in spare])


def _may_be_spare(request: Request) -> bool:
    """Return whether a file that another source reads may be left out if it does not load."""
    if request.was_named:
        return False
    if not request.was_item:
        return True
    # An item of a gallery is broken, unless its colony was taken out to make it a base config.
    try:
        tree, *_ = TreeReader().open(request.source)
    except InputError:
        return False
    return all(tree.get(key) is None for key in ("colony", "scenes", "panels"))


def refuse_missing(requests: Sequence[Request], sources: Sequence[Source]) -> None:
    """Raise an InputError if a source that was named is not a file, a folder or a pattern."""
    named = {r.label for r in requests if r.was_named and isinstance(r.source, str)}
    problems = [
        _explain_missing(source)
        for source in sources
        if source.label in named and not (source.config or _exists(source.label))
    ]
    if problems:
        raise InputError(*problems)


def _exists(label: str) -> bool:
    return is_file(expand_path(label)) or bool(catalogue.find(label))


def _explain_missing(source: Source) -> str:
    label = source.label
    form = form_of(label)
    if form == "text":
        return f"{quoted(label)} is not a file or folder, nor the text of a pattern: {source.error}"
    path = expand_path(label)
    siblings = [sibling.name for sibling in path.parent.glob("*")]
    hint = did_you_mean(path.name, siblings)
    if form == "file":
        return f"there is no file or folder {label!r}{hint}"
    hint = hint or catalogue.suggestion(label)
    return f"there is no file, folder or catalogue pattern called {label!r}{hint}"


def inputs_of(sources: Sequence[Source]) -> Inputs:
    return Inputs(path for source in sources for path in source.inputs)


def _walk(folder: Path, is_output: Callable[[Path], bool]) -> Iterator[tuple[Path, str | None]]:
    """Each file, with any reason to pass over it."""
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder}: cannot read it: {error.strerror}") from None
    for path in filterfalse(is_output, entries):
        if path.name.startswith((".", "_")):
            yield path, f"its name starts with {path.name[0]}"
        elif not path.is_dir():
            yield path, None if _may_be_source(path) else _NOT_A_SOURCE
        elif path.is_symlink():
            yield path, "it is a link to a folder"
        else:
            yield from _walk(path, is_output)


def _may_be_source(path: Path) -> bool:
    if path.suffix.lower() not in _AMBIGUOUS:
        return path.suffix.lower() in (*CONFIG_SUFFIXES, *SUFFIXES)
    try:
        with path.open("rb") as file:
            text = decode(file.read(20_000), limits.PATTERN_BYTES)
    except (OSError, InputError):
        return True  # so that it is reported
    return bool(_JSON_CELLS.search(text)) if path.suffix.lower() == ".json" else is_pattern(text)


def _load(request: Request, overrides: Sequence[LocatedDict], wants_still: bool) -> Source:
    try:
        whole = loader.load_without_name_checks(request.source, overrides)
        still = _load_still(whole) if wants_still else None
        config = without_cells(whole)
    except InputError as error:
        return _failed(request, error.problems)
    is_classic = isinstance(request.source, Mapping)
    stem = request.label if is_classic else origin_of(config).stem
    return Source(request.label, stem, config, subfolders=request.subfolders, still=still)


def _load_still(config: Config) -> Config | None:
    """Return the config held at one generation, if it has no length and writes only stills."""
    writes_stills = all(target.is_still for target in config.output.targets("any"))
    if not writes_stills or config.scenes or pace_of(config).has_length:
        return None
    return without_cells(loader.load_without_name_checks(config, [nest_value(["generations"], 1)]))


def _failed(request: Request, problems: Sequence[Problem]) -> Source:
    return Source(request.label, _guess_stem(request), None, tuple(problems), request.subfolders)


def _guess_stem(request: Request) -> str:
    """Return the stem that a source which failed would have had if it had loaded."""
    if isinstance(request.source, FileContents):
        return "colony"
    if isinstance(request.source, Mapping):
        return request.label
    classic = None if is_file(request.label) else catalogue.find(request.label)
    return classic.key if classic else stem_of(Path(request.label))


def _told_apart(sources: list[Source]) -> list[Source]:
    """Lengthen clashing stems with the suffix, then the folder, then a number."""
    for attempt in count():
        counts = Counter(url_safe(source.stem).casefold() for source in sources)
        if len(counts) == len(sources):
            break
        sources = [
            replace(source, stem=_lengthened(source, attempt, number))
            if counts[url_safe(source.stem).casefold()] > 1
            else source
            for number, source in enumerate(sources, 1)
        ]
    return sources


def _lengthened(source: Source, attempt: int, number: int) -> str:
    path = Path(source.label)
    if attempt == 0:
        return path.name.replace(".", "-") if "." in source.label else source.stem
    if attempt == 1:
        return f"{path.absolute().parent.name}-{source.stem}"
    return f"{source.stem}-{number}"


def url_safe(stem: str) -> str:
    """A stem that needs no care in a link, and leaves room for a suffix on any file system."""
    return re.sub(r"[^\w.-]+", "-", stem)[-80:].strip("-._") or "pattern"
