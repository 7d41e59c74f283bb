"""Makes the config of a film that explains a source's colony, as a mapping or as commented YAML."""

import os
import re
import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from lifegen.base.errors import InputError, error_location
from lifegen.base.files import expand_path, make_relative
from lifegen.config.assets.patterns import form_of
from lifegen.config.export import format_colony, without_false_credits
from lifegen.config.load import loader
from lifegen.config.load.sources import OpenedSource
from lifegen.config.model import Config
from lifegen.config.tree import LocatedDict, as_tree, merge_trees
from lifegen.config.yaml_text import dump_yaml
from lifegen.explainer.script import write_scenes
from lifegen.life.colony import Colony

_HEADING = """\
# A film that explains one pattern. It is an ordinary config, so change whatever you like.
# `lifegen preview` shows it as you edit. To narrate it, record each `says` as that scene's `voice`.
"""
_PATTERN_KEYS = ("colony", "rule")  # These change what is explained, and not only how it looks.
_LONGEST_TITLE = 60  # characters
_LONGEST_CREDIT = 60
_WIKI_PAGE = re.compile(r"conwaylife\.com/wiki/(?:index\.php\?title=)?(\S+)")
_UNDRAWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\s]+")


class Explanation(NamedTuple):
    """Holds a film's keys, a comment for each scene, and the config that the pattern came from."""

    keys: LocatedDict
    comments: list[str]
    config: Config

    def as_source(self) -> OpenedSource:
        """Return the film for the loader. Its outputs are named after the pattern."""
        return OpenedSource(self.keys, self.config.origin.source, self.config.origin.stem)

    def format_yaml(self, folder: Path) -> str:
        """Return the film as the text of a config that is to be saved in a folder."""
        top = self.keys.without("scenes")
        if "colony" in top:
            top.update(_refer_to_colony(self.config, folder))
        blocks = [_HEADING + dump_yaml(top, is_compact=True), "scenes:"]
        for comment, scene in zip_longest(self.comments, self.keys["scenes"]):
            text = (f"# {comment}\n" if comment else "") + dump_yaml([scene], is_compact=True)
            blocks.append(textwrap.indent(text, "  ") if scene else "")
        return "\n".join(blocks)


def explain_source(source: Any, overrides: Sequence[LocatedDict]) -> Explanation:
    """Return the film about a source."""
    config = loader.load_without_name_checks(source, [o.only(*_PATTERN_KEYS) for o in overrides])
    colony = without_false_credits(config.spec.builder)
    with error_location(config.origin.source):
        if not colony:
            cause = "boards, which lifegen cannot run" if config.spec.boards else "no live cells"
            raise InputError(f"there is no pattern to explain, as this has {cause}")
    title = _make_drawable(_choose_title(config.name, colony), _LONGEST_TITLE) or "A pattern"
    # A caption would take a word in braces for a field.
    author = _make_drawable(re.sub(r"[{}]", "", colony.author or ""), _LONGEST_CREDIT).rstrip(".")
    author = "" if author.casefold() == "unknown" else author
    scenes = write_scenes(colony, title, f"Credit: {author}." if author else "")
    keys: dict[str, Any] = {"name": title}
    if author:
        keys["description"] = f"Credit: {author}."
    if "colony" not in scenes[0].keys:
        keys |= _refer_to_colony(config, Path())
    keys["style"] = {"theme": "cinema"}
    # Text should not cover the cells that it speaks of, but beside a graph they would be tiny.
    if not any(scene.keys["style"].get("graph") for scene in scenes):
        keys["style"]["overlay"] = False
    keys["output"] = {"format": "mp4", "size": "720p", "fps": 30}
    film = as_tree(keys | {"scenes": [scene.keys for scene in scenes]})
    for override in overrides:
        film = merge_trees(film, override.without(*_PATTERN_KEYS))
    return Explanation(film, [scene.comment for scene in scenes], config)


def _choose_title(name: str, colony: Colony) -> str:
    """Return a pattern's name. If that is only a file's, its LifeWiki page has a better one."""
    stem = re.sub(r"\.(rle|cells)$", "", name)
    page = _WIKI_PAGE.search("\n".join(colony.comments))
    if page and re.sub(r"[\W_]", "", unquote(page[1])).casefold() == stem:
        return unquote(page[1]).replace("_", " ")
    return stem.replace("_synth", " synthesis")


def _make_drawable(text: str, longest: int) -> str:
    """Return text from a pattern file as one short line."""
    line = _UNDRAWABLE.sub(" ", text).strip()
    return line if len(line) <= longest else f"{line[: longest - 1].rstrip()}…"


def _refer_to_colony(config: Config, folder: Path) -> dict[str, Any]:
    """Return the keys that give a colony: its name or its file if it has one, or else its text."""
    tree = config.origin.tree
    typed = None if config.origin.is_file else tree.get("colony")
    form = form_of(typed) if isinstance(typed, str) else None
    keys: dict[str, Any] = {}
    if form == "name":
        keys["colony"] = str(typed)
    elif form == "file" or isinstance(typed, os.PathLike):
        keys["colony"] = {"file": make_relative(expand_path(tree["colony"]), folder).as_posix()}
    else:
        keys["colony"] = format_colony(without_false_credits(config.spec.builder))
    rule_file = config.rule.file.path if config.rule.file else None
    if rule_file and rule_file in config.origin.inputs:
        grid = str(config.rule).partition(":")[2]
        keys["rule"] = f"{make_relative(rule_file, folder).as_posix()}:{grid}".rstrip(":")
    elif tree.has_value("rule"):
        keys["rule"] = str(config.rule)
    return keys
