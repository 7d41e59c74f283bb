"""Makes a gallery's three pages: `index.html`, `README.md` and `gallery.json`.

The first two come from the Jinja files in `templates/`. A site is published, so the pages show no
folder above a source, and none of the text of a file that failed.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from lifegen.base.errors import make_printable
from lifegen.base.ledger import digest_of
from lifegen.base.version import __version__
from lifegen.batch.runs import Report
from lifegen.batch.sources import Source, make_url_safe
from lifegen.gallery import cards
from lifegen.gallery.site import MEDIA_FOLDER, PERIOD_MAP_ENDING, Record
from lifegen.pipeline.fingerprint import make_fingerprint, strip_version

FORMAT_VERSION = 1  # of `gallery.json`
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
    cards.ALTERED: "Altered as they run",
    cards.SEVERAL_PATTERNS: "Several patterns",
    cards.BOARDS: "Boards from other programs",
}
_MOST_PICTURES_IN_README = 120  # GitHub loads them all at once.
_MARKDOWN_SYNTAX = re.compile(r"""[\\`*_{}\[\]<>#!|&~$@"]|:(?=//)|(?<=www)\.""")
# Brackets belong to an address only in pairs, and a sentence's punctuation never ends one.
_WEB_ADDRESS = re.compile(
    r"""(?i)((?<![\w/.@:])(?:https?://|www\.)\w(?:[^\s<>"()\[\]]|\([^\s<>"()]*\))*(?<![.,;:!?']))"""
)
_ANCHOR = Markup('<a href="{}" target="_blank" rel="noopener noreferrer nofollow">{}</a>')


@dataclass(frozen=True)
class Entry:
    """Holds one source's item. If it failed, the record and files are those of an earlier build."""

    source: Source
    report: Report
    record: Record  # empty if there is none
    files: Sequence[str]  # their names in the media folder

    @property
    def has_failed(self) -> bool:
        return self.report.status == "failed"

    @property
    def public_error(self) -> str:
        """Why it failed. The whole message may quote the file, so only the terminal gets that."""
        if failure := self.source.failure or self.report.outcome.failure:
            return failure.cause
        return "it could not be rendered" if self.source.loaded else "it could not be read"

    @property
    def paths(self) -> list[str]:
        """Its files but for any period map, relative to the gallery."""
        return [f"{MEDIA_FOLDER}/{name}" for name in self.files if PERIOD_MAP_ENDING not in name]

    @property
    def period_map(self) -> str | None:
        names = (name for name in self.files if PERIOD_MAP_ENDING in name)
        return next((f"{MEDIA_FOLDER}/{name}" for name in names), None)

    def to_json(self) -> dict[str, Any]:
        """Return this item as `gallery.json` lists it."""
        item = {
            "source": self.source.request.public_name,
            "name": self.source.stem,
            "status": self.report.status,
            "files": self.paths,
            "error": None,
            "tags": self.source.tags,
        }
        if not self.has_failed:
            return {**item, **self.record["facts"], "period_map": self.period_map}
        folder_tags = replace(self.source, loaded=None).tags  # Its own are part of its text.
        item |= {"files": [], "error": self.public_error, "tags": folder_tags}
        return item | {"kept_files": self.paths} if self.files else item

    def to_card(self) -> dict[str, Any]:
        """Return what the templates show of this item."""
        tags = list(dict.fromkeys([*self.record["tags"], *self.to_json()["tags"]]))
        card = cards.build_card(self.record, self.paths, tags)
        card["period_map"] = self.period_map
        return card | {"id": make_url_safe(self.source.stem), "is_kept": self.has_failed}


def render_pages(entries: Sequence[Entry], title: str) -> dict[str, bytes]:
    """Return the contents of each page, by its name."""
    shown = [entry.to_card() for entry in entries if entry.record]
    shown.sort(key=lambda card: list(_HEADING_OF_KIND).index(card["kind"]))
    counts = Counter(card["kind"] for card in shown)
    context = {
        "title": title,
        "stamp": make_stamp(entries, title),
        "cards": shown,
        "kinds": [(kind, _HEADING_OF_KIND[kind], count) for kind, count in counts.items()],
        "tags": sorted({tag for card in shown for tag in card["tags"]}),
        "failures": [entry.to_json() for entry in entries if entry.has_failed],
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
    return {name: text.encode(errors="replace") for name, text in written.items()}


def _load_templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["escape_markdown"] = _escape_markdown
    templates.filters["link_addresses"] = _link_addresses
    templates.filters["thousands"] = "{:,}".format
    return templates


def make_stamp(entries: Sequence[Entry], title: str) -> str:
    """Return the fingerprint of the title and the items, which goes into `index.html`."""
    items = [
        [
            entry.source.request.public_name,
            entry.source.stem,
            entry.source.tags,
            entry.has_failed,
            strip_version(entry.record.get("stamp", "")),
        ]
        for entry in entries
    ]
    return make_fingerprint(title, items)


def differs_only_in_status(index: bytes, other: bytes) -> bool:
    """Return whether two `gallery.json` are equal, taking "rendered" and "unchanged" as one."""
    statuses = b'"status": "rendered"', b'"status": "unchanged"'
    return digest_of(index.replace(*statuses)) == digest_of(other.replace(*statuses))


def _escape_markdown(text: object) -> str:
    """Escape text so that it stays text in Markdown, in a table cell and in an HTML attribute."""
    return _MARKDOWN_SYNTAX.sub(
        lambda found: f"&#{ord(found[0])};", make_printable(str(text))
    ).strip()


def _link_addresses(text: str) -> Markup:
    """Return the text as escaped HTML, in which web addresses, and no other kind, are links."""
    pieces = enumerate(_WEB_ADDRESS.split(text))  # The odd-numbered pieces are the addresses.
    return Markup().join(_make_link(piece) if number % 2 else piece for number, piece in pieces)


def _make_link(address: str) -> Markup:
    whole = f"https://{address}" if address.lower().startswith("www.") else address
    return _ANCHOR.format(whole, address)
