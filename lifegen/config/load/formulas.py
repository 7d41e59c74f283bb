"""Lists the formulas in a config's scenes, each with the place where it was typed.

`loader.py` has them checked, so that a mistake is reported before anything is drawn.
"""

from collections.abc import Iterator, Sequence

from lifegen.config.assets.formulas import FORMULA, Formula
from lifegen.config.loaded import LoadedPanel, LoadedScene
from lifegen.config.schema.settings import Scene
from lifegen.config.schema.style import fill_caption
from lifegen.config.yaml.tree import locate

_KeyPath = list[str | int]


def list_formulas(scenes: Sequence[LoadedScene]) -> Iterator[Formula]:
    """Yield the formulas in all the text of scenes and panels that have `style.math`."""
    for scene in scenes:
        levels: list[LoadedScene | LoadedPanel] = [scene, *scene.listed_panels]
        for level in levels:
            if level.keys.style.math:
                for path, text in _list_texts(level.keys):
                    key = ".".join(step for step in path if isinstance(step, str))
                    place = locate(level.tree, path)
                    yield from (Formula(found, key, place) for found in FORMULA.findall(text or ""))


def _list_texts(keys: Scene) -> Iterator[tuple[_KeyPath, str | None]]:
    """Yield each text that may be drawn, with the path of its key."""
    yield ["card"], keys.card
    yield ["subtitle"], keys.subtitle
    for index, title in enumerate(keys.style.titles):
        yield ["style", "title", index], title.text
    for index, caption in enumerate(keys.style.captions):
        filled = fill_caption(caption.text, generation=1, population=1, name="a", rule="B3/S23")
        yield ["style", "caption", index], filled
    for index, label in enumerate(keys.style.labels):
        yield ["style", "labels", index, "text"], label.text
    for name, parts in [("colony", keys.parts), ("add", keys.add)]:
        for index, part in enumerate(parts):
            yield [name, index, "label"], part.label
