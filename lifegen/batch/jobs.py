"""One item of a batch, and the work that a worker does for it.

A job carries everything it needs, and leaves its files in a scratch folder, so that it can run on
a machine that shares no disk.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lifegen.base.errors import LifegenError
from lifegen.batch.worker import Lost
from lifegen.config.schema.model import Config
from lifegen.config.schema.output import Target


@dataclass(frozen=True)
class Job:
    config: Config
    targets: list[Target]
    wants_summary: bool = False  # for a gallery, whose last target is the video


@dataclass(frozen=True)
class Outcome:
    error: str | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    summary: dict[str, Any] = field(default_factory=dict)


def outcome_of(answer: Outcome | Lost) -> Outcome:
    return Outcome(answer.cause) if isinstance(answer, Lost) else answer


def scratch_target(target: Target, number: int, scratch: Path) -> Target:
    """Where a worker writes a job's nth target."""
    return target._replace(path=scratch / str(number) / target.path.name)


def perform(job: Job, scratch: Path) -> Outcome:
    # Imported here, so that the process that only hands out jobs never loads matplotlib.
    from lifegen.batch.summary import summary_of
    from lifegen.pipeline.steps import produce

    targets = [scratch_target(target, n, scratch) for n, target in enumerate(job.targets)]

    def at_home(message: str) -> str:
        for real, temporary in zip(job.targets, targets, strict=True):
            message = message.replace(str(temporary.path), str(real.path))
        return message

    try:
        result, plans = produce(job.config, targets)
        summary = summary_of(job.config, plans[targets[-1]]) if job.wants_summary else {}
    except LifegenError as error:
        return Outcome(at_home(str(error)))
    return Outcome(None, [*map(at_home, result.notes)], [*map(at_home, result.warnings)], summary)
