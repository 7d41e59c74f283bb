"""Renders a block of YAML from a page of docs into a cache, and writes the HTML that shows it."""

import html
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import NamedTuple

from lifegen.base.errors import InputError, LifegenError, Place
from lifegen.base.formats import FORMATS
from lifegen.base.writing import write_atomically
from lifegen.batch.sources import make_url_safe
from lifegen.config.load import loader
from lifegen.config.load.sources import Snippet, parse_snippet
from lifegen.config.model import Config
from lifegen.config.schema import values
from lifegen.config.schema.output import Target
from lifegen.config.tree import LocatedDict, LocatedText, nest_value
from lifegen.pipeline.fingerprint import (
    find_current_files,
    make_fingerprint,
    make_output_fingerprint,
)
from lifegen.pipeline.result import Playback, choose_page_format

SITE_FOLDER = "_lifegen"  # where the pictures go in the built site
DEFAULT_SIZE = 480  # pixels
_VIDEO_FORMATS = ("mp4", "webm")  # those that a page can play

# These selectors match a page that follows the system's dark mode, and one that the reader has made
# light or dark. The system's mode counts only on the first kind, so the reader's own choice wins.
_FOLLOWS_SYSTEM = "[data-theme=auto], :root:has(meta[name=color-scheme][content*=dark])"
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
@media (prefers-reduced-motion: reduce) {
  .lifegen video[autoplay] { display: none; }
  .lifegen video[autoplay] + .lifegen-still { display: inline; }
}
@media print {
  .lifegen video { display: none; }
  .lifegen .lifegen-still { display: inline; }
}
""").substitute(following=_FOLLOWS_SYSTEM, light=_LIGHT, dark=_DARK)


class Placement(NamedTuple):
    """Says how a page wants its picture sized, styled and linked."""

    width: str = ""  # as in CSS
    classes: tuple[str, ...] = ()
    link: str = ""


@dataclass(frozen=True)
class Variant:
    """Holds the cached files of a block in one theme.

    The still stands in for the picture in print, and for readers who prefer reduced motion.
    """

    picture: Path
    still: Path
    playback: Playback  # if the picture is a video


class _CacheEntry(NamedTuple):
    """Holds one variant, with the texts that were saved when it was rendered."""

    variant: Variant
    alt: str
    warnings: list[str]


@dataclass(frozen=True)
class Illustration:
    """Holds all that a page needs to show one rendered block."""

    variants: list[Variant]  # one, or light then dark
    alt: str
    inputs: list[Path]  # the files that it was made from
    warnings: list[str]

    @property
    def files(self) -> list[Path]:
        """The cached files that the site needs, each listed once."""
        paths = []
        for variant in self.variants:
            paths += [variant.picture, variant.still]
        return list(dict.fromkeys(paths))

    def to_html(self, url_of: Callable[[Path], str], placement: Placement) -> str:
        """Return HTML that holds every variant. `STYLESHEET` shows the one that suits the page."""
        names = ["lifegen-only"]
        if len(self.variants) == 2:
            names = ["lifegen-light", "lifegen-dark"]
            # The PyData theme dims any picture on a dark page that lacks this class.
            placement = placement._replace(classes=(*placement.classes, "dark-light"))
        markup = "".join(
            f'<span class="{name}">{self._variant_to_html(variant, url_of, placement)}</span>'
            for name, variant in zip(names, self.variants, strict=True)
        )
        if placement.link:
            markup = f'<a href="{html.escape(placement.link)}">{markup}</a>'
        return f'<div class="lifegen">{markup}</div>'

    def _variant_to_html(
        self, variant: Variant, url_of: Callable[[Path], str], placement: Placement
    ) -> str:
        """Return a `<video>` or a `<picture>`, with the still as its alternative."""
        picture, still = url_of(variant.picture), url_of(variant.still)
        alt = " ".join(self.alt.split())
        classes = " ".join(placement.classes)
        style = f"width: {placement.width}" if placement.width else ""
        common = {"style": style, "class": classes}
        if variant.picture.suffix[1:] in _VIDEO_FORMATS:
            video = _format_attributes(
                common | {"src": picture, "poster": still, "aria-label": alt}
            )
            image = common | {"class": f"lifegen-still {classes}".strip(), "src": still, "alt": alt}
            return f"{variant.playback.format_video(video)}<img {_format_attributes(image)}>"
        still_source = _format_attributes(
            {"media": "(prefers-reduced-motion: reduce), print", "srcset": still}
        )
        image = common | {"src": picture, "alt": alt}
        return f"<picture><source {still_source}><img {_format_attributes(image)}></picture>"


def _format_attributes(values: dict[str, str]) -> str:
    """Return HTML attributes, leaving out empty ones. An empty `alt` has a meaning, so it stays."""
    given = (name for name in values if values[name] or name == "alt")
    return " ".join(f'{name}="{html.escape(values[name])}"' for name in given)


def render_block(block: Snippet, cache: Path, **given: str | None) -> Illustration:
    """Render a block of YAML, unless the cache has it.

    Beside a config's keys, the block may have `source`, `alt` and `dark`. Those three may also be
    `given` as keywords, which win. An error says where in the page the block is.
    """
    try:
        return _render_block(block, cache, given)
    except LifegenError as error:
        where = "" if str(error).startswith(block.file) else f"{block.file}:{block.first_line}: "
        raise InputError(f"{where}{error}") from None


def _render_block(block: Snippet, cache: Path, given: dict[str, str | None]) -> Illustration:
    tree = parse_snippet(block)
    for key, value in given.items():
        if value is not None:
            tree.put(key, LocatedText(value).at(Place(block.file, block.first_line), block.folder))
    overrides = tree.without("source", "alt", "dark")
    source = tree.get("source") or LocatedDict(overrides.place)
    dark = LocatedDict()
    if tree.get("dark") is not None:
        dark = nest_value(["output", "dark"], tree["dark"])
    config = loader.load_without_name_checks(source, [overrides, dark])
    entries = [_render_cached(config, cache, is_dark=False)]
    if config.output.dark:
        entries.append(_render_cached(config, cache, is_dark=True))
    alt = entries[0].alt if tree.get("alt") is None else values.parse_text(tree["alt"])
    warnings = [warning for entry in entries for warning in entry.warnings]
    variants = [entry.variant for entry in entries]
    return Illustration(variants, alt, config.origin.inputs, list(dict.fromkeys(warnings)))


def _render_cached(config: Config, cache: Path, is_dark: bool) -> _CacheEntry:
    """Render a config's picture and its still, unless the cache has both.

    The alt text, the warnings and the playback are cached too, in a JSON file beside them.
    """
    config = config.with_default_size(DEFAULT_SIZE)
    formats = config.output.format or ()
    usual = choose_page_format(config)
    videos = [name for name in formats if name in _VIDEO_FORMATS and usual.is_video]
    format = usual.suffix if usual.suffix in formats else [*videos, *formats, usual.suffix][0]
    picture = _make_cache_target(config, cache, format, is_dark)
    if format == "png":
        still = picture
    else:
        still = _make_cache_target(
            config, cache, "png", is_dark, is_poster=not picture.format.is_still
        )
    notes_name = _shorten_fingerprint(make_fingerprint(picture.path.name, config.name))
    notes_path = cache / f"{notes_name}.json"
    with suppress(OSError, ValueError, KeyError):
        if find_current_files(config, picture) and find_current_files(config, still):
            notes = json.loads(notes_path.read_bytes())
            variant = Variant(picture.path, still.path, Playback(*notes["playback"]))
            return _CacheEntry(variant, notes["alt"], notes["warnings"])
    # Imported here, so that a build that finds everything in the cache never loads matplotlib.
    from lifegen.pipeline.facts import write_alt_text
    from lifegen.pipeline.steps import produce_outputs

    result = produce_outputs(config, list(dict.fromkeys([picture, still]))).result
    alt = write_alt_text(config)
    notes = {"alt": alt, "warnings": result.warnings, "playback": result._playback}
    write_atomically(notes_path, json.dumps(notes).encode())
    return _CacheEntry(Variant(picture.path, still.path, result._playback), alt, result.warnings)


def _make_cache_target(
    config: Config, cache: Path, format: str, is_dark: bool, is_poster: bool = False
) -> Target:
    """Return the file in the cache to render a config to.

    Its name has its fingerprint, so that no browser shows an old picture from its own cache.
    """
    if not FORMATS[format].is_for_browsers or (format == "mp4" and not config.spec.is_opaque):
        raise InputError(f"a page cannot show this as {format}; use gif, webp, apng or webm")
    target = Target(Path(), FORMATS[format], is_poster, is_dark=is_dark)
    fingerprint = make_output_fingerprint(config, target)
    name = f"{make_url_safe(config.origin.stem)}-{_shorten_fingerprint(fingerprint)}.{format}"
    return target._replace(path=cache / name)


def _shorten_fingerprint(fingerprint: str) -> str:
    """Return the end of a fingerprint, which depends on both the config and lifegen's version."""
    return fingerprint[-16:]
