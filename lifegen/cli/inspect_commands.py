"""Carries out the commands that examine a source without rendering it.

They are `info`, `evolve` and `validate`. Each takes `assignments`, which are the `KEY=VALUE` texts
of `--set`.
"""

import json
from collections import Counter, deque
from pathlib import Path
from typing import Any

from lifegen.analysis.measures import MEASURES
from lifegen.analysis.objects import LifeObject, describe_counts, objects
from lifegen.base.errors import InputError, Problem, RenderError, error_location, make_printable
from lifegen.base.files import expand_path
from lifegen.base.geometry import Box
from lifegen.base.writing import InputFiles, refuse_unwritable
from lifegen.batch.search import find_sources
from lifegen.batch.sources import Source, load_sources
from lifegen.cli.arguments import parse_overrides, read_sources
from lifegen.cli.console import (
    enable_log_messages,
    print_file_contents,
    print_message,
    print_path,
    print_result,
    print_table,
    progress_bar,
)
from lifegen.config.checks import check_claims, list_notes, list_warnings
from lifegen.config.load import loader
from lifegen.config.model import Config
from lifegen.config.schema import values
from lifegen.config.schema.section import validate_as
from lifegen.config.targets import targets_of
from lifegen.patterns import rle
from lifegen.patterns.files import choose_writer, write_pattern
from lifegen.pipeline.facts import (
    choose_boards,
    choose_simulation,
    gather_board_facts,
    gather_colony_facts,
    gather_film_facts,
    gather_object_facts,
)


def info(
    source: str, assignments: list[str], at: str | None, *, as_json: bool, lists_objects: bool
) -> None:
    """Print the facts about a source's colony and, for a film, a table of its scenes."""
    config = _load_config(source, assignments)
    with progress_bar():
        generation = None if at is None else _parse_generation(at, "--at")
        facts, found = _gather_facts(config, generation, lists_objects)
        if config.scenes:
            facts |= gather_film_facts(config)
    if as_json:
        if lists_objects:
            facts["objects"] = [gather_object_facts(each) for each in found]
        print_result(json.dumps(facts))
        return
    scenes = facts.pop("scenes", None)
    for key, value in facts.items():
        if value is not None:
            print_result(f"{key + ':':<14}{_format_fact(key, value)}")
    if facts.get("leaves"):
        leaves = describe_counts(facts["leaves"], most_kinds=8)
        print_result(f"It settles at generation {facts['settles_at']:,} into {leaves}.")
    if scenes:
        _print_scenes(scenes)
    if lists_objects:
        _print_objects(found)


def _gather_facts(
    config: Config, generation: int | None, lists_objects: bool
) -> tuple[dict[str, Any], list[LifeObject]]:
    """Return the facts about a config's colony or boards, and the objects if they are wanted."""
    if not lists_objects and (boards := choose_boards(config)):
        return gather_board_facts(config.name, boards, generation), []
    name, simulation = choose_simulation(config)
    facts = gather_colony_facts(name, simulation, generation)
    if not lists_objects:
        return facts, []
    return facts, objects(simulation.universe_at(facts["generation"]).colony())


def _print_objects(found: list[LifeObject]) -> None:
    """Print how many there are of each object, the commonest first."""
    print_result(f"{'objects:':<14}{len(found)}")
    counts = Counter((each.name, each.kind, each.period, each.apgcode) for each in found)
    rows = []
    for facts, count in counts.most_common():
        rows.append([str(count), *("" if fact is None else str(fact) for fact in facts)])
    if rows:
        print_table(["count", "name", "kind", "period", "apgcode"], rows)


def _print_scenes(scenes: list[dict[str, Any]]) -> None:
    rows = []
    for number, scene in enumerate(scenes, 1):
        texts = [_format_fact(key, value) for key, value in scene.items()]
        rows.append([str(number), *texts])
    print_table(["scene", *scenes[0]], rows)


def _format_fact(key: str, value: Any) -> str:
    if key == "bounds":
        box = Box(*value[0], *value[1])
        return f"{box} ({box.width}×{box.height})"
    if key == "leaves":
        return ", ".join(f"{name} ×{count}" for name, count in value.items())
    if isinstance(value, float):
        return f"{round(value, 2):.10g}" + ("" if key in MEASURES else " s")
    return "" if value is None else make_printable(str(value))


def evolve(source: str, assignments: list[str], generations: str, path: Path | None) -> None:
    """Run a source's colony, and write the result to a pattern file or else print it as RLE."""
    if path:
        choose_writer(path)  # The error for a bad suffix should not wait for a long run.
    config = _load_config(source, assignments)
    generation = _parse_generation(generations, "-n")
    if path:
        InputFiles(config.origin.inputs).refuse_to_overwrite([expand_path(path)])
        refuse_unwritable(expand_path(path))
    with progress_bar():
        _, simulation = choose_simulation(config)
        colony = simulation.universe_at(generation).colony()
    if path:
        write_pattern(colony, path)
        print_path(path)
    else:
        print_file_contents(rle.write(colony))


def validate(arguments: list[str], assignments: list[str]) -> None:
    """Check every source, and then raise one error that lists all of their problems.

    A false claim under `expect` is not bad input, so by itself it gives a `RenderError`.
    """
    problems: list[Problem | str] = []
    false_claims = []
    requests = find_sources(read_sources(arguments)).requests
    sources = deque(load_sources(requests, parse_overrides(assignments)))
    while sources:
        source = sources.popleft()  # so that one source's cells are held at a time
        try:
            _validate_source(source)
        except InputError as error:
            problems += error.problems
        except RenderError as error:
            false_claims.append(str(error))
    if problems:
        raise InputError(*problems, *false_claims)
    if false_claims:
        raise RenderError("\n".join(false_claims))


def _validate_source(source: Source) -> None:
    """Raise an error if a source has a problem. Otherwise print its remarks and "ok"."""
    config = source.config
    if not config:
        raise InputError(*source.problems)
    loader.check_names(config)
    targets_of(config)  # It raises an error if the outputs are impossible.
    with progress_bar():
        check_claims(config)
        # Some scenes' lengths are known only from their runs, and the planner checks boards.
        if config.scenes or config.spec.boards:
            gather_film_facts(config)
    for remark in _list_remarks(config):
        print_message(f"{source.label}: {remark}")
    print_path(f"{source.label}: ok")


def _load_config(argument: str, assignments: list[str]) -> Config:
    """Load one source, and print any notes and warnings about it."""
    enable_log_messages()
    [source] = read_sources([argument])
    config = loader.load_without_name_checks(source, parse_overrides(assignments))
    for remark in _list_remarks(config):
        print_message(remark)
    return config


def _list_remarks(config: Config) -> list[str]:
    """Return the notes and warnings about a config, as lines to print."""
    return [*list_notes(config), *(f"warning: {warning}" for warning in list_warnings(config))]


def _parse_generation(text: str, option: str) -> int:
    """Parse a number such as `600`, `1e9` or `2^30`. An error names the `option` it came from."""
    with error_location(option):
        return int(validate_as(values.Generation, text))
