"""Loads requests into the sources of a batch, and gives each source a stem of its own.

A source is one config and one item of a batch. Its stem is the name of its outputs, without their
suffixes. Once it is loaded, nothing depends on how many sources came from one request.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from lifegen.base.errors import InputError, Problem, did_you_mean, quote_value
from lifegen.base.files import expand_path, is_file, make_name_readable
from lifegen.base.writing import InputFiles
from lifegen.batch.pool import Pool, TaskFailure
from lifegen.batch.search import Request, SearchResult
from lifegen.config.assets.patterns import FileContents, form_of
from lifegen.config.load import loader
from lifegen.config.load.sources import TreeReader, stem_of
from lifegen.config.model import Config
from lifegen.config.schema.settings import pace_of
from lifegen.config.tree import LocatedDict, nest_value
from lifegen.patterns import catalogue

_LONGEST_STEM = 80  # characters, which leaves room for a suffix on any file system


@dataclass(frozen=True)
class Source:
    """Holds a source's loaded config, or else the problems that stopped it from loading."""

    request: Request
    stem: str
    config: Config | None
    problems: tuple[Problem, ...] = ()
    failure: TaskFailure | None = None  # if the problem is that its worker crashed or was stopped
    still: Config | None = None  # a still figure's config, held at one generation

    @property
    def label(self) -> str:
        """The path or name that messages call it by."""
        return self.request.label

    @property
    def tags(self) -> list[str]:
        """The config's own tags, and then the names of the subfolders that it was found in."""
        own = self.config.tags if self.config else ()
        return list(dict.fromkeys([*own, *map(make_name_readable, self.request.subfolders)]))

    @property
    def error(self) -> str:
        return "\n".join(map(str, self.problems))

    @property
    def inputs(self) -> Sequence[Path]:
        """The files that were read to load it."""
        return self.config.origin.inputs if self.config else [Path(self.label)]


def load_sources(
    requests: Sequence[Request],
    overrides: Sequence[LocatedDict],
    pool: Pool | None = None,
    wants_stills: bool = False,
) -> list[Source]:
    """Load each request. One that fails holds its problems.

    With a pool, workers do the loading, so a source that is too much to read goes past its
    allowance and fails alone. `wants_stills` fills in `Source.still`.
    """
    tasks = [partial(_load_source, request, overrides, wants_stills) for request in requests]
    answers = dict(pool.run(tasks) if pool else enumerate(task() for task in tasks))
    sources = []
    for index, request in enumerate(requests):
        answer = answers[index]
        if isinstance(answer, TaskFailure):
            answer = Source(request, _guess_stem(request), None, (Problem(str(answer)),), answer)
        sources.append(answer)
    # A base config or a theme has no colony of its own, and that is no failure.
    inputs = inputs_of([source for source in sources if source.config])
    return [
        source
        for source in sources
        if source.config or not (Path(source.label) in inputs and _may_be_dropped(source.request))
    ]


def _load_source(request: Request, overrides: Sequence[LocatedDict], wants_still: bool) -> Source:
    """Load one request, and then free its cells so that a batch can hold thousands."""
    try:
        whole = loader.load_without_name_checks(request.source, overrides)
        still = _load_still(whole) if wants_still else None
        config = whole.without_cells()
    except InputError as error:
        return Source(request, _guess_stem(request), None, error.problems)
    is_from_catalogue = isinstance(request.source, Mapping)
    stem = request.label if is_from_catalogue else config.origin.stem
    return Source(request, stem, config, still=still)


def _load_still(config: Config) -> Config | None:
    """Return the config held at one generation, if it has no length and writes only stills."""
    writes_stills = all(target.is_still for target in config.output.targets("any"))
    if not writes_stills or config.scenes or pace_of(config).has_length:
        return None
    one_generation = nest_value(["generations"], 1)
    return loader.load_without_name_checks(config, [one_generation]).without_cells()


