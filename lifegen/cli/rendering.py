"""The `render` and `gallery` commands."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from lifegen.base.cores import count_cores
from lifegen.base.errors import InputError, error_location
from lifegen.base.files import expand_path, is_folder, make_name_readable
from lifegen.base.units import parse_bytes
from lifegen.batch import runs
from lifegen.batch.pool import Pool
from lifegen.batch.runs import Options, Report, Reports
from lifegen.batch.sources import Request, find, left_out, load_all, whole_catalogue
from lifegen.batch.worker import Allowance
from lifegen.cli import FAILED
from lifegen.cli.arguments import overrides_in, sources_in
from lifegen.cli.console import progress_bar, relay_log, say, show_path
from lifegen.config.load import loader
from lifegen.config.load.overrides import from_paths
from lifegen.config.schema.output import names_folder
from lifegen.config.targets import targets_of
from lifegen.config.yaml.tree import LocatedDict

_BY_ANOTHER_VERSION = (
    "note: another version of lifegen made this; a run without --check renders it anew"
)


def options(
    jobs: int | None, timeout: float, memory: str, scheduler: str | None, force: bool, check: bool
) -> Options:
    with error_location("--memory"):
        allowance = Allowance(timeout, parse_bytes(memory))
    return Options(jobs or count_cores(), allowance, scheduler, force and not check, check)


def render(
    typed: list[str], paths: list[str], sets: list[str], options: Options, quiet: bool
) -> int:
    overrides = [*overrides_in(sets), from_paths(paths)]
    if len(typed) == 1 and not is_folder(typed[0]):
        return _render_one(sources_in(typed)[0], overrides, options, quiet)
    started = time.monotonic()
    requests = find(sources_in(typed)).requests
    with _pool_for(requests, options) as pool:
        sources = load_all(requests, overrides, pool)
        if len(sources) > 1 and not all(map(names_folder, paths)):
            raise InputError("with several sources, -o must name a folder, as in -o videos/")
        rendering = runs.render_all(sources, options, pool)
        reports = _follow(rendering, len(sources), quiet, lists_paths=True)
    return _sum_up(reports, started, quiet)


def watch(
    typed: list[str], paths: list[str], sets: list[str], options: Options, quiet: bool
) -> int:
    from lifegen.cli import watching

    if len(typed) > 1 or is_folder(typed[0]) or typed == ["-"] or options.check:
        raise InputError("--watch takes one config or pattern file, and no --check")
    overrides = [*overrides_in(sets), from_paths(paths)]
    watching.watch(partial(_render_one, typed[0], overrides, options, quiet), quiet)


def _pool_for(requests: Sequence[Request], options: Options) -> Pool:
    return Pool(min(options.workers, len(requests)), options.allowance)


def _render_one(
    source: object, overrides: Sequence[LocatedDict], options: Options, quiet: bool
) -> int:
    config = loader.load_without_name_checks(source, overrides)
    targets = targets_of(config)
    stale = runs.stale_among(config, targets, options)
    for target in targets:
        if target not in stale and not quiet:
            say(f"{target.path} is up to date")
    if not stale:
        if options.check and runs.is_by_another_version(config, targets) and not quiet:
            say(_BY_ANOTHER_VERSION)
        return 0
    if options.check:
        loader.check_names(config)
        _say_stale([target.path for target in stale])
        return FAILED
    if not quiet:
        relay_log()
    with progress_bar(config.name, "frames", quiet) as progress:
        from lifegen.pipeline.steps import produce

        result = produce(config, stale, progress).result
    for line in [*([] if quiet else result.notes), *(f"warning: {w}" for w in result.warnings)]:
        say(line)
    _list(result.paths, quiet)
    return 0


def gallery(
    typed: list[str], folder: Path, title: str, sets: list[str], options: Options, quiet: bool
) -> int:
    from lifegen.batch.sources import refuse_missing
    from lifegen.gallery.build import Gallery, is_output
    from lifegen.gallery.index import read_names

    started = time.monotonic()
    folder = expand_path(folder)
    overrides = overrides_in(sets)
    earlier_names = read_names(folder)
    if typed:
        found = find(sources_in(typed), partial(is_output, folder), earlier_names)
    else:
        found = whole_catalogue()
    with _pool_for(found.requests, options) as pool:
        sources = load_all(found.requests, overrides, pool, wants_stills=True)
        refuse_missing(found.requests, sources)
        for path, reason in [] if quiet else left_out(found, sources).items():
            say(f"passed over {path}: {reason}")
        site = Gallery(folder, sources, options, earlier_names)
        reports = _follow(site.render(pool), len(sources), quiet, lists_paths=False)
    pages = site.publish(make_name_readable(title))
    if options.check:
        _say_stale(pages)
    else:
        _list(pages, quiet)
    return _sum_up(reports, started, quiet) or (FAILED if options.check and pages else 0)


def _follow(reports: Reports, total: int, quiet: bool, lists_paths: bool) -> list[Report]:
    seen: list[Report] = []
    with closing(reports), progress_bar("Rendering", "sources", quiet) as progress:
        progress(0, total)
        for report in reports:
            seen.append(report)
            progress(len(seen), total)
            for warning in report.outcome.warnings:
                say(f"warning: {report.source.label}: {warning}")
            if report.status == "stale":
                _say_stale(report.paths or [Path(report.source.label)])
            elif report.status == "rendered" and lists_paths:
                for note in [] if quiet else report.outcome.notes:
                    say(note)
                _list(report.paths, quiet)
    return seen


def _sum_up(reports: list[Report], started: float, quiet: bool) -> int:
    for report in sorted(reports, key=lambda report: report.source.label):
        if error := report.outcome.error:
            label = report.source.label
            say(f"error: {error}" if error.startswith(label) else f"error: {label}: {error}")
    counts = Counter(report.status for report in reports)
    if not quiet:
        if any(report.is_by_another_version for report in reports):
            say(_BY_ANOTHER_VERSION)
        tally = [f"{counts[status]:,} {status}" for status in ("rendered", "unchanged", "failed")]
        tally += [f"{counts['stale']:,} stale"] * bool(counts["stale"])
        say(f"{', '.join(tally)} in {time.monotonic() - started:.1f} s")
    return FAILED if counts["failed"] or counts["stale"] else 0


def _say_stale(paths: Sequence[Path]) -> None:
    for path in paths:
        say(f"{path} is {'stale' if path.exists() else 'missing'}")


def _list(paths: Sequence[Path], quiet: bool) -> None:
    for path in [] if quiet else paths:
        show_path(path)
