"""Defines the Jinja filters that make users' text safe in a gallery's README and HTML."""

import re

from markupsafe import Markup

from lifegen.base.errors import make_printable

_MARKDOWN_SYNTAX = re.compile(r"""[\\`*_{}\[\]<>#!|&~$@"]|:(?=//)|(?<=www)\.""")
# Brackets belong to an address only in pairs, and a sentence's punctuation never ends one.
_WEB_ADDRESS = re.compile(
    r"""(?i)((?<![\w/.@:])(?:https?://|www\.)\w(?:[^\s<>"()\[\]]|\([^\s<>"()]*\))*(?<![.,;:!?']))"""
)
_ANCHOR = Markup('<a href="{}" target="_blank" rel="noopener noreferrer nofollow">{}</a>')


def escape_markdown(text: object) -> str:
    """Escape text so that it stays text in Markdown, in a table cell and in an HTML attribute."""
    return _MARKDOWN_SYNTAX.sub(
        lambda found: f"&#{ord(found[0])};", make_printable(str(text))
    ).strip()


def link_addresses(text: str) -> Markup:
    """Return the text as escaped HTML, in which web addresses, and no other kind, are links."""
    pieces = enumerate(_WEB_ADDRESS.split(text))  # The odd-numbered pieces are the addresses.
    return Markup().join(_make_link(piece) if number % 2 else piece for number, piece in pieces)


def _make_link(address: str) -> Markup:
    whole = f"https://{address}" if address.lower().startswith("www.") else address
    return _ANCHOR.format(whole, address)
