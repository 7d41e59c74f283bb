"""What `info` and `evolve` need to know about a film."""

from itertools import pairwise
from typing import Any

from lifegen.analysis.survey import Run
from lifegen.config.schema.model import Config
from lifegen.life.colony import Colony
from lifegen.plan.plan import Scene
from lifegen.plan.planner import plan_for


def chosen_run(config: Config) -> tuple[str, Run]:
    """Return the name and the run of the scene that `scene` picks, or else of the config's colony.

    A scene that carries on has the run of the scenes before it, with all that they added.
    """
    if not (config.scenes and config.scene):
        return config.name, Run(config.colony, config.engine, config.memory)
    scene = plan_for(config).scenes[-1]
    if not scene.panels:
        return scene.heading, Run(Colony(), config.engine, config.memory)
    return scene.panels[0].name, scene.panels[0].run


def film_facts(config: Config) -> dict[str, Any]:
    """Times are in seconds, with any `hold`."""
    plan = plan_for(config.model_copy(update={"scene": None}))
    duration = plan.frames / plan.fps + sum(plan.hold)
    cuts = [*map(plan.begins, range(len(plan.scenes))), duration]
    scenes = [
        {"name": scene.name, "begins": float(begins), "duration": float(ends - begins)}
        | _generations_in(scene)
        for scene, (begins, ends) in zip(plan.scenes, pairwise(cuts), strict=True)
    ]
    return {"duration": float(duration), "scenes": scenes}


def _generations_in(scene: Scene) -> dict[str, int | None]:
    if not scene.panels:
        return {"start": None, "generations": None}
    panel = scene.panels[0]
    return {
        "start": panel.run.origin + panel.timeline.start,
        "generations": panel.timeline.generations,
    }
