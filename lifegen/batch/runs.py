"""Renders a batch of loaded sources, and yields a `Report` on each as it finishes.

Outputs that are up to date are skipped, and one source's failure does not stop the others. Workers
render into a scratch folder, and this process moves their files into place.
"""

import shutil
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, takewhile
from pathlib import Path
from typing import Literal

from lifegen.base.cores import choose_worker_count
from lifegen.base.errors import LifegenError
from lifegen.base.ledger import digest_of_file
from lifegen.base.writing import normalise_case, reporting_write_errors, reserve_draft
from lifegen.batch.jobs import Job, Outcome, outcome_of, redirect_to_scratch, run_job
from lifegen.batch.sources import Source, inputs_of
from lifegen.config.checks import check_claims
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.targets import targets_of
from lifegen.config.tree import LocatedDict
from lifegen.pipeline.fingerprint import find_current_files
from lifegen.pipeline.outputs import Guard, install_drafts
from lifegen.workers.pool import Allowance, Pool

Status = Literal["rendered", "unchanged", "stale", "failed"]

_MOST_WAITING_VARIANTS = 250  # A job holds its config, so a long sweep is run in stretches.
_LARGEST_TINY_PATTERN = 12  # cells
_USUAL_WORKER_BYTES = 400_000_000  # with its encoders, for small pictures


@dataclass(frozen=True)
class BatchOptions:
    """Holds the options that say how to run a batch."""

    jobs: int | None  # the most workers; None leaves that to the cores and the memory
    allowance: Allowance
    scheduler: str | None  # the address of a Dask scheduler
    force: bool  # Render even what is up to date, and replace files of the user's.
    check: bool  # Write nothing, and report what is stale.

    def open_pool(self) -> Pool:
        """Return a pool of workers, each of which starts when it is first needed."""
        size = self.jobs or choose_worker_count(_USUAL_WORKER_BYTES)
        return Pool(size, self.allowance, self.scheduler)


@dataclass(frozen=True)
class Report:
    """Says what became of one source."""

    status: Status
    paths: list[Path] = field(default_factory=list)  # those written or stale; all, if unchanged
    outcome: Outcome = field(default_factory=Outcome)
    is_by_another_version: bool = False  # Its files passed a check, but are from another version.


Reports = Generator[tuple[Source, Report], None, None]
# Puts a finished job's files in place, and returns their paths. The dict maps each of the job's
# targets to its copy in the scratch folder.
Installer = Callable[[Source, dict[Target, Target], Outcome], list[Path]]


def review_targets(
    config: Config, targets: Sequence[Target], options: BatchOptions, guard: Guard
) -> Report | Job:
    """Return the job that would bring these targets up to date, or a report if none is to run.

    An upgrade of lifegen is a reason to render again, but not to fail a check.
    """
    stale = [
        target
        for target in targets
        if options.force or not find_current_files(config, target, of_any_version=options.check)
    ]
    if stale and options.check:
        return Report("stale", [target.path_of_frame(0) for target in stale])
    guard.check_targets(config, stale)
    for target in targets:
        if target.format.is_text and target not in stale and not options.check:
            guard.record(target.path, digest_of_file(target.path))  # It may be in a fresh clone.
    if stale:
        return Job(config, stale)
    pictures = [target for target in targets if not target.format.is_text]
    if not pictures:
        check_claims(config)  # Only a picture's fingerprint covers what is claimed.
    is_by_another = options.check and not all(find_current_files(config, each) for each in pictures)
    paths = [target.path for target in targets]
    return Report("unchanged", paths, is_by_another_version=is_by_another)


