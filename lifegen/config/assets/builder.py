"""Defines `ColonyBuilder`, which puts a colony together from the parts that a config lists.

A part is a pattern or a soup (a random rectangle of cells), with keys that crop, advance, flip,
rotate and move it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lifegen.analysis.syntheses import rewind
from lifegen.base.errors import InputError, Place, Problem, error_location, errors_at
from lifegen.base.geometry import Box, Cell
from lifegen.config.assets.patterns import Pattern
from lifegen.config.schema.parts import Part, Soup
from lifegen.life.cells import Cells, Orientation, check_count
from lifegen.life.colony import (
    Body,
    Colony,
    PatternMetadata,
    body_of,
    colony_of,
    find_centring_shift,
)
from lifegen.life.evolution import evolve
from lifegen.rules.rule import CONWAY, Rule

_SOUP_CHUNK = 1 << 20  # cells drawn at a time, to bound the memory used
_RANDOM_BITS = 53  # how many of each draw's 64 bits are used, as for a float
_UNUSED_BITS = 64 - _RANDOM_BITS


@dataclass(frozen=True)
class ColonyBuilder:
    """Builds a colony from its parts, but only when asked, as advancing a part can take long."""

    parts: Sequence[Part]
    rule: Rule
    memory: int = field(compare=False)  # the bytes that an engine may use to advance a part
    file: str = field(compare=False)  # the config's name in messages

    @cached_property
    def colony(self) -> Colony:
        """The cells of all the parts, each in its place."""
        with error_location(self.file):
            bodies = map(self._build_part, self.parts)
            if len(self.parts) == 1:
                body = next(bodies)  # It may be a quadtree with too many cells to list.
            else:
                body = Cells.union(body.to_cells() for body in bodies)
            metadata = self.metadata._replace(markings=self._place_markings())
            return colony_of(body, self.rule, metadata)

    def build_coloured_parts(self) -> list[tuple[str | None, Cells]]:
        """Return each part's colour, if it has one, and its cells."""
        colonies = (colony_of(self._build_part(part), self.rule) for part in self.parts)
        cells = (body_of(colony).to_cells() for colony in colonies)
        return list(zip(self.colours, cells, strict=True))

    @property
    def colours(self) -> list[str | None]:
        return [part.color for part in self.parts]

    @property
    def metadata(self) -> PatternMetadata:
        """The name, author and comments of the colony.

        A lone pattern keeps its own. A colony of several parts gets a comment that credits them.
        """
        patterns = [part.pattern for part in self.parts]
        sources = [pattern.metadata for pattern in patterns if isinstance(pattern, Pattern)]
        if len(patterns) == len(sources) == 1:
            return sources[0].after(self.parts[0].advance)
        unique_credits = dict.fromkeys(
            f"{source.name or 'a pattern'} ({source.author})" for source in sources if source.author
        )
        warnings = [source.warning for source in sources if source.warning]
        return PatternMetadata(
            comments=(f"Built from {'; '.join(unique_credits)}.",) if unique_credits else (),
            has_script=any(source.has_script for source in sources),
            warning=warnings[0] if warnings else None,
        )

    @property
    def estimated_population(self) -> int:
        """A rough count of the cells, without building them."""
        return sum(part.pattern.population for part in self.parts)

    def release(self) -> None:
        """Let go of the cells that have been read. They are read again when they are wanted."""
        for part in self.parts:
            if isinstance(part.pattern, Pattern):
                part.pattern.release()

    def _build_part(self, part: Part) -> Body:
        """Return a part's cells after its `crop`, `advance`, `flip`, `rotate` and `at`."""
        pattern = part.pattern
        body = body_of(pattern.colony) if isinstance(pattern, Pattern) else _make_soup(pattern)
        shift = self._find_centring_shift(part, body)
        if part.crop:
            body = _crop(body, part.crop, part.place)
        if any(shift):
            body = body.to_cells().moved(*shift)
        if part.advance < 0:
            with errors_at(part.place):
                body = rewind(
                    body_of(colony_of(body, self.rule)).to_cells(), self.rule, -part.advance
                )
        elif part.advance:
            body = body_of(evolve(colony_of(body, self.rule), part.advance, memory=self.memory))
        if part.flip or part.rotate or part.at:
            return _transform_cells(body.to_cells(), part)
        return body

    def _place_markings(self) -> Cells | None:
        """Return the marked cells of any LifeHistory patterns, moved along with their parts.

        A part that is advanced loses its markings.
        """
        markings = []
        for part in self.parts:
            pattern = part.pattern
            if isinstance(pattern, Pattern) and pattern.metadata.markings and not part.advance:
                shift = self._find_centring_shift(part, body_of(pattern.colony))
                marked = pattern.metadata.markings
                marked = marked.within(part.crop) if part.crop else marked
                markings.append(_transform_cells(marked.moved(*shift), part))
        return Cells.union(markings) if markings else None

    def _find_centring_shift(self, part: Part, body: Body) -> Cell:
        """Return the shift that centres a part which lies outside the rule's bounded grid.

        A part with `cells` or `at` has coordinates that the user chose, and is not shifted.
        """
        is_placed = part.cells is not None or part.at is not None
        return (0, 0) if is_placed else find_centring_shift(self.rule.topology, body)


