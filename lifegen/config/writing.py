"""Configs that lifegen writes: a starter for a new user, and a copy that stands alone."""

from typing import Any

from lifegen.config.schema.model import Config, origin_of
from lifegen.config.themes import built_in_name
from lifegen.config.yaml import text as yaml_text
from lifegen.config.yaml.tree import Keys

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


def starter(colony: Any) -> str:
    return _STARTER.format(colony=yaml_text.dump({"colony": colony}))


def standalone(config: Config, colony: str) -> str:
    """A config as typed, with `colony` in place of its own and no other file needed."""
    tree = origin_of(config).tree
    whole: dict[str, Any] = {"name": config.name, "colony": colony}
    whole |= tree.without("name", "colony", "rule", "output")
    style = tree.get("style")
    if isinstance(style, Keys) and not built_in_name(style.get("theme") or "light"):
        whole["style"] = origin_of(config).themed_style.without("theme")
    output = tree.get("output")
    whole["output"] = {**(output.without("path") if isinstance(output, Keys) else {})}
    whole["output"]["format"] = "gif"
    return yaml_text.dump(whole)
