"""Reads and writes the comment lines of pattern files.

    #N Glider                  a comment with a tag, which here says that this is the name
    !Author: Richard K. Guy    a comment with a label
    #C [[ ZOOM 8 ]]            a script for LifeViewer

LifeViewer is the pattern viewer of LifeWiki and the forums. lifegen does not run its scripts.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lifegen.base.errors import InputError, Place, Problem, make_printable
from lifegen.base.files import locate_offset
from lifegen.life.colony import PatternMetadata
from lifegen.rules.rule import Rule, RuleContext

# Any number of lines that are blank, or that start with `#` or `!`.
_PREAMBLE = re.compile(r"(?:[ \t]*+(?:[#!][^\n]*+)?(?:\n|\Z))*+")
# `#N Glider` or `#CXRLE Pos=0,0`. In `# a remark` the tag is empty.
_TAGGED_LINE = re.compile(r"(?m)^[ \t]*+#(?P<tag>CXRLE|[A-Za-z]?)[ \t]*+(?P<rest>[^\n]*)")
_LABELLED = re.compile(r"(name|author)\s*:\s*(.+)", re.IGNORECASE)  # `Name: Glider`
_FILE_SUFFIX = re.compile(r"(?i)(?<=\S)\.(rle|cells|lif|life|mc)$")  # the `.rle` of `glider.rle`
# The `[[` of `[[ zoom 8 ]]` or `[[ZOOM 8]]`, but not of a list such as `[[0, 1]]` or `[[ true ]]`.
_SCRIPT_START = re.compile(
    r"\[\[(?=\s++(?!true|false)(?:[a-z\"#]|\Z)|(?-i:[A-Z]{4}))", re.IGNORECASE
)
_SCRIPT = re.compile(rf"(?si){_SCRIPT_START.pattern}.*?(?:\]\]|\Z)")  # `[[ ZOOM 8 ]]`
_RULE_NOTATION = re.compile(r"(?i)\bB\d++/S\d*+")  # `B36/S23`
_SCRIPT_LOOKBACK = 4000  # characters before a script in which to look for a `#` or a `!`
_LONGEST_LINE = 4000  # Golly reads the rest of a much longer comment as cells.


def find_content_start(text: str, start: int = 0) -> int:
    """Return the offset of the first line from `start` that is neither blank nor a comment."""
    match = _PREAMBLE.match(text, start)
    return match.end() if match else start


def has_script(text: str) -> bool:
    """Return whether a LifeViewer script is in a comment, or after the final `!` of RLE."""
    script = _SCRIPT_START.search(text)
    if not script:
        return False
    before = text[max(0, script.start() - _SCRIPT_LOOKBACK) : script.start()]
    return "#" in before or "!" in before


def remove_scripts(comments: str) -> str:
    """Return the text of comments without their LifeViewer scripts."""
    return _SCRIPT.sub("", comments)


def find_tagged_lines(text: str) -> Iterator[re.Match[str]]:
    """Return a match, with the groups `tag` and `rest`, for each line that starts with `#`."""
    return _TAGGED_LINE.finditer(text)


def read_tagged_metadata(text: str) -> PatternMetadata:
    """Return the name (`#N`), the author (`#O`) and the comments (`#C`, `#D`) in a text."""
    labels = {"C": "", "D": "", "N": "Name: ", "O": "Author: "}
    lines = (line for line in find_tagged_lines(text) if line["tag"] in labels and line["rest"])
    return make_metadata(labels[line["tag"]] + line["rest"] for line in lines)


def make_metadata(comments: Iterable[str], name: str = "", author: str = "") -> PatternMetadata:
    """Return metadata. A missing name or author is taken from a comment such as `Name: Glider`."""
    fields = {"name": name.strip(), "author": author.strip()}
    other_comments = []
    for comment in map(str.strip, comments):
        labelled = _LABELLED.fullmatch(comment)
        if labelled and not fields[labelled[1].lower()]:
            fields[labelled[1].lower()] = labelled[2]
        elif comment:
            other_comments.append(comment)
    name = _FILE_SUFFIX.sub("", fields["name"])
    return PatternMetadata(name or None, fields["author"] or None, tuple(other_comments))


def format_comments(
    metadata: PatternMetadata, prefix: str, name_tag: str = "", author_tag: str = ""
) -> str:
    """Return metadata as lines that start with `prefix`.

    The name and the author get the format's own tags if it has them, and otherwise labels.
    """
    lines = [
        (name_tag or f"{prefix}Name: ", metadata.name),
        (author_tag or f"{prefix}Author: ", metadata.author),
        *((prefix, comment) for comment in metadata.comments),
    ]
    return "".join(f"{tag}{make_printable(text[:_LONGEST_LINE])}\n" for tag, text in lines if text)


def parse_rule_at(text: str, offset: int, rule_text: str, rules: RuleContext) -> Rule:
    """Parse `rule_text`, which is at `offset` in a file's `text`, so that an error has a line."""
    return parse_rule_in(locate_offset(text, offset), rule_text, rules)


def parse_rule_in(place: Place, rule_text: str, rules: RuleContext) -> Rule:
    """Parse `rule_text`, and point any error at its place."""
    try:
        return rules.parse(rule_text.strip())
    except InputError as error:
        if error.problems[0].place.file:  # The mistake is in a rule file.
            raise
        raise InputError(Problem(str(error), place)) from None


def check_rule_in_prose(prose: str, rule: str, first_line: int = 1) -> None:
    """Refuse to guess whether a rule that some prose names is meant, in place of `rule`."""
    for named in _RULE_NOTATION.finditer(prose):
        if named[0].upper() != rule.partition(":")[0]:
            place = locate_offset(prose, named.start())
            cause = f"it is unclear whether the pattern is for {named[0]}; give it a `rule =` line"
            raise InputError(Problem(cause, replace(place, line=place.line + first_line - 1)))
