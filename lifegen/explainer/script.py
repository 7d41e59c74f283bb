"""Chooses the scenes that explain a colony, according to what kind of pattern it is.

Every sentence is made from what has been measured, and the first scene's `expect` holds the claims.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from lifegen.analysis.census import find_objects
from lifegen.analysis.identity import (
    Identity,
    describe_identity,
    describe_speed,
    details_of,
    identify,
)
from lifegen.analysis.measures import (
    count_emissions,
    count_leaves,
    find_body_of_gun,
    map_periods,
)
from lifegen.analysis.objects import count_sightings, describe_counts
from lifegen.analysis.periods import find_first_generation
from lifegen.analysis.ships import move_object
from lifegen.analysis.species import Sighting
from lifegen.analysis.syntheses import find_reactions
from lifegen.base.geometry import Box
from lifegen.base.units import round_up_to_multiple
from lifegen.explainer.collisions import explain_sheet, explain_synthesis
from lifegen.explainer.scenes import (
    GOLD,
    GREEN,
    RUNNING_CAPTION,
    Scene,
    as_range,
    make_scene,
    pace_slowly,
    pace_with_ramp,
    view_around,
)
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, body_of, rule_of
from lifegen.life.evolution import count_neighbours, evolve
from lifegen.rules.rule import CONWAY

_MOST_CELLS_TO_NAME = 3000
_MOST_ROWS_WITH_NUMBERS = 14  # A taller still life is shown in part, for its counts to be read.
_LONGEST_FLIGHT = 4000  # generations
_LONGEST_EMISSION = 400  # generations that a ship may take to leave its gun


class Subject(NamedTuple):
    """Holds the colony that a film is about, and the words for it."""

    colony: Colony
    identity: Identity
    box: Box
    title: str
    credit: str  # a sentence, or nothing

    @property
    def period(self) -> int:
        return self.identity.period or 1

    def cells_at(self, generation: int) -> Cells:
        return body_of(evolve(self.colony, generation)).to_cells()

    def introduce(self, what: str, claims: dict[str, Any], **keys: Any) -> Scene:
        """Return the opening scene, which holds the colony still and says what it is."""
        style = {"title": self.title, "caption": f"{what} {self.credit}".strip()}
        return make_scene(
            "The seed",
            "lifegen checks `expect` before it draws, so these words cannot become false.",
            f"{self.title}. {what}",
            expect={"population": self.colony.population, **claims},
            speed=0,
            duration=4,
            **keys | {"style": style | keys.get("style", {})},
        )


def write_scenes(colony: Colony, title: str, credit: str) -> list[Scene]:
    """Return the scenes about a colony that has live cells. They begin from the top level's."""
    box = body_of(colony).box
    assert box
    subject = Subject(colony, identify(colony), box, title, credit)
    kind = subject.identity.kind
    if rule_of(colony).transition != CONWAY.transition or rule_of(colony).topology:
        return list(_explain_anything(subject))
    reactions = find_reactions(colony, subject.identity, is_synthesis="synth" in title.casefold())
    if len(reactions) > 1 or any(reaction.passing_product_at for reaction in reactions):
        return list(explain_sheet(reactions, title))
    if reactions:
        return list(explain_synthesis(reactions[0], title))
    return list(_EXPLAINERS.get(kind, _explain_anything)(subject))


def _count_cells(count: int) -> str:
    return "1 cell" if count == 1 else f"{count:,} cells"


def _count_generations(count: int) -> str:
    return "generation" if count == 1 else f"{count:,} generations"


