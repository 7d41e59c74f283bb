"""Carries out `lifegen render`, `lifegen explain` and `lifegen gallery`.

A single source is rendered from this process, with a progress bar that counts frames. Several
sources, a folder, a sweep or a gallery make a batch, which `batch/` renders in worker processes.

Each command returns its exit status. It takes `arguments`, which are the sources as they were
typed, and `assignments`, which are the `KEY=VALUE` texts of `--set`.
"""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from lifegen.base.errors import InputError, error_location
from lifegen.base.files import expand_path, make_name_readable, names_folder
from lifegen.base.units import parse_bytes
from lifegen.base.writing import write_atomically
from lifegen.batch import runs
from lifegen.batch.jobs import Job
from lifegen.batch.runs import BatchOptions, Report, Reports
from lifegen.batch.search import Request, find_sources, request_whole_catalogue
from lifegen.batch.sources import (
    Source,
    explain_skipped_files,
    list_variants,
    load_sources,
    refuse_missing,
    with_distinct_stems,
)
from lifegen.cli import FAILED
from lifegen.cli.arguments import parse_overrides, read_sources
from lifegen.cli.console import (
    enable_log_messages,
    print_file_contents,
    print_message,
    print_path,
    progress_bar,
)
from lifegen.config.load import loader
from lifegen.config.load.overrides import override_from_paths
from lifegen.config.load.sources import CONFIG_SUFFIXES
from lifegen.config.schema.output import is_folder_path
from lifegen.config.targets import targets_of
from lifegen.config.tree import LocatedDict
from lifegen.pipeline.fingerprint import read_mark
from lifegen.pipeline.outputs import Guard
from lifegen.workers.pool import Allowance, Pool

_OTHER_VERSION_NOTE = (
    "note: another version of lifegen made this; a run without --check renders it anew"
)


def build_options(
    *,
    jobs: int | None,
    timeout: float,
    memory: str,
    force: bool,
    check: bool,
    scheduler: str | None = None,
) -> BatchOptions:
    """Gather the options that `render` and `gallery` share. `--check` overrules `--force`."""
    with error_location("--memory"):
        allowance = Allowance(timeout, parse_bytes(memory))
    return BatchOptions(
        jobs=jobs,
        allowance=allowance,
        scheduler=scheduler,
        force=force and not check,
        check=check,
    )


def render(
    arguments: list[str],
    paths: list[str],
    assignments: list[str],
    options: BatchOptions,
    quiet: bool,
) -> int:
    """Render each source's outputs, or else the `paths` that `-o` gives."""
    overrides = [*parse_overrides(assignments), override_from_paths(paths)]
    if len(arguments) == 1 and not names_folder(arguments[0]):
        return _render_one(read_sources(arguments)[0], overrides, options, quiet)
    started = time.monotonic()
    requests = find_sources(read_sources(arguments)).requests
    with options.open_pool() as pool:
        sources = with_distinct_stems(load_sources(requests, overrides, pool))
        # The variants of a sweep share one loaded config, and so count as one.
        has_several = len({id(source.loaded or source) for source in sources}) > 1
        if has_several and not all(map(is_folder_path, paths)):
            raise InputError("with several sources, -o must name a folder, as in -o videos/")
        return _render_batch(sources, overrides, options, pool, quiet, started)


def _render_batch(
    sources: Sequence[Source],
    overrides: Sequence[LocatedDict],
    options: BatchOptions,
    pool: Pool,
    quiet: bool,
    started: float,
) -> int:
    pending = runs.render_all(sources, overrides, options, pool)
    reports = _collect_reports(pending, len(sources), quiet, lists_paths=True)
    return _print_summary(reports, started, quiet)


def render_and_watch(
    arguments: list[str],
    paths: list[str],
    assignments: list[str],
    options: BatchOptions,
    quiet: bool,
) -> int:
    """Render one source whenever it changes. Only an exception, such as Ctrl-C, ends this."""
    from lifegen.cli.watch import render_on_every_change

    if len(arguments) > 1 or names_folder(arguments[0]) or arguments == ["-"] or options.check:
        raise InputError("--watch takes one config or pattern file, and no --check")
    overrides = [*parse_overrides(assignments), override_from_paths(paths)]
    render_on_every_change(partial(_render_one, arguments[0], overrides, options, quiet), quiet)


def _render_one(
    source: object, overrides: Sequence[LocatedDict], options: BatchOptions, quiet: bool
) -> int:
    """Render a source's stale outputs, and return the exit status."""
    started = time.monotonic()
    config = loader.load_without_name_checks(source, overrides)
    if config.origin.is_sweep:
        request = Request(config.origin.source, source, config.origin.source)
        variants = list_variants(request, config, overrides)
        with options.open_pool() as pool:
            return _render_batch(variants, overrides, options, pool, quiet, started)
    targets = targets_of(config, overrides=overrides)
    guard = Guard(options.force)
    verdict = runs.review_targets(config, targets, options, guard)
    if isinstance(verdict, Report) and verdict.status == "stale":
        loader.check_names(config)
        _print_stale(verdict.paths)
        return FAILED
    stale = verdict.targets if isinstance(verdict, Job) else []
    if not quiet:
        _print_notes([f"{each.path} is up to date" for each in targets if each not in stale])
        if isinstance(verdict, Report) and verdict.is_by_another_version:
            print_message(_OTHER_VERSION_NOTE)
        enable_log_messages()
    if not stale:
        return 0
    with progress_bar(config.name, "frames", quiet) as progress:
        # These load matplotlib, which is slow.
        from lifegen.pipeline.segments import VideoOptions
        from lifegen.pipeline.steps import produce_outputs

        video_options = VideoOptions(not options.force, options.jobs, options.scheduler)
        result = produce_outputs(config, stale, progress, guard, video_options).result
    if not quiet:
        _print_notes(result.notes)
    _print_notes([f"warning: {warning}" for warning in result.warnings])
    if not quiet:
        _print_paths(result.paths)
    return 0


