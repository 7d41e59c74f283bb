"""A render inside a page of documentation: all that Sphinx and MkDocs have in common."""

import html
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lifegen.base.errors import InputError, LifegenError, Place
from lifegen.base.files import write_whole
from lifegen.batch.sources import url_safe
from lifegen.config import loading
from lifegen.config.schema import values
from lifegen.config.schema.model import Config, dark_twin, is_opaque, origin_of, with_default_size
from lifegen.config.schema.output import STILLS, Target
from lifegen.config.trees import Snippet, tree_in
from lifegen.config.yaml.tree import Keys, Text, nested
from lifegen.pipeline.fingerprint import MARK, current_files, stamp_for, stamp_of
from lifegen.pipeline.result import PLAYBACK

FOLDER = "_lifegen"  # of the built site
DEFAULT_SIZE = 480

# A reader's own choice in the common themes wins over the system's.
_LIGHT = "[data-theme=light], [data-bs-theme=light], [data-md-color-scheme=default]"
_DARK = "[data-theme=dark], [data-bs-theme=dark], [data-md-color-scheme=slate]"
STYLESHEET = """\
.lifegen img, .lifegen video { max-width: 100%; height: auto; }
.lifegen .lifegen-dark, .lifegen .lifegen-still { display: none; }
@media (prefers-color-scheme: dark) {
  .lifegen .lifegen-light { display: none; }
  .lifegen .lifegen-dark { display: inline; }
}
:is({light}) .lifegen .lifegen-light, :is({dark}) .lifegen .lifegen-dark { display: inline; }
:is({light}) .lifegen .lifegen-dark, :is({dark}) .lifegen .lifegen-light { display: none; }
@media (prefers-reduced-motion: reduce), print {
  .lifegen video { display: none; }
  .lifegen .lifegen-still { display: inline; }
}
""".replace("{light}", _LIGHT).replace("{dark}", _DARK)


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

    def html(self, url_of: Callable[[Path], str]) -> str:
        classes = ["lifegen-light", "lifegen-dark"] if len(self.variants) == 2 else ["lifegen-only"]
        spans = (
            f'<span class="{name}">{self._element(variant, url_of)}</span>'
            for name, variant in zip(classes, self.variants, strict=True)
        )
        return f'<div class="lifegen">{"".join(spans)}</div>'

    def _element(self, variant: Variant, url_of: Callable[[Path], str]) -> str:
        picture, still = (html.escape(url_of(path)) for path in (variant.picture, variant.still))
        alt = html.escape(" ".join(self.alt.split()))
        if variant.picture.suffix in (".mp4", ".webm"):
            video = (
                f'<video src="{picture}" poster="{still}" aria-label="{alt}" {PLAYBACK}></video>'
            )
            return f'{video}<img class="lifegen-still" src="{still}" alt="{alt}">'
        calm = f'<source media="(prefers-reduced-motion: reduce), print" srcset="{still}">'
        return f'<picture>{calm}<img src="{picture}" alt="{alt}"></picture>'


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
            tree.put(key, Text(value).at(Place(block.file, block.first_line), block.folder))
    overrides = tree.without("source", "alt", "dark")
    source = tree.get("source") or Keys(overrides.place)
    dark = Keys() if tree.get("dark") is None else nested(["output", "dark"], tree["dark"])
    config = loading.skim(source, [overrides, dark])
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
    still = picture if format == "png" else _target(config, cache, "png", format not in STILLS)
    notes_path = cache / f"{_short(stamp_of(picture.path.name, config.name))}.json"
    with suppress(OSError, ValueError):
        if current_files(config, picture) and current_files(config, still):
            return Variant(picture.path, still.path), json.loads(notes_path.read_bytes())
    from lifegen.batch.summary import alt_text
    from lifegen.pipeline.steps import produce

    result = produce(config, list(dict.fromkeys([picture, still])))
    notes = {"alt": alt_text(config), "warnings": result.warnings}
    write_whole(notes_path, json.dumps(notes).encode())
    return Variant(picture.path, still.path), notes


def _target(config: Config, cache: Path, format: str, is_poster: bool = False) -> Target:
    """Named by its fingerprint, so that no browser shows an old picture from its own cache."""
    if format == "pdf" or (format == "mp4" and not is_opaque(config)):
        raise InputError(f"a page cannot show this as {format}; use gif, webp, apng or webm")
    stamp = stamp_for(config, Target(Path(), format, is_poster))
    name = f"{url_safe(origin_of(config).stem)}-{_short(stamp)}.{format}"
    return Target(cache / name, format, is_poster)


def _short(stamp: str) -> str:
    return stamp.removeprefix(MARK)[:16]
