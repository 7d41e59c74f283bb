"""Carries out `lifegen render` and `lifegen gallery`, for `app.py`.

A single source is rendered in this process, with a progress bar that counts frames. Several
sources, a folder or a gallery make a batch, which `batch/` renders in worker processes.

Each command returns its exit status. It takes `arguments`, which are the sources as they were
typed, and `assignments`, which are the `KEY=VALUE` texts of `--set`.
"""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from lifegen.base.cores import count_cores
from lifegen.base.errors import InputError, error_location
from lifegen.base.files import expand_path, make_name_readable, names_folder
from lifegen.base.units import parse_bytes
from lifegen.batch import runs
from lifegen.batch.missing import refuse_missing
from lifegen.batch.pool import Pool
from lifegen.batch.runs import BatchOptions, Report, Reports
from lifegen.batch.sources import (
    Request,
    explain_skipped_files,
    find_sources,
    load_sources,
    request_whole_catalogue,
)
from lifegen.batch.worker import Allowance
from lifegen.cli import FAILED
from lifegen.cli.arguments import parse_overrides, read_sources
from lifegen.cli.console import enable_log_messages, print_message, print_path, progress_bar
from lifegen.config.load import loader
from lifegen.config.load.overrides import override_from_paths
from lifegen.config.schema.output import is_folder_path
from lifegen.config.targets import targets_of
from lifegen.config.yaml.tree import LocatedDict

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
        workers=jobs or count_cores(),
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
    with _create_pool(requests, options) as pool:
        sources = load_sources(requests, overrides, pool)
        if len(sources) > 1 and not all(map(is_folder_path, paths)):
            raise InputError("with several sources, -o must name a folder, as in -o videos/")
        pending = runs.render_all(sources, options, pool)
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
    """Render a source's stale outputs in this process, and return the exit status."""
    config = loader.load_without_name_checks(source, overrides)
    targets = targets_of(config)
    stale = runs.find_stale_targets(config, targets, options)
    for target in targets:
        if target not in stale and not quiet:
            print_message(f"{target.path} is up to date")
    if not stale:
        if options.check and runs.is_by_another_version(config, targets) and not quiet:
            print_message(_OTHER_VERSION_NOTE)
        return 0
    if options.check:
        loader.check_names(config)
        _print_stale([target.path for target in stale])
        return FAILED
    if not quiet:
        enable_log_messages()
    with progress_bar(config.name, "frames", quiet) as progress:
        from lifegen.pipeline.steps import produce_outputs  # It loads matplotlib, which is slow.

        result = produce_outputs(config, stale, progress).result
    if not quiet:
        _print_notes(result.notes)
    for warning in result.warnings:
        print_message(f"warning: {warning}")
    if not quiet:
        _print_paths(result.paths)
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
    from lifegen.gallery.build import Gallery, is_gallery_output
    from lifegen.gallery.index import read_item_stems

    started = time.monotonic()
    folder = expand_path(folder)
    overrides = parse_overrides(assignments)
    earlier_stems = read_item_stems(folder)
    if arguments:
        found = find_sources(
            read_sources(arguments), partial(is_gallery_output, folder), earlier_stems
        )
    else:
        found = request_whole_catalogue()
    with _create_pool(found.requests, options) as pool:
        sources = load_sources(found.requests, overrides, pool, wants_stills=True)
        refuse_missing(found.requests, sources)
        if not quiet:
            for path, reason in explain_skipped_files(found, sources).items():
                print_message(f"passed over {path}: {reason}")
        site = Gallery(folder, sources, options, earlier_stems)
        reports = _collect_reports(site.render(pool), len(sources), quiet, lists_paths=False)
    pages = site.publish(make_name_readable(title))  # With --check, these are the stale files.
    if options.check:
        _print_stale(pages)
    elif not quiet:
        _print_paths(pages)
    status = _print_summary(reports, started, quiet)
    return FAILED if options.check and pages else status


def _create_pool(requests: Sequence[Request], options: BatchOptions) -> Pool:
    return Pool(min(options.workers, len(requests)), options.allowance)


def _collect_reports(pending: Reports, total: int, quiet: bool, lists_paths: bool) -> list[Report]:
    """Run a batch to its end under a progress bar, printing each source's news as it comes."""
    reports: list[Report] = []
    with closing(pending), progress_bar("Rendering", "sources", quiet) as progress:
        progress(0, total)
        for report in pending:
            reports.append(report)
            progress(len(reports), total)
            for warning in report.outcome.warnings:
                print_message(f"warning: {report.source.label}: {warning}")
            if report.status == "stale":
                _print_stale(report.paths or [Path(report.source.label)])
            elif report.status == "rendered" and lists_paths and not quiet:
                _print_notes(report.outcome.notes)
                _print_paths(report.paths)
    return reports


def _print_summary(reports: list[Report], started: float, quiet: bool) -> int:
    """Print a batch's errors and totals, and return its exit status."""
    for report in sorted(reports, key=lambda report: report.source.label):
        if error := report.outcome.error:
            label = report.source.label
            prefix = "" if error.startswith(label) else f"{label}: "
            print_message(f"error: {prefix}{error}")
    counts = Counter(report.status for report in reports)
    if not quiet:
        if any(report.is_by_another_version for report in reports):
            print_message(_OTHER_VERSION_NOTE)
        totals = [f"{counts[status]:,} {status}" for status in ("rendered", "unchanged", "failed")]
        if counts["stale"]:
            totals.append(f"{counts['stale']:,} stale")
        print_message(f"{', '.join(totals)} in {time.monotonic() - started:.1f} s")
    return FAILED if counts["failed"] or counts["stale"] else 0


def _print_stale(paths: Sequence[Path]) -> None:
    for path in paths:
        print_message(f"{path} is {'stale' if path.exists() else 'missing'}")


def _print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        print_message(note)


def _print_paths(paths: Sequence[Path]) -> None:
    for path in paths:
        print_path(path)
