"""Defines `Session`, which holds the latest version of the config that a preview shows.

One thread reloads it whenever a file is saved. Others read the result, and wait for the next.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError, LifegenError, Problem, describe_system_error
from lifegen.base.files import read_text
from lifegen.config.assets.patterns import FileContents
from lifegen.config.checks import check_claims, list_notes, list_warnings
from lifegen.config.load import loader
from lifegen.config.load.sources import Snippet, parse_snippet
from lifegen.config.model import Config
from lifegen.config.spec import FilmSpec
from lifegen.config.targets import targets_of
from lifegen.config.tree import LocatedDict, nest_value
from lifegen.config.yaml_text import dump_yaml
from lifegen.life.simulation import CHECKPOINTS
from lifegen.patterns import rle
from lifegen.pipeline.planning import plan_config
from lifegen.pipeline.recording import warn_of_missing_letters
from lifegen.plan.model import Plan

_SHARE_FOR_CHECKPOINTS = 0.25  # of the config's `memory`


@dataclass(frozen=True)
class Version:
    """Holds a config that loaded and planned without a mistake."""

    number: int  # It counts from 1, so that the page can say which version it is asking about.
    config: Config
    plan: Plan
    notes: list[str]
    warnings: list[str]
    text: Snippet  # its file's, or else YAML that stands for its source
    overrides: Sequence[LocatedDict]

    def plan_film(self, text: Snippet) -> Plan:
        """Load another text in place of its own, and return the plan of all of its scenes."""
        config = loader.load(parse_snippet(text), [*self.overrides, nest_value(["scene"], None)])
        check_claims(config)
        return plan_config(config, _choose_spec(config))


class Status(NamedTuple):
    """Holds all that the page shows, apart from pictures."""

    changes: int = 0  # how often the status has changed
    version: Version | None = None  # the last good one
    problems: Sequence[Problem] = ()  # with the files as they are now
    is_loading: bool = True


class Session:
    """Loads one source again and again, and tells waiting threads of each change."""

    def __init__(self, source: object, overrides: Sequence[LocatedDict]) -> None:
        self._source = source
        self._overrides = overrides
        self._changed = threading.Condition()
        self.status = Status()

    def reload(self) -> None:
        """Load and plan the source. A mistake is kept for the page, and then raised."""
        self._publish(self.status._replace(is_loading=True))
        try:
            version = self._load_version()
        except (LifegenError, MemoryError) as error:
            self._publish(self.status._replace(problems=list_problems(error), is_loading=False))
            raise
        self._publish(Status(version=version, is_loading=False))

    def wait_for_change(self, changes_seen: int, seconds: float) -> Status:
        """Return the status once it differs from one that was seen, or after so many seconds."""
        with self._changed:
            self._changed.wait_for(lambda: self.status.changes != changes_seen, seconds)
            return self.status

    def _publish(self, status: Status) -> None:
        with self._changed:
            self.status = status._replace(changes=self.status.changes + 1)
            self._changed.notify_all()

    def _load_version(self) -> Version:
        config = loader.load(self._source, self._overrides)
        CHECKPOINTS.allowance = int(_SHARE_FOR_CHECKPOINTS * config.memory)
        check_claims(config)
        plan = plan_config(config, _choose_spec(config))
        return Version(
            number=self.status.version.number + 1 if self.status.version else 1,
            config=config,
            plan=_count_populations(plan),
            notes=[*list_notes(config), *plan.notes],
            warnings=[*list_warnings(config), *plan.warnings, *warn_of_missing_letters(plan)],
            text=_read_text(config),
            overrides=self._overrides,
        )


def _read_text(config: Config) -> Snippet:
    """Return a config's text, or make one if its source is a pattern or came through a pipe."""
    origin = config.origin
    if origin.is_file:
        path = Path(origin.source)
        return Snippet(read_text(path, limits.CONFIG_BYTES), path.name, path.parent, 1)
    settings = dict(origin.tree)
    if isinstance(settings.get("colony"), FileContents):
        settings["colony"] = rle.write(config.colony)
    return Snippet(dump_yaml(settings), config.name, Path(), 1)


def list_problems(error: Exception) -> Sequence[Problem]:
    if isinstance(error, InputError):
        return error.problems
    return [Problem(describe_system_error(error) or str(error))]


def _choose_spec(config: Config) -> FilmSpec:
    """Return the spec of the config's first animation, or else of its first picture."""
    pictures = [target for target in targets_of(config) if not target.format.is_text]
    first = min(pictures, key=lambda target: target.is_still, default=None)
    return config.spec_for(first) if first else config.spec


def _count_populations(plan: Plan) -> Plan:
    """Return a plan whose frames all know their population, whether or not they show it."""
    scenes = []
    for scene in plan.scenes:
        panels = tuple(replace(panel, counts_population=True) for panel in scene.panels)
        scenes.append(replace(scene, panels=panels))
    return replace(plan, scenes=tuple(scenes))
