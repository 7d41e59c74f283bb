"""Configs that lifegen writes: a starter for a new user, and a copy that stands alone."""

import textwrap
from typing import Any

from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.assets.font_files import names_file
from lifegen.config.load.panels import make_builder
from lifegen.config.load.sources import TreeReader
from lifegen.config.loaded import LoadedScene, origin_of, scenes_of
from lifegen.config.schema.model import Config
from lifegen.config.schema.pace import Pace
from lifegen.config.schema.parts import Part, Soup
from lifegen.config.schema.settings import Scene
from lifegen.config.themes import built_in_name
from lifegen.config.yaml import text as yaml_text
from lifegen.config.yaml.tree import LocatedDict
from lifegen.life.colony import Colony, body_of
from lifegen.life.quadtree import Quadtree
from lifegen.patterns import macrocell, rle
from lifegen.patterns.saved import with_markings

_STARTER = """\
# A lifegen config. Render it with `lifegen render`; `lifegen schema` describes every key.

# A name from `lifegen patterns`, a pattern file, pasted RLE, or cells such as [[0, 0], [1, 0]].
{colony}
generations: auto        # or a number; auto finds a loop, or runs until the colony settles
plot_range: auto         # or all, follow, or [[x0, x1], [y0, y1]]

style:
  theme: light           # `lifegen themes` lists the others
  # color_by: age
  # trail: 8
  # caption: "Generation {{generation}}, {{population}} cells"

output:
  format: [gif, mp4]     # written to output/, under this file's name
  size: 720              # the longer side, or [width, height]
  # max_size: 500KB
"""


_FILM = """\
# A lifegen film. `lifegen render --watch` renders it again whenever you save, `--scene 2` renders
# one scene, and `lifegen info` lists them all with their times.

style:
  theme: dark            # Each scene is laid over the keys up here.

output:
  format: mp4            # written to output/, under this file's name
  size: 720p             # or 1080p, or 1080x1920 for a phone
  fps: 30
  # audio: music.mp3

scenes:
  - card: Conway's Game of Life
    subtitle: Four rules and no player

  - name: Slow motion    # a chapter
{colony}
    generations: 8       # Any two of generations, speed and duration give the third.
    speed: 2             # generations a second
    fade: 0.5            # seconds of cross-fade from the picture before
    style: {{tween: 0.5, caption: "Generation {{generation}}"}}

  - name: Faster         # With no colony, a scene carries on from the one before.
    duration: 6
    speed: [2, 60]       # a ramp
    plot_range: all      # The camera eases to it.
    style: {{caption: "Generation {{generation}}"}}

  - duration: 1.5
    speed: 0             # a pause
    style: {{caption: "{{population}} cells"}}

  - card: The end
    fade: 0.5
"""


def write_starter(colony: Any, is_film: bool = False) -> str:
    line = yaml_text.dump({"colony": colony})
    if is_film:
        return _FILM.format(colony=textwrap.indent(line, 4 * " ").rstrip())
    return _STARTER.format(colony=line)


def write_standalone(config: Config, colony: str) -> str:
    """A config as typed, with `colony` in place of its own and no other file needed."""
    origin = origin_of(config)
    whole: dict[str, Any] = {"name": config.name}
    if config.scenes:  # Each scene gets all that it would take from here, but for the pace.
        whole |= origin.tree.only("description", "tags", "scene", "poster", *Pace._fields)
        whole["scenes"] = [_standalone_scene(scene, scene.tree) for scene in scenes_of(config)]
    else:
        (scene,) = scenes_of(config)
        whole |= {"colony": colony} if config.parts else {}
        typed = origin.tree.without("name", "colony", "output")
        typed = typed if config.panels else typed.without("rule")  # The colony's text has it.
        whole |= _standalone_scene(scene, typed, needs_colony=any(p.color for p in config.parts))
    output = origin.tree.get("output")
    kept = output.without("path", "audio", "dark") if isinstance(output, LocatedDict) else {}
    size = {"size": config.output.size} if "size" in config.output.model_fields_set else {}
    whole["output"] = {**size, **kept, "format": "gif"}
    return yaml_text.dump(whole)


def _standalone_scene(
    scene: LoadedScene, tree: LocatedDict, needs_colony: bool = True
) -> dict[str, Any]:
    whole = _standalone_keys(scene.keys, tree, needs_colony)
    if scene.listed_panels:
        whole["panels"] = [
            _standalone_keys(panel.keys, panel.own_tree, needs_colony="colony" in panel.own_tree)
            for panel in scene.listed_panels
        ]
    return whole


def _standalone_keys(scene: Scene, tree: LocatedDict, needs_colony: bool) -> dict[str, Any]:
    whole = {**tree, **_without_files(tree)}
    if scene.rule and "rule" in tree:  # A rule file is found by its name, beside the config.
        whole["rule"] = str(scene.rule)
    if scene.parts and needs_colony:
        whole |= _standalone_colony(make_builder(scene, tree, ""))
    if scene.add and "add" in tree:
        whole["add"] = list(map(_standalone_part, scene.add))
    return whole


def _standalone_colony(builder: ColonyBuilder) -> dict[str, Any]:
    if not any(builder.colours):
        return {"colony": _as_text(builder.colony)}
    return {"colony": list(map(_standalone_part, builder.parts)), "rule": str(builder.rule)}


def _standalone_part(part: Part) -> dict[str, Any]:
    placing = {name: getattr(part, name) for name in ("advance", "flip", "rotate", "at", "color")}
    placing = {name: value for name, value in placing.items() if value}
    pattern = part.pattern
    if isinstance(pattern, Soup):
        return {"soup": dict(pattern) | {"density": str(pattern.density)}, **placing}
    return {"text": _as_text(pattern.colony), **placing}


def _as_text(colony: Colony) -> str:
    is_tree = isinstance(body_of(colony), Quadtree)
    return macrocell.write(colony) if is_tree else rle.write(with_markings(colony))


def _without_files(tree: LocatedDict) -> dict[str, Any]:
    """The style, with a theme file's keys spelled out and the usual font in place of a file."""
    style = tree.get("style")
    if not isinstance(style, LocatedDict):
        return {}
    if not built_in_name(style.get("theme") or "light"):
        style = TreeReader().with_theme(tree)["style"].without("theme")
    return {"style": style.without("font") if names_file(style.get("font") or "") else style}