def _crop(body: Body, box: Box, place: Place) -> Cells:
    """Return a pattern's cells within a box, and refuse a box that holds none."""
    whole = body.box or box
    overlap = Box(
        max(box.x0, whole.x0), min(box.x1, whole.x1), max(box.y0, whole.y0), min(box.y1, whole.y1)
    )
    if min(overlap.width, overlap.height) > 0 and (cells := body.within(overlap)).population:
        return cells
    cause = f"crop: there is no live cell in {box}; before it is moved, the pattern lies in {whole}"
    raise InputError(Problem(cause, place))


def _transform_cells(cells: Cells, part: Part) -> Cells:
    """Flip, then rotate, then move these cells as a part's keys say."""
    # To flip y is to flip x and then turn half way round.
    degrees = part.rotate + (180 if part.flip == "y" else 0)
    orientation = Orientation(is_flipped=bool(part.flip), quarter_turns=degrees // 90 % 4)
    return orientation.turn(cells).moved(*(part.at or (0, 0)))


def choose_rule(parts: Sequence[Part], given: Rule | None) -> Rule:
    """Return the rule for a colony: the one that the config gives, or else its patterns' own.

    A LifeHistory file's walls, which are cells that can never live, stay walls under any rule of
    two states.
    """
    patterns = [part.pattern for part in parts]
    has_walls = any(isinstance(pattern, Pattern) and pattern.rule.has_walls for pattern in patterns)
    rule = given or _find_common_rule(parts, has_walls)
    return rule.with_walls() if has_walls else rule


def _find_common_rule(parts: Sequence[Part], has_walls: bool) -> Rule:
    """Return the rule that the patterns bring with them, and refuse patterns that disagree."""
    rules = set()
    for part in parts:
        if not isinstance(part.pattern, Pattern):
            continue
        rule = part.pattern.rule
        # Cells and text have Conway's rule when they name none, so that one gives way to any other.
        is_inline = part.cells is not None or part.text is not None
        if rule != CONWAY or not is_inline:
            rules.add(rule.with_walls() if has_walls else rule)
    if len(rules) > 1:
        listed = " and ".join(sorted(rules))
        raise InputError(f"colony: the parts have different rules, {listed}; choose with `rule`")
    return rules.pop() if rules else CONWAY


def _make_soup(soup: Soup) -> Cells:
    """Return a soup's live cells, centred on the origin.

    Each cell, in reading order, takes one number from PCG64's raw output, which NumPy promises
    never to change.
    """
    width, height = soup.size
    generator = np.random.PCG64(soup.seed)
    check_count(soup.population)
    threshold = int(soup.density * 2**_RANDOM_BITS)
    live_indices = []
    for start in range(0, width * height, _SOUP_CHUNK):
        draws = generator.random_raw(min(_SOUP_CHUNK, width * height - start))
        live_indices.append(start + np.flatnonzero((draws >> _UNUSED_BITS) < threshold))
    rows, columns = np.divmod(np.concatenate(live_indices), width)
    # These work in place, as the arrays may be large. Rows count down the page, and y counts up.
    columns -= width // 2
    return Cells(columns, np.subtract(height // 2, rows, out=rows))
