"""Writes configs as YAML text.

`make_starter_config` gives a commented example. `make_standalone_config` gives a copy of a loaded
config with its patterns and theme written into it, so that a gallery's visitor can render it.
"""

import textwrap
from collections.abc import Iterable
from typing import Any

from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.assets.fonts import is_font_path
from lifegen.config.load.panels import list_panel_trees, make_builder
from lifegen.config.load.sources import TreeReader
from lifegen.config.model import Config
from lifegen.config.schema.pace import USUAL_FPS, Pace
from lifegen.config.schema.parts import Part, Soup
from lifegen.config.schema.settings import Scene, Settings
from lifegen.config.spec import SceneSpec
from lifegen.config.themes import DEFAULT_THEME, find_built_in_name
from lifegen.config.tree import LocatedDict
from lifegen.config.yaml_text import dump_yaml
from lifegen.life.colony import Colony, body_of, colony_of, metadata_of
from lifegen.life.quadtree import Quadtree
from lifegen.patterns import macrocell, rle
from lifegen.patterns.conversion import restore_markings

_CLIP_STARTER = """\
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


_FILM_STARTER = """\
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


def make_starter_config(colony: Any, is_film: bool) -> str:
    """Return the text of a commented config that shows this colony, for a new user to edit."""
    colony_yaml = dump_yaml({"colony": colony})
    if is_film:
        return _FILM_STARTER.format(colony=textwrap.indent(colony_yaml, 4 * " ").rstrip())
    return _CLIP_STARTER.format(colony=colony_yaml)


def make_standalone_config(config: Config, colony: str) -> str:
    """Return a config as YAML that holds its patterns and theme, and is otherwise as typed.

    `colony` takes the place of a clip's `colony` key. It is the colony's text, or for a large one,
    the name of the pattern file that the gallery offers with it. The config must have no boards,
    which are too large to be written out.
    """
    exported: dict[str, Any] = {"name": config.name}
    if config.scenes:
        exported |= _export_film(config)
    else:
        exported |= _export_clip(config, colony)
    exported["output"] = _export_output(config)
    return dump_yaml(exported)


def _export_film(config: Config) -> dict[str, Any]:
    # Each scene's tree holds all that it inherits from the top level, but its pace and series.
    top_tree = config.origin.tree.only("description", "tags", "scene", "poster", *Pace._fields)
    if config.series:
        top_tree["series"] = _export_series(config)
    scenes = zip(config.scenes, config.spec.scenes, strict=True)
    return {**top_tree, "scenes": [_export_film_scene(*scene, config) for scene in scenes]}


def _export_film_scene(keys: Scene, scene: SceneSpec, config: Config) -> dict[str, Any]:
    """Return a scene without its recording and its subtitle file, but of the same length."""
    exported = _export_scene(keys, scene.place_of.tree, with_colony=True)
    if not isinstance(keys.says, str):
        exported.pop("says", None)
    if exported.pop("voice", None):
        pace = scene.timing.own_pace(config.output.fps or USUAL_FPS)
        if pace.duration and not keys.duration:
            exported["duration"] = float(pace.duration)
        if keys.step and not pace.step:
            del exported["step"]
            exported["speed"] = str(pace.speed)
    return exported


def _export_clip(config: Config, colony: str) -> dict[str, Any]:
    tree = config.origin.tree.without("name", "colony", "output")
    if not config.panels:
        tree = tree.without("rule")  # The colony's text has it.
    exported: dict[str, Any] = {"colony": colony} if config.parts else {}
    return exported | _export_scene(config, tree, with_colony=_must_keep_apart(config.parts))


def _must_keep_apart(parts: Iterable[Part]) -> bool:
    """Return whether any part has a colour or a label, which one text for them all would lose."""
    return any(part.color or part.label for part in parts)


def _export_output(config: Config) -> dict[str, Any]:
    """Return the `output` section, changed to write one GIF with no sound to the default path."""
    exported: dict[str, Any] = {}
    if "size" in config.output.model_fields_set:  # It may have been set without being typed.
        exported["size"] = config.output.size
    typed = config.origin.tree.get("output")
    if isinstance(typed, LocatedDict):
        exported |= typed.without("path", "audio", "subtitles", "dark")
    if not config.output.has_budget_for("gif"):
        exported.pop("max_size", None)
    exported["format"] = "gif"
    return exported


