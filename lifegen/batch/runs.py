"""Renders a batch of loaded sources, and yields a `Report` on each as it finishes.

Outputs that are up to date are skipped, and one source's failure does not stop the others. Workers
render into a scratch folder, and this process moves their files into place. `lifegen render` calls
`render_all`. A gallery makes its own jobs, and calls `run_jobs`.
"""

import shutil
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, takewhile
from pathlib import Path
from typing import Literal

from lifegen.base.errors import LifegenError
from lifegen.base.writing import InputFiles, normalise_case, reporting_write_errors, reserve_draft
from lifegen.batch.jobs import Job, Outcome, outcome_of, redirect_to_scratch, run_job
from lifegen.batch.pool import Pool
from lifegen.batch.sources import Source, inputs_of
from lifegen.batch.worker import Allowance
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.targets import targets_of
from lifegen.pipeline.marks import find_current_files
from lifegen.pipeline.outputs import install_draft

Status = Literal["rendered", "unchanged", "stale", "failed"]

_LARGEST_TINY_PATTERN = 12  # cells


@dataclass(frozen=True)
class BatchOptions:
    """Holds the command-line options that say how to run a batch."""

    workers: int
    allowance: Allowance
    scheduler: str | None = None  # the address of a Dask scheduler
    force: bool = False  # Render even what is up to date.
    check: bool = False  # Write nothing, and report what is stale.


@dataclass(frozen=True)
class Report:
    """Says what became of one source."""

    source: Source
    status: Status
    paths: list[Path] = field(default_factory=list)  # those written or stale; all, if unchanged
    outcome: Outcome = field(default_factory=Outcome)
    is_by_another_version: bool = False  # Its files passed a check, but are from another version.


Reports = Generator[Report, None, None]
# Puts a finished job's files in place, and returns their paths. The dict maps each of the job's
# targets to its copy in the scratch folder.
Installer = Callable[[Source, dict[Target, Target], Outcome], list[Path]]


def report_failure(source: Source, error: object) -> Report:
    """Return the report on a source that could not be loaded or rendered."""
    return Report(source, "failed", outcome=Outcome(str(error)))


def find_stale_targets(
    config: Config, targets: Sequence[Target], options: BatchOptions
) -> list[Target]:
    """Return the targets that need rendering.

    An upgrade of lifegen is a reason to render again, but not to fail a check.
    """
    if options.force:
        return list(targets)
    return [
        target
        for target in targets
        if not find_current_files(config, target, of_any_version=options.check)
    ]


def report_unchanged(
    source: Source, config: Config, targets: Sequence[Target], options: BatchOptions
) -> Report:
    """Return the report on a source whose targets are all up to date."""
    paths = [target.path for target in targets]
    is_by_another = options.check and is_by_another_version(config, targets)
    return Report(source, "unchanged", paths, is_by_another_version=is_by_another)


def is_by_another_version(config: Config, targets: Sequence[Target]) -> bool:
    """Return whether another version of lifegen wrote any of these files.

    The caller has found that they all match their config, so only the version can differ.
    """
    return not all(find_current_files(config, target) for target in targets)


def render_all(sources: Sequence[Source], options: BatchOptions, pool: Pool) -> Reports:
    """Render the outputs that each source's config asks for."""
    jobs = []
    owners: dict[str, Source] = {}
    inputs = inputs_of(sources)
    for source in sources:
        try:
            config, targets = _claim_targets(source, owners, inputs)
        except LifegenError as error:
            yield report_failure(source, error)
            continue
        if stale := find_stale_targets(config, targets, options):
            jobs.append((source, Job(config, stale)))
        else:
            yield report_unchanged(source, config, targets, options)
    yield from run_jobs(jobs, options, pool, _install_outputs)


