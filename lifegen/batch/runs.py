"""Rendering many sources: what is up to date is skipped, and a failure costs only its own item."""

import shutil
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, takewhile
from pathlib import Path
from typing import Literal

from lifegen.base.errors import LifegenError
from lifegen.base.files import Inputs, draft_of, normalise_case, reporting_write_errors
from lifegen.batch.jobs import Job, Outcome, outcome_of, perform, scratch_target
from lifegen.batch.pool import Pool
from lifegen.batch.sources import Source, inputs_of
from lifegen.batch.worker import Allowance
from lifegen.config.loaded import builder_of
from lifegen.config.schema.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.targets import targets_of
from lifegen.pipeline.fingerprint import current_files
from lifegen.pipeline.outputs import install

Status = Literal["rendered", "unchanged", "stale", "failed"]

_SEED = 12  # cells


@dataclass(frozen=True)
class Options:
    workers: int
    allowance: Allowance
    scheduler: str | None = None
    force: bool = False
    check: bool = False  # Write nothing, and report what is stale.


@dataclass(frozen=True)
class Report:
    """What became of one source. `paths` are those written, or those stale, or all if unchanged."""

    source: Source
    status: Status
    paths: list[Path] = field(default_factory=list)
    outcome: Outcome = field(default_factory=Outcome)
    is_by_another_version: bool = False


Reports = Generator[Report, None, None]
# Puts a job's files in place, given where each of its targets was made.
Collector = Callable[[Source, dict[Target, Target], Outcome], list[Path]]


def failure(source: Source, error: object) -> Report:
    return Report(source, "failed", outcome=Outcome(str(error)))


def stale_among(config: Config, targets: Sequence[Target], options: Options) -> list[Target]:
    """An upgrade of lifegen is a reason to render again, but not to fail a check."""
    if options.force:
        return list(targets)
    return [t for t in targets if not current_files(config, t, of_any_version=options.check)]


def unchanged(
    source: Source, config: Config, targets: Sequence[Target], options: Options
) -> Report:
    is_older = options.check and is_by_another_version(config, targets)
    return Report(source, "unchanged", [t.path for t in targets], is_by_another_version=is_older)


def is_by_another_version(config: Config, passed: Sequence[Target]) -> bool:
    return not all(current_files(config, target) for target in passed)


def render_all(sources: Sequence[Source], options: Options, pool: Pool) -> Reports:
    """Write each source's own outputs."""
    jobs = []
    owners: dict[str, Source] = {}
    inputs = inputs_of(sources)
    for source in sources:
        try:
            config, targets = _claim(source, owners, inputs)
        except LifegenError as error:
            yield failure(source, error)
            continue
        if stale := stale_among(config, targets, options):
            jobs.append((source, Job(config, stale)))
        else:
            yield unchanged(source, config, targets, options)
    yield from run(jobs, options, pool, _collect)


def _claim(
    source: Source, owners: dict[str, Source], inputs: Inputs
) -> tuple[Config, list[Target]]:
    if not source.config:
        raise LifegenError(source.error)
    targets = targets_of(source.config, source.stem)
    for target in targets:
        inputs.protect(target.existing_files())
        owner = owners.setdefault(normalise_case(target.path.resolve()), source)
        if owner is not source:
            raise LifegenError(f"{target.path} is already the output of {owner.label}")
    return source.config, targets


def run(
    jobs: Sequence[tuple[Source, Job]], options: Options, pool: Pool, collect: Collector
) -> Reports:
    """Perform jobs, and put each one's files in place as soon as it is done."""
    if options.check or not jobs:
        yield from (Report(s, "stale", [target.path for target in job.targets]) for s, job in jobs)
        return
    jobs = sorted(jobs, key=lambda pair: _urgency(pair[1].config), reverse=True)
    with closing(_dispatch([job for _, job in jobs], options, pool)) as finished:
        for number, outcome, folder in finished:
            source, job = jobs[number]
            made = [scratch_target(target, n, folder) for n, target in enumerate(job.targets)]
            try:
                if outcome.error:
                    raise LifegenError(outcome.error)
                paths = collect(source, dict(zip(job.targets, made, strict=True)), outcome)
            except LifegenError as error:
                yield failure(source, error)
            else:
                yield Report(source, "rendered", paths, replace(outcome, summary={}))
            shutil.rmtree(folder, ignore_errors=True)


def _urgency(config: Config) -> tuple[bool, int]:
    """Long jobs go first, so that none is left running alone at the end.

    Those are the large patterns, and the tiny ones, which may be seeds that run for ages.
    """
    cells = builder_of(config).weight
    return cells <= _SEED, cells


def _dispatch(
    jobs: list[Job], options: Options, pool: Pool
) -> Generator[tuple[int, Outcome, Path], None, None]:
    if options.scheduler:
        from lifegen.batch.cluster import run_on_cluster

        yield from run_on_cluster(jobs, options.scheduler, options.allowance, pool.scratch)
        return
    folders = [pool.scratch / str(number) for number in range(len(jobs))]
    tasks = [partial(perform, job, folder) for job, folder in zip(jobs, folders, strict=True)]
    for number, answer in pool.run(tasks):
        yield number, outcome_of(answer), folders[number]


def _collect(source: Source, made: dict[Target, Target], outcome: Outcome) -> list[Path]:
    return [path for target in made for path in _bring_home(made[target], target)]


def _bring_home(made: Target, target: Target) -> list[Path]:
    """By way of a draft, since the scratch folder may be on another file system."""
    with draft_of(target.path) as draft, reporting_write_errors(target.path):
        if not target.is_sequence:
            shutil.move(made.path, draft)
            return install(draft, target)
        draft.mkdir()
        for number, frame in enumerate(takewhile(Path.exists, map(made.numbered, count()))):
            shutil.move(frame, draft / str(number))
        return install(draft, target)