def _guess_stem(request: Request) -> str:
    """Return the stem that a source which failed would have had if it had loaded."""
    if isinstance(request.source, FileContents):
        return "colony"
    if isinstance(request.source, Mapping):
        return request.label
    classic = None if is_file(request.label) else catalogue.find(request.label)
    return classic.key if classic else stem_of(Path(request.label))


def _may_be_dropped(request: Request) -> bool:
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
    return all(tree.get(key) is None for key in ("colony", "boards", "scenes", "panels"))


def inputs_of(sources: Sequence[Source]) -> InputFiles:
    """Return every file that the sources read, so that no output is written over one."""
    return InputFiles(path for source in sources for path in source.inputs)


def explain_skipped_files(found: SearchResult, sources: Sequence[Source]) -> dict[Path, str]:
    """Return each file in a folder that did not become a source, with the reason."""
    labels = {source.label for source in sources}
    dropped = [Path(request.label) for request in found.requests if request.label not in labels]
    inputs = inputs_of(sources)
    read_by_others = [path for path in (*found.skipped, *dropped) if path in inputs]
    return found.skipped | dict.fromkeys(read_by_others, "it is part of another source")


def refuse_missing(sources: Sequence[Source]) -> None:
    """Raise an InputError if a source that was named is not a file, a folder or a pattern.

    A gallery removes the items that have no source, so a mistyped folder could otherwise empty it.
    """
    problems = [
        _explain_missing(source)
        for source in sources
        if not source.config
        and source.request.was_named
        and isinstance(source.request.source, str)
        and not (is_file(expand_path(source.label)) or catalogue.find(source.label))
    ]
    if problems:
        raise InputError(*problems)


def _explain_missing(source: Source) -> str:
    """Return the message for a missing source, with a suggestion if a similar name exists."""
    label = source.label
    form = form_of(label)
    if form == "text":
        shown = quote_value(label)
        return f"{shown} is not a file or folder, nor the text of a pattern: {source.error}"
    path = expand_path(label)
    siblings = [sibling.name for sibling in path.parent.glob("*")]
    hint = did_you_mean(path.name, siblings)
    if form == "file":
        return f"there is no file or folder {label!r}{hint}"
    hint = hint or catalogue.suggest_name(label)
    return f"there is no file, folder or catalogue pattern called {label!r}{hint}"


def make_url_safe(stem: str) -> str:
    """Return a form of a stem that is short, and has no spaces or punctuation to upset a link."""
    return re.sub(r"[^\w.-]+", "-", stem)[-_LONGEST_STEM:].strip("-._") or "pattern"


def with_distinct_stems(sources: Sequence[Source]) -> list[Source]:
    """Return the sources, with longer stems for those whose outputs would have one name."""
    paths = [Path(source.label).absolute() for source in sources]
    stems = make_distinct([source.stem for source in sources], paths)
    return [replace(source, stem=stem) for source, stem in zip(sources, stems, strict=True)]


def make_distinct(
    stems: Sequence[str], paths: Sequence[Path], settled: Collection[int] = ()
) -> list[str]:
    """Lengthen stems that clash, until all differ even when made URL-safe and compared caselessly.

    `paths` holds the path or name of each stem's source. `settled` holds the indexes of stems that
    differ from each other, and must not change.
    """
    distinct = list(stems)
    for attempt in count():
        keys = [make_url_safe(stem).casefold() for stem in distinct]
        uses = Counter(keys)
        if len(uses) == len(distinct):
            break
        for index, key in enumerate(keys):
            if uses[key] > 1 and index not in settled:
                distinct[index] = _lengthen(distinct[index], paths[index], attempt, index + 1)
    return distinct


def _lengthen(stem: str, path: Path, attempt: int, number: int) -> str:
    """Add the source's suffix at the first attempt, then its folder, and then its number."""
    if attempt == 0:
        return path.name.replace(".", "-") if "." in path.name else stem
    if attempt == 1:
        return f"{path.parent.name}-{stem}" if path.parent.name else stem
    return f"{stem}-{number}"
