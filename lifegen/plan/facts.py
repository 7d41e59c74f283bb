"""What `info` says about a film."""

from itertools import pairwise
from typing import Any

from lifegen.config.schema.model import Config
from lifegen.plan.plan import Scene
from lifegen.plan.planner import plan_for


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
