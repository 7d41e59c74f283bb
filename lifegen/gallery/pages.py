"""Writes and checks a gallery's three pages: `index.html`, `README.md` and `gallery.json`.

`Gallery.publish` calls this with an `Entry` for each source. The first two pages come from the
Jinja files in `templates/`.
"""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from lifegen.base.errors import InputError
from lifegen.base.version import __version__
from lifegen.base.writing import InputFiles, write_atomically
from lifegen.batch.sources import Source
from lifegen.batch.stems import make_url_safe
from lifegen.gallery import cards, markup, records
from lifegen.pipeline.fingerprint import make_fingerprint, strip_version
from lifegen.pipeline.marks import adopt_version_from_file, file_contains

FORMAT_VERSION = 1  # of `gallery.json`
# The text in each page which shows that lifegen wrote it:
_SIGNATURES = {
    "index.html": '<meta name="generator" content="lifegen',
    "README.md": "<!-- Written by lifegen gallery",
    "gallery.json": '"generator": "lifegen',
}
FILE_NAMES = tuple(_SIGNATURES)
_HEADING_OF_KIND = {  # in the order in which the pages list them
    "oscillator": "Oscillators",
    "spaceship": "Spaceships",
    "gun": "Guns",
    "puffer": "Puffers",
    "rake": "Rakes",
    "breeder": "Breeders",
    "spacefiller": "Spacefillers",
    "settles": "Settling",
    "dies": "Dying out",
    "unknown": "Unclassified",
    "still life": "Still lifes",
    "empty": "Empty",
    cards.SEVERAL_PATTERNS: "Several patterns",
    cards.BOARDS: "Boards from other programs",
}
_MOST_PICTURES_IN_README = 120  # GitHub loads them all at once.


@dataclass(frozen=True)
class Entry:
    """Holds one source's item. If it failed, the record and files are those of an earlier build."""

    source: Source
    status: str
    error: str | None
    record: dict[str, Any] | None
    files: dict[str, str]  # by suffix, relative to the gallery

    @property
    def has_failed(self) -> bool:
        return self.status == "failed"

    def to_json(self) -> dict[str, Any]:
        """Return this item as `gallery.json` lists it."""
        config = self.source.config
        item = {
            "source": self.source.label,
            "name": config.name if config else self.source.stem,
            "status": self.status,
            "files": list(self.files.values()),
            "error": self.error,
            "tags": self.source.tags,
        }
        if not self.record:
            return item
        if self.has_failed:
            return item | {"files": [], "kept_files": item["files"]}
        return {**item, **self.record["facts"]}

    def to_card(self) -> dict[str, Any]:
        """Return what the templates show of this item."""
        assert self.record
        tags = list(dict.fromkeys([*self.record.get("tags", ()), *self.source.tags]))
        card = cards.build_card(self.record, self.files, tags)
        return card | {"id": make_url_safe(self.source.stem), "is_kept": self.has_failed}


def check_ownership(folder: Path, inputs: InputFiles) -> None:
    """Refuse to write over a page that someone else made."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; a gallery needs a folder")
    inputs.refuse_to_overwrite(folder / name for name in _SIGNATURES)
    for name, signature in _SIGNATURES.items():
        path = folder / name
        if path.is_file() and path.stat().st_size and not file_contains(path, signature):
            raise InputError(
                f"{path} was not written by lifegen; move it, or choose another folder"
            )


def render_pages(folder: Path, entries: Sequence[Entry], title: str) -> dict[Path, str]:
    """Return the text of each page, by its path."""
    shown = [entry.to_card() for entry in entries if entry.record]
    shown.sort(key=lambda card: list(_HEADING_OF_KIND).index(card["kind"]))
    counts = Counter(card["kind"] for card in shown)
    context = {
        "title": title,
        "stamp": _fingerprint_of_pages(entries, title),
        "cards": shown,
        "kinds": [(kind, _HEADING_OF_KIND[kind], count) for kind, count in counts.items()],
        "tags": sorted({tag for card in shown for tag in card["tags"]}),
        "failures": [entry.to_json() for entry in entries if entry.error],
        "has_pictures": len(shown) <= _MOST_PICTURES_IN_README,
        "version": __version__,
    }
    templates = _load_templates()
    written = {
        name: templates.get_template(f"{name}.jinja").render(context)
        for name in ("index.html", "README.md")
    }
    head = {"generator": f"lifegen {__version__}", "format_version": FORMAT_VERSION}
    items = [entry.to_json() for entry in entries]
    written["gallery.json"] = json.dumps(head | {"items": items}, indent=1) + "\n"
    return {folder / name: text for name, text in written.items()}


def _load_templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["escape_markdown"] = markup.escape_markdown
    templates.filters["link_addresses"] = markup.link_addresses
    templates.filters["thousands"] = "{:,}".format
    return templates


def find_stale(folder: Path, entries: Sequence[Entry], title: str) -> list[Path]:
    """Return the pages that `--check` should report.

    Another version of lifegen writes other pages from the same entries, and that fails no check.
    Such pages need only be there.
    """
    fingerprint = _fingerprint_of_pages(entries, title)
    page = folder / "index.html"
    has_outdated_records = any(records.is_outdated(entry.record or {}) for entry in entries)
    is_by_another_version = adopt_version_from_file(page, fingerprint) != fingerprint
    if is_by_another_version or (has_outdated_records and file_contains(page, fingerprint)):
        return [
            folder / name
            for name in FILE_NAMES
            if not file_contains(folder / name, _SIGNATURES[name])
        ]
    texts = render_pages(folder, entries, title)
    return [path for path, text in texts.items() if not _is_current(path, text)]


def _fingerprint_of_pages(entries: Sequence[Entry], title: str) -> str:
    """Return the fingerprint of the title and the items, which goes into `index.html`."""
    fingerprints = [
        strip_version(entry.record["stamp"]) if entry.record else None for entry in entries
    ]
    sources = [(entry.source.label, entry.source.stem, entry.source.tags) for entry in entries]
    return make_fingerprint(title, sources, fingerprints)


def _is_current(path: Path, text: str) -> bool:
    """Return whether a page has this text, taking an item's "rendered" and "unchanged" as equal."""

    def normalise(page: bytes) -> bytes:
        page = page.replace(b"\r\n", b"\n")  # Git may have changed the line ends.
        return page.replace(b'"status": "rendered"', b'"status": "unchanged"')

    with suppress(OSError):
        return normalise(path.read_bytes()) == normalise(text.encode(errors="replace"))
    return False


def write_if_changed(path: Path, text: str) -> None:
    """Write a page, unless it already has this text. It then keeps its modification time."""
    data = text.encode(errors="replace")
    if not (path.is_file() and path.read_bytes() == data):
        write_atomically(path, data)
