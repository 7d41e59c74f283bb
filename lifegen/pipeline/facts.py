"""Gathers what `lifegen info` reports about a colony or a film. A gallery shows the same facts."""

from itertools import pairwise
from typing import Any

from lifegen.analysis.identity import identify
from lifegen.analysis.words import describe_speed
from lifegen.census.objects import LifeObject
from lifegen.config.schema.model import Config
from lifegen.life.colony import Colony
from lifegen.life.simulation import Simulation
from lifegen.pipeline.planning import plan_config
from lifegen.plan.model import Scene
from lifegen.plan.sources.life import LifeSource


def choose_simulation(config: Config) -> tuple[str, Simulation]:
    """Return the name and simulation of the scene that `scene` picks, or of the config's colony.

    A scene that carries on has the simulation of the scenes before it, with all that they added.
    """
    if not (config.scenes and config.scene):
        return config.name, Simulation.of(config.colony, config.engine, config.memory)
    scene = plan_config(config).scenes[-1]
    if not scene.panels:
        return scene.heading, Simulation.of(Colony(), config.engine, config.memory)
    panel = scene.panels[0]
    assert isinstance(panel.source, LifeSource)
    return panel.name, panel.source.simulation


def gather_colony_facts(name: str, simulation: Simulation, at: int | None = None) -> dict[str, Any]:
    """Return the name, rule, population and bounds of a simulation at generation `at`.

    Without `at`, describe the start of the latest segment, which is the stretch since the cells or
    the rule were last changed. Then also identify what kind of pattern it is.
    """
    generation = simulation.latest.first_generation if at is None else at
    colony = simulation.segment_at(generation).colony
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
    }


def gather_object_facts(found: LifeObject) -> dict[str, Any]:
    """Return all of an object's fields but its colony."""
    names = "name", "apgcode", "kind", "period", "displacement", "bounds"
    return {name: getattr(found, name) for name in names}


def gather_film_facts(config: Config) -> dict[str, Any]:
    """Return a film's duration and those of its scenes. Times are in seconds, with any `hold`."""
    plan = plan_config(config.model_copy(update={"scene": None}))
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