def _claim_targets(
    source: Source, owners: dict[str, Source], inputs: InputFiles
) -> tuple[Config, list[Target]]:
    """Return a source's config and targets, and record in `owners` that their paths are taken.

    It is an error if the source did not load, or if a path is an input or another source's output.
    """
    if not source.config:
        raise LifegenError(source.error)
    targets = targets_of(source.config, source.stem)
    for target in targets:
        inputs.refuse_to_overwrite(target.find_existing_files())
        owner = owners.setdefault(normalise_case(target.path.resolve()), source)
        if owner is not source:
            raise LifegenError(f"{target.path} is already the output of {owner.label}")
    return source.config, targets


def run_jobs(
    jobs: Sequence[tuple[Source, Job]], options: BatchOptions, pool: Pool, install_files: Installer
) -> Reports:
    """Run jobs, and put each one's files in place as soon as it is done.

    With `--check` nothing is run, and every job is reported as stale.
    """
    if not jobs:
        return
    if options.check:
        for source, job in jobs:
            yield Report(source, "stale", [target.path for target in job.targets])
        return
    jobs = sorted(jobs, key=lambda pair: _priority_of(pair[1].config), reverse=True)
    with closing(_dispatch([job for _, job in jobs], options, pool)) as finished:
        for number, outcome, folder in finished:
            source, job = jobs[number]
            scratch_targets = {
                target: redirect_to_scratch(target, position, folder)
                for position, target in enumerate(job.targets)
            }
            try:
                if outcome.error:
                    raise LifegenError(outcome.error)
                paths = install_files(source, scratch_targets, outcome)
            except LifegenError as error:
                yield report_failure(source, error)
            else:
                # The summary may hold a huge pattern, and reports are kept until the end.
                yield Report(source, "rendered", paths, replace(outcome, summary={}))
            shutil.rmtree(folder, ignore_errors=True)


def _priority_of(config: Config) -> tuple[bool, int]:
    """Return a sort key that is higher for a job that is likely to be long.

    Long jobs go first, so that none is left running alone at the end. They are the large patterns,
    and the tiny ones, which may be methuselahs that run for ages.
    """
    cells = config.spec.builder.estimated_population
    return cells <= _LARGEST_TINY_PATTERN, cells


def _dispatch(
    jobs: list[Job], options: BatchOptions, pool: Pool
) -> Generator[tuple[int, Outcome, Path], None, None]:
    """Run jobs on the cluster or in the pool, and yield each one's index, outcome and folder."""
    if options.scheduler:
        from lifegen.batch.cluster import run_on_cluster

        yield from run_on_cluster(jobs, options.scheduler, options.allowance, pool.scratch)
        return
    folders = [pool.scratch / str(number) for number in range(len(jobs))]
    tasks = []
    for number, job in enumerate(jobs):
        jobs_to_come = (len(jobs) - 1 - number) // options.workers
        tasks.append(partial(run_job, job, folders[number], jobs_to_come))
    for number, answer in pool.run(tasks):
        yield number, outcome_of(answer), folders[number]


def _install_outputs(
    source: Source, scratch_targets: dict[Target, Target], outcome: Outcome
) -> list[Path]:
    """Move all of a job's files into place. This is the `Installer` of a plain batch."""
    paths = []
    for target, scratch_target in scratch_targets.items():
        paths += _move_into_place(scratch_target, target)
    return paths


def _move_into_place(scratch_target: Target, target: Target) -> list[Path]:
    """Move a file, or a numbered sequence of them, out of the scratch folder.

    It goes by way of a draft beside the target, since the scratch folder may be on another file
    system, and such a move is not atomic.
    """
    with reserve_draft(target.path) as draft, reporting_write_errors(target.path):
        if target.is_sequence:
            draft.mkdir()
            frames = takewhile(Path.exists, map(scratch_target.path_of_frame, count()))
            for number, frame in enumerate(frames):
                shutil.move(frame, draft / str(number))
        else:
            shutil.move(scratch_target.path, draft)
        return install_draft(draft, target)