def _explain_still_life(subject: Subject) -> Iterator[Scene]:
    cells = subject.cells_at(0)
    what = f"A still life: its {_count_cells(cells.population)} never change."
    yield subject.introduce(what, {"kind": "still life"})
    x, y = live = next(iter(cells.in_reading_order()))
    rows = _MOST_ROWS_WITH_NUMBERS
    is_small = subject.box.height <= rows and subject.box.width <= 2 * rows
    in_view = subject.box.grown(1) if is_small else Box(x - rows, x + rows, y + 2 - rows, y + 1)
    beside = [(x + dx, y + dy) for dy in (-1, 0, 1) for dx in (1, 0, -1)]
    empty = max(
        (c for c in beside if c not in subject.colony),
        key=lambda c: count_neighbours(c, subject.colony),
    )
    for name, (x, y), colour, reason in [
        (
            "Nothing dies",
            live,
            GOLD,
            "Every live cell has 2 or 3 live neighbours, so it survives.",
        ),
        ("Nothing is born", empty, GREEN, "No empty cell has exactly 3, so none comes alive."),
    ]:
        label = {"box": [[x, x], [y, y]], "color": colour}
        yield make_scene(
            name,
            "Each number counts the live cells around it.",
            reason,
            duration=6,
            plot_range=view_around(in_view),
            style={"title": name, "caption": reason, "numbers": "neighbours", "labels": [label]},
        )


def _explain_oscillator(subject: Subject) -> Iterator[Scene]:
    period = subject.period
    found = map_periods(subject.colony)
    claims = {"kind": "oscillator", "period": period}
    claims |= {"rotor": found.rotor, "stator": found.stator} if found else {}
    view = view_around(found.cells.box) if found and found.cells.box else None
    what = f"An oscillator: it repeats every {period:,} generations."
    yield subject.introduce(what, claims, plot_range=view)
    yield _show_one_period(period, f"After {period:,} generations, it is just as it was.")
    if found:
        rotor = f"The rotor is the {_count_cells(found.rotor)} that change."
        stator = f"The stator, in grey, is the {_count_cells(found.stator)} that are always alive."
        if found.stator == 1:
            stator = "One cell, in grey, is always alive."
        elif not found.stator:
            stator = "No cell is always alive."
        yield make_scene(
            "Rotor and stator",
            "The period map tints each cell by how soon its own life repeats.",
            f"{rotor} {stator}",
            speed=max(1, round(period / 4)),
            duration=8,
            fade=0.5,
            style={
                "title": "What moves, and what holds still",
                "caption": [{"text": rotor, "to": "4s"}, {"text": stator, "from": "4s"}],
                "color_by": "period",
                "legend": True,
            },
        )
    yield make_scene(
        "Full speed",
        "",
        "It goes on like this for ever.",
        speed=min(30, 2 * period) if period <= 90 else period // 3,
        duration=5,
        fade=0.5,
        style={"title": "It goes on for ever", "caption": "Generation {generation:,}"},
    )


def _show_one_period(period: int, says: str, **style: Any) -> Scene:
    caption = f"Generation {{generation:,}} of {period:,}"
    return make_scene(
        "One period",
        "`tween` lets cells grow and shrink, where there is time.",
        says,
        **pace_slowly(period),
        style={"title": "One period", "caption": caption, "tween": 0.4, **style},
    )


