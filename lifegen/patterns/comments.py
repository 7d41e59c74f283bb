"""The comment lines that every format has in some form."""

import re
from collections.abc import Iterable, Iterator

from lifegen.base.errors import InputError, printable
from lifegen.base.files import error_at
from lifegen.life.colony import PatternMetadata
from lifegen.rules.rule import Rule, RuleContext

PREAMBLE = re.compile(r"(?:[ \t]*+(?:[#!][^\n]*+)?(?:\n|\Z))*+")
_LABELLED = re.compile(r"(name|author)\s*:\s*(.+)", re.IGNORECASE)
_SCRIPT_START = re.compile(
    r"\[\[(?=\s++(?!true|false)(?:[a-z\"#]|\Z)|(?-i:[A-Z]{4}))", re.IGNORECASE
)
_LONGEST_LINE = 4000  # Golly reads the rest of a much longer comment as cells.


def content_start(text: str, start: int = 0) -> int:
    """Where the first line that is neither blank nor a comment starts."""
    match = PREAMBLE.match(text, start)
    return match.end() if match else start


def check_for_failed_formulas(text: str) -> None:
    """A spreadsheet's `#DIV/0!` at the start of a row would pass for a comment."""
    if failed := re.search(r"(?m)^#(?:N/A|[A-Z/0]{3,7}[!?])(?=[,;\t]| +-?\d)", text):
        raise error_at(text, failed.start(), f"expected a number, not {failed[0]}")


def has_script(text: str) -> bool:
    """Whether a LifeViewer script stands in a comment, or after the final `!`."""
    found = _SCRIPT_START.search(text)
    return bool(found and re.search(r"[#!]", text[max(0, found.start() - 4000) : found.start()]))


def without_scripts(comments: str) -> str:
    return re.sub(rf"(?si){_SCRIPT_START.pattern}.*?(?:\]\]|\Z)", "", comments)


def tagged_lines(text: str) -> Iterator[re.Match[str]]:
    """Lines such as `#N Glider`, with the groups `tag` and `rest`."""
    return re.finditer(r"(?m)^[ \t]*+#(?P<tag>CXRLE|[A-Za-z]?)[ \t]*+(?P<rest>[^\n]*)", text)


def metadata_by_tag(text: str) -> PatternMetadata:
    labels = {"C": "", "D": "", "N": "Name: ", "O": "Author: "}
    notes = (note for note in tagged_lines(text) if note["tag"] in labels and note["rest"])
    return metadata_in(labels[note["tag"]] + note["rest"] for note in notes)


def metadata_in(comments: Iterable[str], name: str = "", author: str = "") -> PatternMetadata:
    """Pick the name and the author out of comments such as `Name: Glider`."""
    found = {"name": name.strip(), "author": author.strip()}
    rest = []
    for comment in map(str.strip, comments):
        match = _LABELLED.fullmatch(comment)
        if match and not found[match[1].lower()]:
            found[match[1].lower()] = match[2]
        elif comment:
            rest.append(comment)
    name = re.sub(r"(?i)(?<=\S)\.(rle|cells|lif|life|mc)$", "", found["name"])
    return PatternMetadata(name or None, found["author"] or None, tuple(rest))


def comment_lines(metadata: PatternMetadata, prefix: str, name: str = "", author: str = "") -> str:
    """Credits as comments. `name` and `author` are the format's own tags, if it has them."""
    lines = [
        (name or f"{prefix}Name: ", metadata.name),
        (author or f"{prefix}Author: ", metadata.author),
        *((prefix, comment) for comment in metadata.comments),
    ]
    return "".join(f"{tag}{printable(text[:_LONGEST_LINE])}\n" for tag, text in lines if text)


def rule_at(text: str, offset: int, spelling: str, rules: RuleContext) -> Rule:
    """The rule that a file names at this offset."""
    try:
        return rules.parse(spelling.strip())
    except InputError as error:
        if error.problems[0].place.file:  # The mistake is in a rule file.
            raise
        raise error_at(text, offset, str(error)) from None
