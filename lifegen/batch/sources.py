"""Loads requests into the sources of a batch, and gives each source a stem of its own.

A source is one config and one item of a batch. Its stem is the name of its outputs, without their
suffixes. A config with `vary` gives a source for each of its variants.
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
from lifegen.batch.search import Request, SearchResult
from lifegen.config.assets.patterns import FileContents, form_of
from lifegen.config.load import loader
from lifegen.config.load.sources import TreeReader, stem_of
from lifegen.config.model import Config
from lifegen.config.schema.settings import pace_of
from lifegen.config.targets import check_variants, stem_of_variant
from lifegen.config.tree import LocatedDict, nest_value
from lifegen.patterns import catalogue
from lifegen.workers.pool import Pool, TaskFailure

VARIANT_MARK = "#"  # between the name of a sweep and the values of one of its variants
_LONGEST_STEM = 80  # characters, which leaves room for a suffix on any file system


@dataclass(frozen=True)
class Source:
    """Holds a source's loaded config, or else the problems that stopped it from loading.

    Each variant of a sweep is a source too. It holds only its number, as there may be thousands.
    """

    request: Request
    stem: str
    loaded: Config | None
    problems: tuple[Problem, ...] = ()
    failure: TaskFailure | None = None  # if the problem is that its worker crashed or was stopped
    variant: int = 0
    is_still: bool = False  # whether it is a figure that a gallery holds at one generation

    @property
    def config(self) -> Config | None:
        return self.loaded and loader.load_variant(self.loaded, self.variant)

    @property
    def label(self) -> str:
        """The path or name that messages call it by."""
        return self.request.label

    @property
    def tags(self) -> list[str]:
        """The config's own tags, and then the names of the subfolders that it was found in."""
        own = config.tags if (config := self.config) else ()
        return list(dict.fromkeys([*own, *map(make_name_readable, self.request.subfolders)]))

    @property
    def error(self) -> str:
        return "\n".join(map(str, self.problems))

    @property
    def inputs(self) -> Sequence[Path]:
        """The files that were read to load it."""
        return config.origin.inputs if (config := self.config) else [Path(self.label)]


def load_sources(
    requests: Sequence[Request],
    overrides: Sequence[LocatedDict],
    pool: Pool | None = None,
    is_for_gallery: bool = False,
) -> list[Source]:
    """Load each request. One that fails holds its problems.

    With a pool, workers do the loading, so a source that is too much to read goes past its
    allowance and fails alone. A gallery has no use for the paths of their outputs.
    """
    tasks = [partial(_load_request, request, overrides, is_for_gallery) for request in requests]
    answers = dict(pool.run(tasks) if pool else enumerate(task() for task in tasks))
    sources = []
    for index, request in enumerate(requests):
        answer = answers[index]
        if isinstance(answer, TaskFailure):
            answer = [Source(request, _guess_stem(request), None, (Problem(str(answer)),), answer)]
        sources += answer
    # A base config or a theme has no colony of its own, and that is no failure.
    inputs = inputs_of([source for source in sources if source.loaded])
    return [
        source
        for source in sources
        if source.loaded or not (Path(source.label) in inputs and _may_be_dropped(source.request))
    ]


def _load_request(
    request: Request, overrides: Sequence[LocatedDict], is_for_gallery: bool
) -> list[Source]:
    """Load one request, and then free its cells so that a batch can hold thousands."""
    try:
        config = loader.load_without_name_checks(request.source, overrides)
        if is_still := is_for_gallery and _is_still_figure(config):
            config = loader.load_without_name_checks(config, [nest_value(["generations"], 1)])
        if config.origin.is_sweep:
            variants = list_variants(request, config, None if is_for_gallery else overrides)
            return [replace(variant, is_still=is_still) for variant in variants]
    except InputError as error:
        return [Source(request, _guess_stem(request), None, error.problems)]
    stem = _choose_stem(request, config)
    return [Source(request, stem, config.without_cells(), is_still=is_still)]


def _is_still_figure(config: Config) -> bool:
    """Return whether a config has no length, and writes only stills."""
    writes_stills = all(target.is_still for target in config.output.targets("any"))
    return writes_stills and not (config.scenes or pace_of(config).has_length)


def list_variants(
    request: Request, sweep: Config, overrides: Sequence[LocatedDict] | None
) -> list[Source]:
    """Return a source for each of a sweep's variants, or raise an InputError if any is wrong."""
    stem = _choose_stem(request, sweep)
    sources = []
    for number, variant in enumerate(check_variants(sweep, overrides)):
        own_stem = stem_of_variant(variant, stem)
        ending = VARIANT_MARK + own_stem.removeprefix(f"{stem}-")
        own = request._replace(
            label=request.label + ending, public_name=request.public_name + ending
        )
        sources.append(Source(own, own_stem, sweep, variant=number))
    return sources


def _choose_stem(request: Request, config: Config) -> str:
    is_from_catalogue = isinstance(request.source, Mapping)
    return request.label if is_from_catalogue else config.origin.stem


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
    labels |= {label.rpartition(VARIANT_MARK)[0] for label in labels}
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
        if not source.loaded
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
