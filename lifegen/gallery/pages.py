"""A gallery's three pages: `index.html`, `README.md` and `gallery.json`."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from lifegen.base.errors import InputError
from lifegen.base.files import Inputs, write_whole
from lifegen.base.version import __version__
from lifegen.batch.sources import Source, url_safe
from lifegen.gallery import markup
from lifegen.pipeline.fingerprint import as_stamped, file_holds, stamp_of, without_version

FORMAT_VERSION = 1
_SIGNATURES = {
    "index.html": '<meta name="generator" content="lifegen',
    "README.md": "<!-- Written by lifegen gallery",
    "gallery.json": '"generator": "lifegen',
}
NAMES = tuple(_SIGNATURES)
_KINDS = {
    "oscillator": "Oscillators",
    "spaceship": "Spaceships",
    "gun": "Guns",
    "puffer": "Puffers",
    "rake": "Rakes",
    "breeder": "Breeders",
    "settles": "Settling",
    "dies": "Dying out",
    "unknown": "Unclassified",
    "still life": "Still lifes",
    "empty": "Empty",
}
_REPEATING = ("oscillator", "spaceship", "gun", "puffer", "rake")
_MOST_PICTURES_IN_README = 120  # GitHub loads them all at once.


@dataclass(frozen=True)
class Entry:
    source: Source
    status: str
    error: str | None
    record: dict[str, Any] | None
    files: dict[str, str]  # by suffix, relative to the gallery

    def item(self) -> dict[str, Any]:
        """As in `gallery.json`."""
        config = self.source.config
        return {
            "source": self.source.label,
            "name": config.name if config else self.source.stem,
            "status": self.status,
            "files": list(self.files.values()),
            "error": self.error,
            "tags": self.source.tags,
            **(self.record["facts"] if self.record else {}),
        }

    def card(self) -> dict[str, Any]:
        """As the templates want it."""
        assert self.record
        card = self.record | self.item()
        card.update(id=url_safe(self.source.stem), files=self.files)
        (x0, x1), (y0, y1) = card["bounds"] or ((0, -1), (0, -1))
        card["tags"] = [tag for tag in card["tags"] if tag != card["kind"]]
        card["repeats"] = card["kind"] in _REPEATING
        card["credit"] = card["author"] and _credit(card["author"])
        return card | {"columns": x1 - x0 + 1, "rows": y1 - y0 + 1}


def _credit(author: str) -> str:
    inventor = author.removesuffix(" (rule)")
    return f"Found by {author}" if inventor == author else f"Rule by {inventor}"


def check_ownership(folder: Path, inputs: Inputs) -> None:
    """Refuse to write over a page that someone else made."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; a gallery needs a folder")
    inputs.protect(folder / name for name in _SIGNATURES)
    for name, signature in _SIGNATURES.items():
        path = folder / name
        if path.is_file() and path.stat().st_size and not file_holds(path, signature):
            raise InputError(
                f"{path} was not written by lifegen; move it, or choose another folder"
            )


def texts_of(folder: Path, entries: Sequence[Entry], title: str) -> dict[Path, str]:
    cards = [entry.card() for entry in entries if entry.record]
    cards.sort(key=lambda card: list(_KINDS).index(card["kind"]))
    counts = Counter(card["kind"] for card in cards)
    context = {
        "title": title,
        "stamp": _stamp(entries, title),
        "cards": cards,
        "kinds": [(kind, _KINDS[kind], count) for kind, count in counts.items()],
        "tags": sorted({tag for card in cards for tag in card["tags"]}),
        "failures": [entry.item() for entry in entries if entry.error],
        "has_pictures": len(cards) <= _MOST_PICTURES_IN_README,
        "version": __version__,
    }
    templates = _templates()
    written = {
        name: templates.get_template(f"{name}.jinja").render(context)
        for name in ("index.html", "README.md")
    }
    head = {"generator": f"lifegen {__version__}", "format_version": FORMAT_VERSION}
    items = [entry.item() for entry in entries]
    written["gallery.json"] = json.dumps(head | {"items": items}, indent=1) + "\n"
    return {folder / name: text for name, text in written.items()}


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(plain=markup.plain, linked=markup.linked)
    templates.filters["thousands"] = "{:,}".format
    return templates


def stale_among(folder: Path, entries: Sequence[Entry], title: str) -> list[Path]:
    """Another version writes other pages from the same entries, and that fails no check."""
    stamp = _stamp(entries, title)
    if as_stamped(folder / "index.html", stamp) != stamp:
        return [folder / name for name in NAMES if not file_holds(folder / name, _SIGNATURES[name])]
    texts = texts_of(folder, entries, title)
    return [path for path, text in texts.items() if not _is_current(path, text)]


def _stamp(entries: Sequence[Entry], title: str) -> str:
    stamps = [without_version(entry.record["stamp"]) if entry.record else None for entry in entries]
    sources = [(e.source.label, e.source.stem, e.source.tags) for e in entries]
    return stamp_of(title, sources, stamps)


def _is_current(path: Path, text: str) -> bool:
    """Whether an item was rendered or found unchanged does not make a page stale."""

    def settled(page: bytes) -> bytes:
        page = page.replace(b"\r\n", b"\n")  # Git may have changed the line ends.
        return page.replace(b'"status": "rendered"', b'"status": "unchanged"')

    with suppress(OSError):
        return settled(path.read_bytes()) == settled(text.encode(errors="replace"))
    return False


def write(path: Path, text: str) -> None:
    """A page that would not change keeps its modification time."""
    data = text.encode(errors="replace")
    if not (path.is_file() and path.read_bytes() == data):
        write_whole(path, data)
