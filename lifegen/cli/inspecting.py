"""The `info`, `evolve` and `validate` commands."""

import json
import sys
from pathlib import Path
from typing import Any

from lifegen.cli.console import relay_log
from lifegen.config import loading, values
from lifegen.config.model import Config, targets_of
from lifegen.config.overrides import from_assignment
from lifegen.direct.facts import check_claims, facts_of
from lifegen.errors import InputError, Problem, RenderError, blaming, printable
from lifegen.life import evolution
from lifegen.patterns import rle
from lifegen.patterns.files import write_pattern, writer_for
from lifegen.publish.sources import gather


def _load(source: str, sets: list[str]) -> Config:
    relay_log()
    return loading.skim(source, [from_assignment(assignment) for assignment in sets])


def _generation(typed: str, option: str) -> int:
    with blaming(option):
        return values.generation(typed)


def info(source: str, sets: list[str], at: str | None, as_json: bool) -> None:
    facts = facts_of(_load(source, sets), None if at is None else _generation(at, "--at"))
    if as_json:
        print(json.dumps(facts))
        return
    for key, value in facts.items():
        if value is not None:
            print(f"{key + ':':<14}{_shown(key, value)}")


def _shown(key: str, value: Any) -> str:
    if key == "bounds":
        (x0, x1), (y0, y1) = value
        return f"x {x0}…{x1}, y {y0}…{y1} ({x1 - x0 + 1}×{y1 - y0 + 1})"
    return printable(str(value))


def evolve(source: str, sets: list[str], n: str, path: Path | None) -> None:
    if path:
        writer_for(path)  # A bad suffix should not wait for a long run.
    config = _load(source, sets)
    generations = _generation(n, "-n")
    colony = evolution.evolve(
        config.colony, generations, engine=config.engine, memory=config.memory
    )
    if path:
        write_pattern(colony, path)
        print(path)
    else:
        sys.stdout.buffer.write(rle.write(colony).encode())


def validate(typed: list[str], sets: list[str]) -> None:
    problems: list[Problem | str] = []
    false_claims = []
    for source in gather(typed, [from_assignment(assignment) for assignment in sets]):
        try:
            if not source.config:
                raise InputError(*source.problems)
            loading.check_colours(source.config)
            targets_of(source.config)
            check_claims(source.config)
            print(f"{source.label}: ok")
        except InputError as error:
            problems += error.problems
        except RenderError as error:
            false_claims.append(str(error))
    if problems:
        raise InputError(*problems, *false_claims)
    if false_claims:
        raise RenderError("\n".join(false_claims))