def explain(
    argument: str, path: str | None, assignments: list[str], options: BatchOptions, quiet: bool
) -> int:
    """Print or write the config of a film about a source, or else render it to `path`."""
    from lifegen.explainer.film import explain_source

    file = expand_path(path or "")
    is_config = file.suffix.lower() in CONFIG_SUFFIXES
    if is_config and file.exists():
        raise InputError(f"{file} already exists; choose another name")
    overrides = parse_overrides(assignments)
    with progress_bar():
        film = explain_source(read_sources([argument])[0], overrides)
    if path and not is_config:
        return _render_one(film.as_source(), [override_from_paths(path)], options, quiet)
    if any(overrides):  # A config with a mistake in it should not be written.
        loader.load(film.as_source())
    if is_config:
        write_atomically(file, film.format_yaml(file.parent).encode())
        print_path(file)
    else:
        print_file_contents(film.format_yaml(Path()))
    return 0


def gallery(
    arguments: list[str],
    *,
    folder: Path,
    title: str,
    assignments: list[str],
    options: BatchOptions,
    quiet: bool,
) -> int:
    """Build a gallery in `folder`. With no sources, it shows the whole catalogue."""
    from lifegen.gallery.build import Gallery
    from lifegen.gallery.site import Site

    started = time.monotonic()
    overrides = parse_overrides(assignments)
    site = Site(expand_path(folder))
    if arguments:
        found = find_sources(read_sources(arguments), site.is_output, site.has_item)
    else:
        found = request_whole_catalogue()
    with options.open_pool() as pool:
        sources = load_sources(found.requests, overrides, pool, is_for_gallery=True)
        refuse_missing(sources)
        if not quiet:
            for path, reason in explain_skipped_files(found, sources).items():
                print_message(f"passed over {path}: {reason}")
        build = Gallery(site, sources, options, make_name_readable(title))
        reports = _collect_reports(build.render(pool), len(sources), quiet, lists_paths=False)
    if options.check:
        stale = build.find_stale_files()
        _print_stale(stale)
        return _print_summary(reports, started, quiet) or (FAILED if stale else 0)
    pages = build.write_pages()
    removed = build.remove_orphans()
    if not quiet:
        _print_notes([f"removed {name}, as it is no longer among the sources" for name in removed])
        _print_paths(pages)
    return _print_summary(reports, started, quiet)


def _collect_reports(
    pending: Reports, total: int, quiet: bool, lists_paths: bool
) -> list[tuple[Source, Report]]:
    """Run a batch to its end under a progress bar, printing each source's news as it comes."""
    reports = []
    with closing(pending), progress_bar("Rendering", "sources", quiet) as progress:
        progress(0, total)
        for source, report in pending:
            reports.append((source, report))
            progress(len(reports), total)
            _print_notes([f"warning: {source.label}: {each}" for each in report.outcome.warnings])
            if report.status == "stale":
                _print_stale(report.paths)
            elif report.status == "rendered" and lists_paths and not quiet:
                _print_notes(report.outcome.notes)
                _print_paths(report.paths)
    return reports


def _print_summary(reports: list[tuple[Source, Report]], started: float, quiet: bool) -> int:
    """Print a batch's errors and totals, and return its exit status."""
    errors = {
        (source.label, error) for source, report in reports if (error := report.outcome.error)
    }
    for label, error in sorted(errors):
        print_message(f"error: {error}" if error.startswith(label) else f"error: {label}: {error}")
    counts = Counter(report.status for _, report in reports)
    if not quiet:
        if any(report.is_by_another_version for _, report in reports):
            print_message(_OTHER_VERSION_NOTE)
        totals = [f"{counts[status]:,} {status}" for status in ("rendered", "unchanged", "failed")]
        if counts["stale"]:
            totals.append(f"{counts['stale']:,} stale")
        print_message(f"{', '.join(totals)} in {time.monotonic() - started:.1f} s")
    return FAILED if counts["failed"] or counts["stale"] else 0


def _print_stale(paths: Sequence[Path]) -> None:
    for path in paths:
        if (mark := read_mark(path)) and mark.is_outdated:
            print_message(f"{path} is from an earlier lifegen; render it once more")
        else:
            print_message(f"{path} is {'stale' if path.exists() else 'missing'}")


def _print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        print_message(note)


def _print_paths(paths: Sequence[Path]) -> None:
    for path in paths:
        print_path(path)
