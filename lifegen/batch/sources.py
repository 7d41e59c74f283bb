"""Turns the SOURCE arguments of a command into a list of loaded sources.

There are two steps. `find_sources` searches any folders, and makes a `Request` for each config,
pattern file or catalogue name. `load_sources` loads each request into a `Source`.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lifegen.base.errors import InputError, Problem
from lifegen.base.files import expand_path, is_file, make_name_readable, names_folder
from lifegen.base.writing import InputFiles
from lifegen.batch.folders import NOT_A_SOURCE, walk_folder
from lifegen.batch.pool import Pool
from lifegen.batch.stems import make_distinct
from lifegen.batch.worker import TaskFailure
from lifegen.config.assets.patterns import FileContents
from lifegen.config.load import loader
from lifegen.config.load.sources import TreeReader, stem_of
from lifegen.config.model import Config
from lifegen.config.schema.settings import pace_of
from lifegen.config.tree import LocatedDict, nest_value
from lifegen.patterns import catalogue


@dataclass(frozen=True)
class Source:
    """Holds a source's loaded config, or else the problems that stopped it from loading."""

    label: str  # the path or name that messages call it by
    stem: str  # its outputs' name without a suffix
    config: Config | None
    problems: tuple[Problem, ...] = ()
    failure: TaskFailure | None = None  # if the problem is that its worker crashed or was stopped
    subfolders: tuple[str, ...] = ()  # as in `Request`
    public_name: str = ""  # as in `Request`
    still: Config | None = None  # for a gallery: a still figure's config, held at one generation

    @property
    def tags(self) -> list[str]:
        """The config's own tags, and then the names of the subfolders that it was found in."""
        own = self.config.tags if self.config else ()
        return list(dict.fromkeys([*own, *map(make_name_readable, self.subfolders)]))

    @property
    def error(self) -> str:
        return "\n".join(map(str, self.problems))

    @property
    def inputs(self) -> Sequence[Path]:
        """The files that were read to load it."""
        return self.config.origin.inputs if self.config else [Path(self.label)]


class Request(NamedTuple):
    """Names a source that is yet to be loaded."""

    label: str
    source: object  # anything that the config loader takes
    public_name: str  # the label, without any folder above the file or folder that was named
    was_named: bool = True  # as opposed to found in a folder
    subfolders: tuple[str, ...] = ()  # between that folder and it
    was_item: bool = False  # whether the gallery that is being rebuilt has files for it


class SearchResult(NamedTuple):
    """Lists the sources that were found, and the files in their folders that were skipped."""

    requests: list[Request]
    skipped: dict[Path, str]  # with the reason


def find_sources(
    arguments: Sequence[str | FileContents],
    is_output: Callable[[Path], bool] = lambda _: False,
    is_item: Callable[[str], bool] = lambda _: False,
) -> SearchResult:
    """Return one request for each argument, or for each config and pattern under a folder.

    The other parameters are for a gallery. `is_output` picks out its own files, which are not
    sources. `is_item` says, from a source's public name, whether it has files for it. If such a
    source is damaged it must fail, because skipping it would remove its item.
    """
    requests_by_key: dict[str, Request] = {}
    skipped: dict[Path, str] = {}
    for argument in arguments:
        if isinstance(argument, FileContents):
            requests = [Request(argument.name, argument, argument.name)]
        elif names_folder(argument):
            in_folder = _search_folder(expand_path(argument), is_output, is_item)
            requests = in_folder.requests
            skipped |= in_folder.skipped
        else:
            path = expand_path(argument)
            requests = [Request(argument, argument, path.name if is_file(path) else argument)]
        for request in requests:
            requests_by_key.setdefault(_path_key_of(request.label), request)
    # A file that its folder's search skipped may have been named as well.
    skipped = {
        path: reason
        for path, reason in skipped.items()
        if _path_key_of(path) not in requests_by_key
    }
    return SearchResult(list(requests_by_key.values()), skipped)


def _path_key_of(path: str | Path) -> str:
    """Return a key that is the same for a relative and an absolute path to one source."""
    return os.path.normcase(Path(path).absolute())


