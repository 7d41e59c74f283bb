"""Users' text, made safe for the gallery's templates."""

import re

from markupsafe import Markup

from lifegen.base.errors import printable

_MARKDOWN = re.compile(r"""[\\`*_{}\[\]<>#!|&~$@"]|:(?=//)|(?<=www)\.""")
# Brackets belong to an address only in pairs, and a sentence's punctuation never ends one.
_LINK = re.compile(
    r"""(?i)((?<![\w/.@:])(?:https?://|www\.)\w(?:[^\s<>"()\[\]]|\([^\s<>"()]*\))*(?<![.,;:!?']))"""
)
_ANCHOR = Markup('<a href="{}" target="_blank" rel="noopener noreferrer nofollow">{}</a>')


def plain(text: object) -> str:
    """Text that stays text in Markdown, in a table cell and in an HTML attribute."""
    return _MARKDOWN.sub(lambda found: f"&#{ord(found[0])};", printable(str(text))).strip()


def linked(text: str) -> Markup:
    """HTML in which web addresses, and no others, are links."""
    pieces = enumerate(_LINK.split(text))
    return Markup().join(_anchor(piece) if number % 2 else piece for number, piece in pieces)


def _anchor(address: str) -> Markup:
    whole = f"https://{address}" if address.lower().startswith("www.") else address
    return _ANCHOR.format(whole, address)