def _export_scene(keys: Settings, tree: LocatedDict, with_colony: bool) -> dict[str, Any]:
    """Return the keys in a scene's tree, and those of its panels."""
    exported = _export_keys(keys, tree, with_colony)
    if keys.panels:
        own_trees = list_panel_trees(TreeReader(), tree, tree)
        exported["panels"] = [
            _export_keys(panel, own_tree, with_colony="colony" in own_tree)
            for panel, own_tree in zip(keys.panels, own_trees, strict=True)
        ]
    return exported


def _export_keys(keys: Settings, tree: LocatedDict, with_colony: bool) -> dict[str, Any]:
    """Return a tree's keys as typed, but rewrite those that may name a file.

    `keys` holds the same keys after validation, and so has the contents of those files.
    """
    exported = dict(tree)
    if isinstance(tree.get("style"), LocatedDict):
        exported["style"] = _export_style(tree)
    if keys.rule and "rule" in tree:  # A rule file is found by its name, beside the config.
        exported["rule"] = str(keys.rule)
    if keys.series and "series" in tree:
        exported["series"] = _export_series(keys)
    if keys.parts and with_colony:
        exported |= _export_colony(make_builder(keys, tree, label=""))
    if isinstance(keys, Scene) and keys.add and "add" in tree:
        exported["add"] = [_export_part(part) for part in keys.add]
    return exported


def _export_series(keys: Settings) -> dict[str, list[float] | None]:
    return {
        each.name: list(map(each.number_at, range(len(each.numbers)))) if each.digest else None
        for each in keys.series
    }


def _export_style(tree: LocatedDict) -> LocatedDict:
    """Return a tree's `style`, with a theme file's keys written out and any font file dropped."""
    style: LocatedDict = tree["style"]
    if not find_built_in_name(style.get("theme") or DEFAULT_THEME):
        style = TreeReader().apply_theme(tree)["style"].without("theme")
    if is_font_path(style.get("font") or ""):
        style = style.without("font")
    return style


def _export_colony(builder: ColonyBuilder) -> dict[str, Any]:
    """Return a colony as one text, or as a list of parts if they must be kept apart."""
    if not _must_keep_apart(builder.parts):
        return {"colony": format_colony(without_false_credits(builder))}
    return {"colony": [_export_part(part) for part in builder.parts], "rule": str(builder.rule)}


def without_false_credits(builder: ColonyBuilder) -> Colony:
    """Return a colony, without its finder and its comments if they are about something else.

    So they are for a crop of a pattern, and for a pattern under another rule than it gives itself,
    as one from the catalogue or from an RLE file does.
    """
    colony = builder.colony
    if len(builder.parts) != 1:
        return colony
    part = builder.parts[0]
    gives_rule = part.name or (part.file and ".rle" in part.file.name.lower())
    is_same_rule = isinstance(part.pattern, Soup) or part.pattern.rule == builder.rule
    if (is_same_rule or not gives_rule) and not part.crop:
        return colony
    metadata = metadata_of(colony)._replace(author=None, comments=())
    return colony_of(body_of(colony), builder.rule, metadata)


def _export_part(part: Part) -> dict[str, Any]:
    pattern = part.pattern
    exported: dict[str, Any] = {}
    if isinstance(pattern, Soup):
        exported["soup"] = dict(pattern) | {"density": str(pattern.density)}
    else:
        exported["text"] = format_colony(pattern.colony)
    if part.crop:
        exported["crop"] = [part.crop[:2], part.crop[2:]]
    for name in ("advance", "flip", "rotate", "at", "color", "label"):
        if value := getattr(part, name):
            exported[name] = value
    return exported


def format_colony(colony: Colony) -> str:
    """Return a colony as RLE, or in Golly's macrocell format if it is held as a quadtree."""
    if isinstance(body_of(colony), Quadtree):
        return macrocell.write(colony)
    return rle.write(restore_markings(colony))