def _search_folder(
    folder: Path, is_output: Callable[[Path], bool], is_item: Callable[[str], bool]
) -> SearchResult:
    requests = []
    skipped = {}
    for path, reason in walk_folder(folder, is_output):
        public_name = Path(folder.name, path.relative_to(folder)).as_posix()
        was_item = is_item(public_name) and not path.is_dir()
        is_damaged_item = was_item and reason == NOT_A_SOURCE
        if reason and not is_damaged_item:
            skipped[path] = reason
            continue
        request = Request(
            label=str(path),
            source=str(path),
            public_name=public_name,
            was_named=False,
            subfolders=path.relative_to(folder).parts[:-1],
            was_item=was_item,
        )
        requests.append(request)
    if not requests:
        raise InputError(f"{folder}: there are no configs or pattern files in this folder")
    return SearchResult(requests, skipped)


def explain_skipped_files(found: SearchResult, sources: Sequence[Source]) -> dict[Path, str]:
    """Return each file in a folder that did not become a source, with the reason."""
    labels = {source.label for source in sources}
    dropped = [Path(request.label) for request in found.requests if request.label not in labels]
    inputs = inputs_of(sources)
    read_by_others = [path for path in (*found.skipped, *dropped) if path in inputs]
    return found.skipped | dict.fromkeys(read_by_others, "it is part of another source")


def request_whole_catalogue() -> SearchResult:
    """Return a request for each pattern in the catalogue, tagged with its family.

    Each is a small config, so that no file or folder of the same name can be taken for it.
    """
    requests = [
        Request(
            classic.key, {"colony": {"name": classic.key}, "tags": [classic.family]}, classic.key
        )
        for classic in catalogue.load_classics()
    ]
    return SearchResult(requests, {})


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
            answer = replace(_make_failed_source(request, [Problem(str(answer))]), failure=answer)
        sources.append(answer)
    return _drop_included_files(requests, sources)


def with_distinct_stems(sources: Sequence[Source]) -> list[Source]:
    """Return the sources, with longer stems for those whose outputs would have one name."""
    paths = [Path(source.label).absolute() for source in sources]
    stems = make_distinct([source.stem for source in sources], paths)
    return [replace(source, stem=stem) for source, stem in zip(sources, stems, strict=True)]


def _drop_included_files(requests: Sequence[Request], sources: Sequence[Source]) -> list[Source]:
    """Leave out the files that did not load by themselves, but that another source reads.

    A base config or a theme has no colony of its own, and that is no failure.
    """
    inputs = inputs_of([source for source in sources if source.config])
    included = {
        request.label
        for request in requests
        if Path(request.label) in inputs and _may_be_dropped(request)
    }
    return [source for source in sources if source.config or source.label not in included]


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


def _load_source(request: Request, overrides: Sequence[LocatedDict], wants_still: bool) -> Source:
    """Load one request, and then free its cells so that a batch can hold thousands."""
    try:
        whole = loader.load_without_name_checks(request.source, overrides)
        still = _load_still(whole) if wants_still else None
        config = whole.without_cells()
    except InputError as error:
        return _make_failed_source(request, error.problems)
    is_from_catalogue = isinstance(request.source, Mapping)
    stem = request.label if is_from_catalogue else config.origin.stem
    return Source(
        request.label,
        stem,
        config,
        subfolders=request.subfolders,
        public_name=request.public_name,
        still=still,
    )


def _load_still(config: Config) -> Config | None:
    """Return the config held at one generation, if it has no length and writes only stills."""
    writes_stills = all(target.is_still for target in config.output.targets("any"))
    if not writes_stills or config.scenes or pace_of(config).has_length:
        return None
    one_generation = nest_value(["generations"], 1)
    return loader.load_without_name_checks(config, [one_generation]).without_cells()


def _make_failed_source(request: Request, problems: Sequence[Problem]) -> Source:
    return Source(
        label=request.label,
        stem=_guess_stem(request),
        config=None,
        problems=tuple(problems),
        subfolders=request.subfolders,
        public_name=request.public_name,
    )


def _guess_stem(request: Request) -> str:
    """Return the stem that a source which failed would have had if it had loaded."""
    if isinstance(request.source, FileContents):
        return "colony"
    if isinstance(request.source, Mapping):
        return request.label
    classic = None if is_file(request.label) else catalogue.find(request.label)
    return classic.key if classic else stem_of(Path(request.label))
