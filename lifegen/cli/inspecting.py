"""The `info`, `evolve` and `validate` commands."""

import json
from collections import deque
from pathlib import Path
from typing import Any

from lifegen.base.errors import InputError, Problem, RenderError, error_location, printable
from lifegen.base.files import Inputs, expand_path
from lifegen.batch.sources import find, load_all
from lifegen.cli.arguments import overrides_in, sources_in
from lifegen.cli.console import progress_bar, relay_log, say, show, show_file, show_path, show_table
from lifegen.config.checks import check_claims, notes_on, warnings_on
from lifegen.config.load import loader
from lifegen.config.loaded import origin_of
from lifegen.config.schema import values
from lifegen.config.schema.model import Config
from lifegen.config.schema.section import validate_as
from lifegen.config.targets import targets_of
from lifegen.patterns import rle
from lifegen.patterns.files import write_pattern, writer_for
from lifegen.pipeline.facts import choose_simulation, colony_facts, film_facts


def _load(source: str, sets: list[str]) -> Config:
    relay_log()
    config = loader.load_without_name_checks(sources_in([source])[0], overrides_in(sets))
    for remark in _remarks_on(config):
        say(remark)
    return config


def _remarks_on(config: Config) -> list[str]:
    return [*notes_on(config), *(f"warning: {warning}" for warning in warnings_on(config))]


def _generation(typed: str, option: str) -> int:
    with error_location(option):
        return int(validate_as(values.Generation, typed))


def info(source: str, sets: list[str], at: str | None, as_json: bool) -> None:
    config = _load(source, sets)
    with progress_bar():
        generation = None if at is None else _generation(at, "--at")
        facts = colony_facts(*choose_simulation(config), generation)
        facts |= film_facts(config) if config.scenes else {}
    if as_json:
        show(json.dumps(facts))
        return
    scenes = facts.pop("scenes", None)
    for key, value in facts.items():
        if value is not None:
            show(f"{key + ':':<14}{_shown(key, value)}")
    if scenes:
        rows = [
            [str(n), *(_shown(*fact) for fact in scene.items())]
            for n, scene in enumerate(scenes, 1)
        ]
        show_table(["scene", *scenes[0]], rows)


def _shown(key: str, value: Any) -> str:
    if key == "bounds":
        (x0, x1), (y0, y1) = value
        return f"x {x0}…{x1}, y {y0}…{y1} ({x1 - x0 + 1}×{y1 - y0 + 1})"
    if isinstance(value, float):
        return f"{round(value, 2):g} s"
    return "" if value is None else printable(str(value))


def evolve(source: str, sets: list[str], n: str, path: Path | None) -> None:
    if path:
        writer_for(path)  # A bad suffix should not wait for a long run.
    config = _load(source, sets)
    last = _generation(n, "-n")
    if path:
        Inputs(origin_of(config).inputs).protect([expand_path(path)])
    with progress_bar():
        _, simulation = choose_simulation(config)
        colony = simulation.universe_at(last).colony()
    if path:
        write_pattern(colony, path)
        show_path(path)
    else:
        show_file(rle.write(colony))


def validate(typed: list[str], sets: list[str]) -> None:
    problems: list[Problem | str] = []
    false_claims = []
    sources = deque(load_all(find(sources_in(typed)).requests, overrides_in(sets)))
    while sources:
        source = sources.popleft()  # so that one source's cells are held at a time
        try:
            if not source.config:
                raise InputError(*source.problems)
            loader.check_names(source.config)
            targets_of(source.config)
            with progress_bar():
                check_claims(source.config)
                if source.config.scenes:  # Some scenes' lengths are known only from their runs.
                    film_facts(source.config)
            for remark in _remarks_on(source.config):
                say(f"{source.label}: {remark}")
            show_path(f"{source.label}: ok")
        except InputError as error:
            problems += error.problems
        except RenderError as error:
            false_claims.append(str(error))
    if problems:
        raise InputError(*problems, *false_claims)
    if false_claims:
        raise RenderError("\n".join(false_claims))
