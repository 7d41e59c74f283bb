"""Gathers the facts about a config's colony, boards or film, as data for JSON or as a sentence."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from lifegen.analysis.identity import describe_identity, describe_speed, identify
from lifegen.analysis.measures import measure_colony
from lifegen.analysis.objects import LifeObject
from lifegen.base.errors import InputError
from lifegen.config.export import without_false_credits
from lifegen.config.model import Config
from lifegen.life.colony import Colony
from lifegen.life.simulation import Simulation
from lifegen.pipeline.fingerprint import make_fingerprint
from lifegen.pipeline.planning import plan_config
from lifegen.plan.model import Scene
from lifegen.plan.sources.boards import BoardSource
from lifegen.plan.sources.life import LifeSource
from lifegen.rules.names import name_rule


def choose_colony(config: Config) -> Colony:
    """Return a config's colony, with a finder and comments only if they are true of it."""
    earlier_scenes = config.spec.scenes[: config.scene or 0]
    first_panels = [scene.panels[0] for scene in earlier_scenes if scene.panels]
    builders = [config.spec.builder, *(panel.builder for panel in first_panels if panel.builder)]
    return without_false_credits(builders[-1])


def choose_simulation(config: Config) -> tuple[str, Simulation]:
    """Return the name and simulation of the scene that `scene` picks, or of the config's colony.

    A scene that carries on has the simulation of the scenes before it, with all that they added.
    """
    if choose_boards(config):
        raise InputError(f"{config.name} has boards, which lifegen can draw but cannot run")
    if not (config.scenes and config.scene):
        return config.name, Simulation.of(choose_colony(config), config.engine, config.memory)
    scene = plan_config(config).scenes[-1]
    if not scene.panels:
        return scene.heading, Simulation.of(Colony(), config.engine, config.memory)
    panel = scene.panels[0]
    assert isinstance(panel.source, LifeSource)
    return panel.name, panel.source.simulation


def choose_boards(config: Config) -> BoardSource | None:
    """Return the boards that stand for a config, or None if a colony does.

    They are those of the scene that `scene` picks, or else those of the config's first panel.
    """
    if not config.spec.boards:
        return None
    if config.scenes and config.scene:
        sources = [panel.source for panel in plan_config(config).scenes[-1].panels]
        return sources[0] if sources and isinstance(sources[0], BoardSource) else None
    panel = config.spec.panels[0]
    if not panel.boards or config.parts:
        return None
    return BoardSource(panel.boards, panel.rule).with_style(panel.style)


def gather_board_facts(name: str, source: BoardSource, at: int | None = None) -> dict[str, Any]:
    """Return the same facts as for a colony where they apply, and then those of the whole run."""
    generation = at or 0
    if generation >= source.length:
        raise InputError(f"there is no board {generation:,}; the last is {source.length - 1:,}")
    (snapshot,) = source.visit([generation])
    box = snapshot.box
    rows, columns = source.boards.survey.shape
    value_range = source.state_info.value_range
    return {
        "name": name,
        "author": None,
        "rule": source.rule_name or None,
        "generation": generation,
        "population": snapshot.population,
        "bounds": [[box.x0, box.x1], [box.y0, box.y1]] if box else None,
        "boards": source.length,
        "rows": rows,
        "columns": columns,
        "states": None if value_range else source.state_info.total,
        "limits": list(value_range) if value_range else None,
    }


def gather_colony_facts(name: str, simulation: Simulation, at: int | None = None) -> dict[str, Any]:
    """Return the name, rule, population and bounds of a simulation at generation `at`.

    Without `at`, describe the start of the latest era, which is the stretch since the cells or
    the rule were last changed. Then also identify what kind of pattern it is.
    """
    generation = simulation.latest.first_generation if at is None else at
    colony = simulation.era_at(generation).colony
    universe = simulation.universe_at(generation)
    box = universe.box
    facts = {
        "name": name,
        "author": colony.author,
        "rule": str(colony.rule),
        "generation": generation,
        "population": universe.population,
        "bounds": [[box.x0, box.x1], [box.y0, box.y1]] if box else None,
    }
    if at is not None:
        return facts
    identity = identify(colony)
    return facts | {
        "kind": identity.kind,
        "period": identity.period,
        "displacement": list(identity.displacement) if identity.displacement else None,
        "speed": describe_speed(identity),
        "settles_at": identity.settles_at,
        **measure_colony(colony),
    }


def gather_object_facts(found: LifeObject) -> dict[str, Any]:
    """Return all of an object's fields but its colony."""
    names = "name", "apgcode", "kind", "period", "displacement", "bounds"
    return {name: getattr(found, name) for name in names}


def gather_film_facts(config: Config) -> dict[str, Any]:
    """Return a film's duration and those of its scenes. Times are in seconds, with any `hold`."""
    plan = plan_config(config, replace(config.spec, selected_scene=None))
    cuts = [*map(plan.time_of_scene, range(len(plan.scenes))), plan.duration]
    scenes = []
    for scene, (begins, ends) in zip(plan.scenes, pairwise(cuts), strict=True):
        timing = {"name": scene.name, "begins": float(begins), "duration": float(ends - begins)}
        scenes.append(timing | _gather_generation_facts(scene))
    return {"duration": float(plan.duration), "scenes": scenes}


def _gather_generation_facts(scene: Scene) -> dict[str, int | None]:
    if not scene.panels:
        return {"start": None, "generations": None}
    timeline = scene.panels[0].timeline
    return {"start": timeline.start, "generations": timeline.generations}


def count_patterns(config: Config) -> int:
    """Count the different colonies in a config's panels and scenes. Each rule counts apart."""
    builders = [config.spec.builder, *(panel.builder for panel in config.spec.panels)]
    return len({make_fingerprint(builder) for builder in builders if builder})


def is_altered(config: Config) -> bool:
    """Return whether cells are added or removed, or the rule is changed, as a colony runs."""
    rule = config.spec.builder.rule
    return any(
        panel.added_parts
        or panel.removed_boxes
        or (not panel.builder and panel.rule not in (None, rule))
        for panel in config.spec.panels
    )


def write_alt_text(config: Config) -> str:
    """Return a sentence that describes a config's picture to someone who cannot see it."""
    if runs := config.spec.boards:
        rows, columns = runs[0].survey.shape
        return f"{config.name}: a simulation on a board of {columns:,} by {rows:,} cells"
    patterns = count_patterns(config)
    if patterns > 1:
        return f"{config.name}: a {'film' if config.scenes else 'figure'} of {patterns} patterns"
    population = config.colony.population
    cells = "1 cell" if population == 1 else f"{population:,} cells"
    rule = name_rule(str(config.rule))
    world = "Conway's Game of Life" if config.rule == "B3/S23" else f"the rule {rule}"
    if is_altered(config):
        return f"{config.name}: a pattern that is altered as it runs, from {cells}, in {world}"
    return f"{config.name}: {describe_identity(identify(config.colony))}, from {cells}, in {world}"