def render_all(
    sources: Sequence[Source], overrides: Sequence[LocatedDict], options: BatchOptions, pool: Pool
) -> Reports:
    """Render the outputs that each source's config asks for."""
    owners: dict[str, Source] = {}  # by the paths of their outputs
    inputs = inputs_of(sources)
    guard = Guard(options.force)

    def review(source: Source, config: Config) -> Report | Job:
        targets = targets_of(config, source.stem, overrides)
        for target in targets:
            inputs.refuse_to_overwrite(target.find_existing_files())
            owner = owners.setdefault(normalise_case(target.path.resolve()), source)
            if owner is not source:
                raise LifegenError(f"{target.path} is already the output of {owner.label}")
        return review_targets(config, targets, options, guard)

    def install(source: Source, scratch: dict[Target, Target], outcome: Outcome) -> list[Path]:
        return move_into_place(scratch, guard)

    return run_batch(sources, review, install, options, pool)


def run_batch(
    sources: Sequence[Source],
    review: Callable[[Source, Config], Report | Job],
    install: Installer,
    options: BatchOptions,
    pool: Pool,
) -> Reports:
    """Review each source, run the jobs that result, and install each one's files when it ends."""
    jobs = []
    variants = 0  # that are among those jobs
    for source in sources:
        try:
            if not (config := source.config):
                raise LifegenError(source.error)
            verdict = review(source, config)
        except LifegenError as error:
            verdict = Report("failed", outcome=Outcome(str(error)))
        if isinstance(verdict, Report):
            yield source, verdict
            continue
        jobs.append((source, verdict))
        variants += bool(verdict.config.origin.fields)
        if variants == _MOST_WAITING_VARIANTS:
            yield from _run_jobs(jobs, install, options, pool)
            jobs, variants = [], 0
    if jobs:
        yield from _run_jobs(jobs, install, options, pool)


def _run_jobs(
    jobs: list[tuple[Source, Job]], install: Installer, options: BatchOptions, pool: Pool
) -> Reports:
    jobs.sort(key=lambda pair: _priority_of(pair[1].config), reverse=True)
    tasks = (
        partial(run_job, job, jobs_to_come=later // pool.size, force=options.force)
        for later, (_, job) in zip(reversed(range(len(jobs))), jobs, strict=True)
    )
    with closing(pool.produce(tasks)) as finished:
        for number, answer, folder in finished:
            outcome = outcome_of(answer)
            source, job = jobs[number]
            scratch_targets = {
                target: redirect_to_scratch(target, position, folder)
                for position, target in enumerate(job.targets)
            }
            try:
                paths = [] if outcome.error else install(source, scratch_targets, outcome)
            except LifegenError as error:
                paths, outcome = [], Outcome(str(error))
            shutil.rmtree(folder, ignore_errors=True)
            # The summary may hold a huge pattern, and reports are kept until the end.
            status: Status = "failed" if outcome.error else "rendered"
            yield source, Report(status, paths, replace(outcome, summary={}))


def _priority_of(config: Config) -> tuple[bool, int]:
    """Return a sort key that is higher for a job that is likely to be long.

    Long jobs go first, so that none is left running alone at the end. They are the large patterns,
    and the tiny ones, which may be methuselahs that run for ages.
    """
    cells = config.spec.builder.estimated_population
    return cells <= _LARGEST_TINY_PATTERN, cells


def move_into_place(scratch_targets: dict[Target, Target], guard: Guard) -> list[Path]:
    """Move a job's files out of the scratch folder, and return their new paths.

    They go by way of drafts beside their targets, since the scratch folder may be on another file
    system, and such a move is not atomic.
    """
    with ExitStack() as cleanup:
        drafts = {}
        for target, scratch_target in scratch_targets.items():
            draft = drafts[target] = cleanup.enter_context(reserve_draft(target.path))
            with reporting_write_errors(target.path):
                if target.is_sequence:
                    draft.mkdir()
                    frames = takewhile(Path.exists, map(scratch_target.path_of_frame, count()))
                    for number, frame in enumerate(frames):
                        shutil.move(frame, draft / str(number))
                else:
                    shutil.move(scratch_target.path, draft)
        return install_drafts(drafts, guard)
