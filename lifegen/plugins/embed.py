"""A render inside a page of documentation: all that Sphinx and MkDocs have in common."""

import html
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from lifegen.base.errors import InputError, LifegenError, Place
from lifegen.base.files import write_whole
from lifegen.base.formats import FORMATS
from lifegen.batch.sources import url_safe
from lifegen.config.load import loader
from lifegen.config.load.sources import Snippet, tree_in
from lifegen.config.loaded import dark_twin, is_opaque, origin_of, with_default_size
from lifegen.config.schema import values
from lifegen.config.schema.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.yaml.tree import LocatedDict, LocatedText, nest_value
from lifegen.pipeline.fingerprint import current_files, stamp_for, stamp_of
from lifegen.pipeline.result import PLAYBACK

FOLDER = "_lifegen"  # of the built site
DEFAULT_SIZE = 480

# The system's dark mode counts only on a page that follows it. The reader's own choice wins.
_FOLLOWING = "[data-theme=auto], :root:has(meta[name=color-scheme][content*=dark])"
_LIGHT = "[data-theme=light], [data-bs-theme=light], [data-md-color-scheme=default]"
_DARK = "[data-theme=dark], [data-bs-theme=dark], [data-md-color-scheme=slate]"
STYLESHEET = Template("""\
.lifegen img, .lifegen video { max-width: 100%; height: auto; }
.lifegen .lifegen-dark, .lifegen .lifegen-still { display: none; }
@media (prefers-color-scheme: dark) {
  :where($following) .lifegen .lifegen-light { display: none; }
  :where($following) .lifegen .lifegen-dark { display: inline; }
}
:is($light) .lifegen .lifegen-light, :is($dark) .lifegen .lifegen-dark { display: inline; }
:is($light) .lifegen .lifegen-dark, :is($dark) .lifegen .lifegen-light { display: none; }
@media (prefers-reduced-motion: reduce), print {
  .lifegen video { display: none; }
  .lifegen .lifegen-still { display: inline; }
}
""").substitute(following=_FOLLOWING, light=_LIGHT, dark=_DARK)


class Placing(NamedTuple):
    """How a page wants its picture."""

    width: str = ""  # as in CSS
    classes: tuple[str, ...] = ()
    link: str = ""


@dataclass(frozen=True)
class Variant:
    """An animation and the still that stands in for it, both in the cache."""

    picture: Path
    still: Path


@dataclass(frozen=True)
class Illustration:
    variants: list[Variant]  # one, or light then dark
    alt: str
    inputs: list[Path]
    warnings: list[str] = field(default_factory=list)

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys(path for v in self.variants for path in (v.picture, v.still)))

    def html(self, url_of: Callable[[Path], str], placing: Placing) -> str:
        names = ["lifegen-only"]
        if len(self.variants) == 2:
            names = ["lifegen-light", "lifegen-dark"]
            # The PyData theme dims any picture on a dark page that lacks this class.
            placing = placing._replace(classes=(*placing.classes, "dark-light"))
        markup = "".join(
            f'<span class="{name}">{self._element(variant, url_of, placing)}</span>'
            for name, variant in zip(names, self.variants, strict=True)
        )
        if placing.link:
            markup = f'<a href="{html.escape(placing.link)}">{markup}</a>'
        return f'<div class="lifegen">{markup}</div>'

    def _element(self, variant: Variant, url_of: Callable[[Path], str], placing: Placing) -> str:
        picture, still = url_of(variant.picture), url_of(variant.still)
        alt = " ".join(self.alt.split())
        classes = " ".join(placing.classes)
        common = {"style": placing.width and f"width: {placing.width}", "class": classes}
        if variant.picture.suffix in (".mp4", ".webm"):
            video = _attributes(common | {"src": picture, "poster": still, "aria-label": alt})
            image = common | {"class": f"lifegen-still {classes}".strip(), "src": still, "alt": alt}
            return f"<video {video} {PLAYBACK}></video><img {_attributes(image)}>"
        calm = _attributes({"media": "(prefers-reduced-motion: reduce), print", "srcset": still})
        image = common | {"src": picture, "alt": alt}
        return f"<picture><source {calm}><img {_attributes(image)}></picture>"


def _attributes(values: dict[str, str]) -> str:
    given = (name for name in values if values[name] or name == "alt")
    return " ".join(f'{name}="{html.escape(values[name])}"' for name in given)


def illustrate(block: Snippet, cache: Path, **given: str | None) -> Illustration:
    """Render a block of YAML, unless the cache has it.

    Beside a config's keys the block may have `source`, `alt` and `dark`, or `given` may.
    """
    try:
        return _illustrate(block, cache, given)
    except LifegenError as error:
        where = "" if str(error).startswith(block.file) else f"{block.file}:{block.first_line}: "
        raise InputError(f"{where}{error}") from None


def _illustrate(block: Snippet, cache: Path, given: dict[str, str | None]) -> Illustration:
    tree = tree_in(block)
    for key, value in given.items():
        if value is not None:
            tree.put(key, LocatedText(value).at(Place(block.file, block.first_line), block.folder))
    overrides = tree.without("source", "alt", "dark")
    source = tree.get("source") or LocatedDict(overrides.place)
    dark = (
        LocatedDict() if tree.get("dark") is None else nest_value(["output", "dark"], tree["dark"])
    )
    config = loader.load_without_name_checks(source, [overrides, dark])
    configs = [config, dark_twin(config)] if config.output.dark else [config]
    rendered = [_cached(config, cache) for config in configs]
    alt = values.text(tree["alt"]) if tree.get("alt") is not None else rendered[0][1]["alt"]
    inputs = [path for config in configs for path in origin_of(config).inputs]
    warnings = list(dict.fromkeys(w for _, notes in rendered for w in notes["warnings"]))
    return Illustration([variant for variant, _ in rendered], alt, inputs, warnings)


def _cached(config: Config, cache: Path) -> tuple[Variant, dict[str, Any]]:
    config = with_default_size(config, DEFAULT_SIZE)
    formats = config.output.format
    format = formats[0] if formats and "gif" not in formats else "gif"
    picture = _target(config, cache, format)
    still = (
        picture if format == "png" else _target(config, cache, "png", not picture.format.is_still)
    )
    notes_path = cache / f"{_short(stamp_of(picture.path.name, config.name))}.json"
    with suppress(OSError, ValueError):
        if current_files(config, picture) and current_files(config, still):
            return Variant(picture.path, still.path), json.loads(notes_path.read_bytes())
    from lifegen.batch.summary import alt_text
    from lifegen.pipeline.steps import produce

    result = produce(config, list(dict.fromkeys([picture, still]))).result
    notes = {"alt": alt_text(config), "warnings": result.warnings}
    write_whole(notes_path, json.dumps(notes).encode())
    return Variant(picture.path, still.path), notes


def _target(config: Config, cache: Path, format: str, is_poster: bool = False) -> Target:
    """Named by its fingerprint, so that no browser shows an old picture from its own cache."""
    if format == "pdf" or (format == "mp4" and not is_opaque(config)):
        raise InputError(f"a page cannot show this as {format}; use gif, webp, apng or webm")
    stamp = stamp_for(config, Target(Path(), FORMATS[format], is_poster))
    name = f"{url_safe(origin_of(config).stem)}-{_short(stamp)}.{format}"
    return Target(cache / name, FORMATS[format], is_poster)


def _short(stamp: str) -> str:
    return stamp[-16:]  # of both the config and lifegen's version
