"""Putting a colony together from its parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifegen.base.errors import InputError, error_location
from lifegen.base.geometry import Cell
from lifegen.config.assets.patterns import Pattern
from lifegen.config.schema.parts import Part, Soup
from lifegen.life.cells import Cells, check_count
from lifegen.life.colony import Body, Colony, PatternMetadata, body_of, colony_of, shift_onto
from lifegen.life.evolution import evolve
from lifegen.rules.rule import CONWAY, Rule

_SOUP_CHUNK = 1 << 20


@dataclass(frozen=True)
class ColonyBuilder:
    """Builds the colony only when asked, since advancing a part can take any time."""

    parts: Sequence[Part]
    rule: Rule
    memory: int
    file: str

    @cached_property
    def colony(self) -> Colony:
        with error_location(self.file):
            bodies = map(self._placed, self.parts)
            is_single = len(self.parts) == 1
            body = next(bodies) if is_single else Cells.union(body.listed() for body in bodies)
            return colony_of(body, self.rule, self.metadata._replace(markings=self._markings()))

    def coloured(self) -> list[tuple[str | None, Cells]]:
        """Each part's colour and its cells."""
        colonies = (colony_of(self._placed(part), self.rule) for part in self.parts)
        bodies = (body_of(colony).listed() for colony in colonies)
        return list(zip(self.colours, bodies, strict=True))

    @property
    def colours(self) -> list[str | None]:
        return [part.color for part in self.parts]

    def _markings(self) -> Cells | None:
        found = []
        for part in self.parts:
            pattern = part.pattern
            if isinstance(pattern, Pattern) and pattern.metadata.markings and not part.advance:
                shift = self._centring(part, body_of(pattern.colony))
                found.append(_transformed(pattern.metadata.markings.moved(*shift), part))
        return Cells.union(found) if found else None

    def _centring(self, part: Part, body: Body) -> Cell:
        is_placed = part.cells is not None or part.at is not None
        return (0, 0) if is_placed else shift_onto(self.rule.topology, body)

    @property
    def metadata(self) -> PatternMetadata:
        """One pattern keeps its own. What is built from several only names their finders."""
        patterns = [part.pattern for part in self.parts]
        found = [pattern.metadata for pattern in patterns if isinstance(pattern, Pattern)]
        if len(patterns) == len(found) == 1:
            return found[0].after(self.parts[0].advance)
        named = dict.fromkeys(f"{c.name or 'a pattern'} ({c.author})" for c in found if c.author)
        return PatternMetadata(
            comments=(f"Built from {'; '.join(named)}.",) if named else (),
            has_script=any(metadata.has_script for metadata in found),
            warning=next(filter(None, (metadata.warning for metadata in found)), None),
        )

    @property
    def weight(self) -> int:
        """A rough count of the cells, without building them."""
        return sum(part.pattern.population for part in self.parts)

    def release(self) -> None:
        """Let go of the cells that have been read. They are read again when they are wanted."""
        for part in self.parts:
            if isinstance(part.pattern, Pattern):
                part.pattern.release()

    def _placed(self, part: Part) -> Body:
        pattern = part.pattern
        body = body_of(pattern.colony) if isinstance(pattern, Pattern) else _soup_cells(pattern)
        if any(shift := self._centring(part, body)):
            body = body.listed().moved(*shift)
        if part.advance:
            body = body_of(evolve(colony_of(body, self.rule), part.advance, memory=self.memory))
        return _transformed(body.listed(), part) if part.flip or part.rotate or part.at else body


def _transformed(cells: Cells, part: Part) -> Cells:
    xs = -cells.xs if part.flip == "x" else cells.xs
    ys = -cells.ys if part.flip == "y" else cells.ys
    for _ in range(part.rotate // 90):
        xs, ys = -ys, xs
    return cells.at(xs, ys).moved(*part.at or (0, 0))


def choose_rule(parts: Sequence[Part], given: Rule | None) -> Rule:
    """A LifeHistory file's walls stay walls under any rule of two states."""
    has_walls = any(isinstance(p.pattern, Pattern) and p.pattern.rule.has_walls for p in parts)
    rule = given or _rule_among(parts, has_walls)
    return rule.with_walls() if has_walls else rule


def _rule_among(parts: Sequence[Part], has_walls: bool) -> Rule:
    """The rule that the patterns bring with them. Bare cells fall in with any."""
    rules = {
        part.pattern.rule.with_walls() if has_walls else part.pattern.rule
        for part in parts
        if isinstance(part.pattern, Pattern)
        and (part.pattern.rule != CONWAY or (part.cells is None and part.text is None))
    }
    if len(rules) > 1:
        listed = " and ".join(sorted(rules))
        raise InputError(f"colony: the parts have different rules, {listed}; choose with `rule`")
    return rules.pop() if rules else CONWAY


def describe_part(part: Part) -> tuple[object, ...]:
    pattern = part.pattern
    cells = pattern.digest if isinstance(pattern, Pattern) else dict(pattern)
    markings = pattern.metadata.markings if isinstance(pattern, Pattern) else None
    placing = part.advance, part.flip, part.rotate, part.at
    return cells, part.cells is None, *placing, part.color, markings


def _soup_cells(soup: Soup) -> Cells:
    """Cells in reading order from PCG64's raw output, which NumPy promises never to change."""
    (width, height) = soup.size
    bits = np.random.PCG64(soup.seed)
    check_count(soup.population)
    threshold = int(soup.density * 2**53)
    chunks = []
    for start in range(0, width * height, _SOUP_CHUNK):
        draws = bits.random_raw(min(_SOUP_CHUNK, width * height - start))
        chunks.append(start + np.flatnonzero(draws >> 11 < threshold))
    rows, columns = np.divmod(np.concatenate(chunks), width)
    columns -= width // 2
    return Cells(columns, np.subtract(height // 2, rows, out=rows))