def _explain_spaceship(subject: Subject) -> Iterator[Scene]:
    period = subject.period
    dx, dy = subject.identity.displacement or (0, 0)
    arrival = subject.box.moved(dx, dy)
    start = {"box": as_range(subject.box), "color": GOLD}
    yield subject.introduce(
        "A spaceship: it travels by remaking itself.",
        {"kind": "spaceship", "period": period, "displacement": [dx, dy]},
        plot_range=view_around(subject.box.union(arrival).grown(1)),
        style={"labels": [start | {"text": "start"}]},
    )
    yield _show_one_period(period, f"Watch it for {period:,} generations.", labels=[start])
    moved = f"The same shape, {_describe_move(dx, dy)}."
    yield make_scene(
        "How far it moved",
        "",
        moved,
        speed=0,
        duration=4,
        style={
            "title": f"After {period:,} generations",
            "caption": moved,
            "labels": [start, {"box": as_range(arrival), "color": GREEN}],
        },
    )
    distance = max(24, 2 * subject.box.side)
    periods = max(1, min(distance // max(abs(dx), abs(dy)), _LONGEST_FLIGHT // period))
    speed = f"It flies at {describe_speed(subject.identity)}, where c is one cell a generation."
    yield make_scene(
        "Its flight",
        "",
        speed,
        generations=periods * period,
        duration=8,
        plot_range=view_around(subject.box.union(arrival.moved(periods * dx, periods * dy))),
        style={"title": "Its flight", "caption": speed, "labels": [start]},
    )


def _describe_move(dx: int, dy: int) -> str:
    """Return a phrase such as `1 cell to the right and 1 cell down`."""
    ways = [(dx, "to the right" if dx > 0 else "to the left"), (dy, "up" if dy > 0 else "down")]
    return " and ".join(f"{_count_cells(abs(count))} {way}" for count, way in ways if count)


def _explain_gun(subject: Subject) -> Iterator[Scene]:
    period = subject.period
    body = find_body_of_gun(subject.colony, subject.identity) or subject.box
    emissions = count_emissions(subject.colony, subject.identity)
    fired = describe_counts(emissions) if emissions else "more ships"
    what = f"A gun: it fires {fired} every {period:,} generations."
    claims = {"kind": "gun", "period": period}
    yield subject.introduce(what, claims, plot_range=view_around(body.union(subject.box)))
    start = round_up_to_multiple(subject.identity.settles_at or 0, period)
    labels = []
    if emission := _find_newest_ship(subject, body):
        born, ship = emission
        start = born - 2 * period // 3
        velocity = [_as_number(speed) for speed in ship.species.velocity]
        name = describe_counts(count_sightings([ship], CONWAY))
        box = as_range(ship.box.grown(1))
        labels = [{"text": name, "box": box, "from": born, "track": velocity, "color": GOLD}]
    yield make_scene(
        "One period",
        "It starts a little before a ship is made.",
        f"In {period:,} generations it makes {fired}, and is then just as it was.",
        start=start,
        **pace_slowly(period + period // 3),
        fade=0.4,
        plot_range=view_around(body.grown(2 + min(body.side // 12, period // 12))),
        style={
            "title": "How it fires",
            "caption": "Generation {generation:,}",
            "tween": 0.4,
            "labels": labels or None,
        },
    )
    crossing = int(body.side / details_of(subject.identity).stream_speed)
    yield _show_growth("The stream", max(6 * period, 2 * crossing), period)


def _find_newest_ship(gun: Subject, body: Box) -> tuple[int, Sighting] | None:
    """Return the generation at which a working gun makes a ship, and that ship as it is then."""
    earliest = (gun.identity.settles_at or 0) + gun.period
    now = earliest + round_up_to_multiple(_LONGEST_EMISSION, gun.period)
    nearby = gun.cells_at(now).within(body.grown(gun.period + _LONGEST_EMISSION))
    if nearby.population > _MOST_CELLS_TO_NAME:
        return None
    objects = find_objects(nearby, CONWAY, is_quick=True)
    ships = [o for o in objects if o.species.kind == "spaceship" and not o.cells.within(body).box]
    if not ships:
        return None
    ship = min(ships, key=lambda each: sum(map(abs, _find_overhangs(each.box, body))))

    def is_there(generation: int) -> bool:
        own = move_object(ship, generation - now, CONWAY)
        assert own.box
        return gun.cells_at(generation).within(own.box.grown(1)) == own

    born = find_first_generation(earliest, now, is_there)
    cells = move_object(ship, born - now, CONWAY)
    assert cells.box
    sooner = earliest + (born - earliest) % gun.period  # when the gun makes the same ship
    is_same = gun.cells_at(sooner).within(cells.box.grown(1)) == cells
    return sooner if is_same else born, Sighting(cells, cells.box, ship.species)


def _find_overhangs(box: Box, body: Box) -> list[int]:
    return [edge - own for edge, own in zip(box.union(body), body, strict=True)]


def _as_number(fraction: Fraction) -> int | str:
    return int(fraction) if fraction.denominator == 1 else str(fraction)


def _explain_puffer(subject: Subject) -> Iterator[Scene]:
    kind, period = subject.identity.kind, subject.period
    dx, dy = subject.identity.displacement or (0, 0)
    emissions = count_emissions(subject.colony, subject.identity)
    usual = "ships" if kind == "rake" else "debris"
    left = describe_counts(emissions, most_kinds=3) if emissions else usual
    claims = {"kind": kind, "period": period, "displacement": [dx, dy]}
    yield subject.introduce(f"A {kind}: it travels, and leaves {usual} behind.", claims)
    says = f"Every {period:,} generations it moves {_describe_move(dx, dy)}, and leaves {left}."
    yield make_scene(
        "One period",
        "",
        says,
        **pace_slowly(max(period, 24)) | {"duration": 10},
        plot_range="all",
        style={"title": "How it moves", "caption": says, "tween": 0.4},
    )
    crossing = subject.box.side * period // max(abs(dx), abs(dy))
    length = max((subject.identity.settles_at or 0) + 4 * period, 3 * crossing, 300)
    yield _show_growth("The trail", min(length, _LONGEST_FLIGHT), period)


def _show_growth(name: str, generations: int, period: int) -> Scene:
    return make_scene(
        name,
        "The speed rises steadily from the first number to the second.",
        "It never stops, so the population grows for ever.",
        **pace_with_ramp(generations, seconds=12, first_speed=max(10, min(60, period // 4))),
        plot_range="follow",
        style={"title": name, "caption": RUNNING_CAPTION},
    )


def _explain_long_run(subject: Subject) -> Iterator[Scene]:
    identity = subject.identity
    end = identity.settles_at or 0
    leaves = count_leaves(subject.colony, identity)
    claims = {"kind": identity.kind, "settles_at": end, "leaves": leaves}
    yield subject.introduce(f"It starts as {_count_cells(subject.colony.population)}.", claims)
    is_dead = identity.kind == "dies"
    ending = f"It {identity.kind} at generation {end:,}."
    if end:
        yield make_scene(
            "The run",
            "The graph is of the population.",
            ending,
            **pace_with_ramp(end + is_dead * max(4, end // 8), seconds=min(24, 10 + end // 100)),
            plot_range="follow",
            style={
                "title": ending.removesuffix(".") if is_dead else "The run, coloured by age",
                "caption": RUNNING_CAPTION,
                "graph": True,
                "color_by": "age",
                "tween": 0.4,
            },
        )
    if is_dead:
        return
    details = details_of(identity)
    left = f"It leaves {describe_counts(leaves)}." if leaves else "Nothing new happens after that."
    ash = details.ash.box
    is_small = details.ash.population + details.ships.population <= _MOST_CELLS_TO_NAME
    needs_names = is_small and len(leaves or ()) > 1
    yield make_scene(
        "What is left",
        "`names` writes each known object's name beside it, where there is room.",
        left,
        speed=min(60, max(2, subject.period // 3)),
        duration=7,
        plot_range=view_around(ash.grown(2), is_under_text=True) if ash else "follow",
        style={"title": ending.removesuffix("."), "caption": left, "names": needs_names or None},
    )


def _explain_anything(subject: Subject) -> Iterator[Scene]:
    identity = subject.identity
    rule = rule_of(subject.colony)
    under = "" if rule == CONWAY else f", under the rule {str(rule)[:40]}"
    is_known = identity.kind != "unknown"
    claims = {"kind": identity.kind, "period": identity.period} if is_known else {}
    if identity.kind in ("settles", "dies"):
        claims["settles_at"] = identity.settles_at
    what = f"It starts as {_count_cells(subject.colony.population)}{under}."
    yield subject.introduce(what, claims)
    verdict = f"It is {describe_identity(identity)}" if is_known else "The run"
    yield make_scene(
        "The run",
        "With only a `duration`, lifegen chooses the generations.",
        f"{verdict}." if is_known else "This is how it runs.",
        speed="auto",
        duration=16,
        plot_range="follow" if rule.is_wolfram else "auto",
        style={"title": verdict, "caption": RUNNING_CAPTION, "graph": True},
    )


_EXPLAINERS = {
    "still life": _explain_still_life,
    "oscillator": _explain_oscillator,
    "spaceship": _explain_spaceship,
    "gun": _explain_gun,
    "puffer": _explain_puffer,
    "rake": _explain_puffer,
    "settles": _explain_long_run,
    "dies": _explain_long_run,
}
