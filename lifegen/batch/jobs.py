"""Defines `Job`, which is one source's share of a batch, and runs it.

A job carries everything it needs, and leaves its files in a scratch folder, so that it can run on
a machine that shares no disk.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lifegen.base.errors import LifegenError
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.life.engines.auto import EngineChooser
from lifegen.workers.pool import TaskFailure

if TYPE_CHECKING:
    from lifegen.plan.model import Plan


@dataclass(frozen=True)
class Job:
    """Asks for some of a config's output files to be rendered."""

    config: Config
    targets: list[Target]
    # This is called in the worker, with the plan that the last target was drawn from.
    summarise: "Callable[[Config, Plan], dict[str, Any]] | None" = None


@dataclass(frozen=True)
class Outcome:
    """Holds what a job sends back, apart from its files."""

    error: str | None = None
    failure: TaskFailure | None = None  # if the error is that its worker crashed or was stopped
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    summary: dict[str, Any] = field(default_factory=dict)  # from the job's `summarise`


def outcome_of(answer: Outcome | TaskFailure) -> Outcome:
    """Return a worker's answer as an outcome, even if the worker crashed or was stopped."""
    return Outcome(str(answer), answer) if isinstance(answer, TaskFailure) else answer


def redirect_to_scratch(target: Target, number: int, scratch: Path) -> Target:
    """Return a job's nth target with the path that a worker writes it to, `scratch/N/NAME`."""
    return target._replace(path=scratch / str(number) / target.path.name)


def run_job(job: Job, scratch: Path, jobs_to_come: int = 0, force: bool = False) -> Outcome:
    """Render a job's targets into the scratch folder.

    `jobs_to_come` is about how many more this process will run. It changes only the speed. With
    `force`, no segment of a video comes from the cache.
    """
    # Imported here, so that the process that only hands out jobs never loads matplotlib.
    from lifegen.pipeline.segments import VideoOptions
    from lifegen.pipeline.steps import produce_outputs

    EngineChooser.expect_more_jobs(jobs_to_come)
    targets = [
        redirect_to_scratch(target, number, scratch) for number, target in enumerate(job.targets)
    ]

    def restore_paths(message: str) -> str:
        """Make a message name the real outputs in place of the scratch files."""
        for real, temporary in zip(job.targets, targets, strict=True):
            message = message.replace(str(temporary.path), str(real.path))
        return message

    try:
        options = VideoOptions(reads_cache=not force, jobs=1)  # Other jobs have the other cores.
        result, plans = produce_outputs(job.config, targets, options=options)
        summary = job.summarise(job.config, plans[targets[-1]]) if job.summarise else {}
    except LifegenError as error:
        return Outcome(error=restore_paths(str(error)))
    return Outcome(
        notes=[restore_paths(note) for note in result.notes],
        warnings=[restore_paths(warning) for warning in result.warnings],
        summary=summary,
    )
