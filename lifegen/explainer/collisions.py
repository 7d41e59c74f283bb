"""Chooses the scenes that explain a synthesis, or a sheet of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from lifegen.analysis.identity import details_of, identify
from lifegen.analysis.measures import find_body_of_gun, find_extent
from lifegen.analysis.objects import count_sightings, describe_counts
from lifegen.analysis.ships import move_object
from lifegen.analysis.species import Sighting
from lifegen.analysis.syntheses import GROWING_KINDS, Reaction, find_end_of_reaction, rewind_objects
from lifegen.explainer.outcomes import (
    as_sentence,
    cells_of_product,
    describe_outcome,
    name_passing_product,
)
from lifegen.explainer.scenes import (
    GOLD,
    GREEN,
    Scene,
    as_part,
    as_range,
    make_scene,
    pace_with_ramp,
    view_around,
)
from lifegen.life.cells import Cells
from lifegen.life.colony import body_of, colony_of
from lifegen.life.evolution import evolve
from lifegen.rules.rule import CONWAY

# By the signs of a ship's displacement. What stays in place is white.
_ARROWS_AND_COLOURS = {
    (1, -1): ("↘", GOLD),
    (-1, -1): ("↙", "#ff7a8a"),
    (1, 1): ("↗", GREEN),
    (-1, 1): ("↖", "#7cc4ff"),
    (1, 0): ("→", "#c4a5ff"),
    (-1, 0): ("←", "#ff9f43"),
    (0, 1): ("↑", "#4de1e6"),
    (0, -1): ("↓", "#f78fe0"),
    (0, 0): ("", "#e8edf5"),
}
_REWINDINGS = (24, 16, 8, 4)  # generations; the first that works is used
_SHORT_REWINDINGS = (12, 8, 4)  # for a sheet, where time is short
_MOST_REACTIONS = 12
_SECONDS_FOR_A_SHEET = 48  # for its reactions, between the whole of it and its product
_SECONDS_FOR_THE_PRODUCT = 6
_LONGEST_CLOSE_UP = 10  # seconds
_UNKNOWN_LENGTH = 400  # generations of a reaction whose end was not found
_WIDEST_STILL_VIEW = 90  # cells; in a wider reaction the camera moves in as the ships do


def explain_synthesis(reaction: Reaction, title: str) -> Iterator[Scene]:
    """Yield the scenes of one reaction: its ships, their collision, and its product."""
    rewound, parts = _rewind_and_colour(reaction, _REWINDINGS, has_labels=True)
    inputs = describe_counts(count_sightings(reaction.objects, CONWAY), most_kinds=3)
    yield make_scene(
        "The ships",
        "The ships, run backwards so that they can be counted, and coloured by direction.",
        f"It starts from {inputs}.",
        colony=parts,
        expect=_list_claims(reaction, rewound),
        speed=0,
        duration=4,
        style={"title": title, "caption": as_sentence(f"It starts from {inputs}"), "legend": True},
    )
    yield make_scene(
        "The collision",
        "A newborn cell takes the commonest colour among its neighbours.",
        "Watch them collide.",
        **pace_with_ramp(rewound + _find_length(reaction), seconds=20, first_speed=6),
        plot_range=_view_of_collision(reaction, rewound),
        style={"title": "The collision", "caption": "Generation {generation:,}", "tween": 0.4},
    )
    if reaction.identity.kind == "unknown":
        return
    outcome = describe_outcome(reaction, most_kinds=3)
    period = reaction.identity.period or 1
    is_growing = reaction.identity.kind in GROWING_KINDS
    if reaction.identity.kind == "dies":  # A scene with no cells would show nothing.
        return
    yield make_scene(
        "The product",
        "What the collision leaves.",
        outcome,
        speed=min(120, max(15 if is_growing else 3, period // 3)),
        duration=8 if is_growing else 6,
        plot_range=_view_of_product(reaction),
        style={
            "title": "The product",
            "caption": outcome,
            "names": len(reaction.leaves or ()) > 1 or None,
        },
    )


def explain_sheet(reactions: Sequence[Reaction], title: str) -> Iterator[Scene]:
    """Yield a scene of the whole sheet, a close-up of each reaction, and one of their product."""
    shown = _choose_reactions(reactions)
    boxes = [box.grown(1) for each in shown if (box := body_of(each.colony).box)]
    where = f"each of these {len(shown)} boxes" if shown[1:] else "this box"
    caption = f"In {where}, a collision is about to happen."
    yield make_scene(
        "The sheet",
        "The whole sheet, with a box around each collision that follows.",
        caption,
        speed=0,
        duration=5,
        style={
            "title": title,
            "caption": caption,
            "labels": [
                {"text": str(number), "box": as_range(box), "color": GOLD, "size": 0.7}
                for number, box in enumerate(boxes, 1)
            ],
        },
    )
    seconds = min(_LONGEST_CLOSE_UP, _SECONDS_FOR_A_SHEET * 2 // len(shown) / 2)
    for number, reaction in enumerate(shown, 1):
        yield from _show_close_up(reaction, number, len(shown), seconds)
    if makers := _find_makers_of_product(shown):
        yield _show_product(shown[makers[0]], makers)


def _show_close_up(reaction: Reaction, number: int, count: int, seconds: float) -> Iterator[Scene]:
    """Yield one reaction of a sheet. Its product is shown for a third of the time."""
    rewound, parts = _rewind_and_colour(reaction, _SHORT_REWINDINGS, has_labels=False)
    length = rewound + _find_length(reaction)
    is_over = reaction.identity.kind == "dies" or reaction.passing_product_at
    stay = 0 if is_over else max(12, length // 2)
    pause = round(seconds / 3, 1) if reaction.passing_product_at else 0
    outcome = describe_outcome(reaction, most_kinds=2)
    style = {"title": f"Collision {number} of {count}", "caption": outcome}
    scene = make_scene(
        f"Collision {number}",
        "Each collision has a colony of its own, with its ships run backwards." * (number == 1),
        outcome,
        colony=parts,
        expect=_list_claims(reaction, rewound),
        generations=length + stay,
        duration=seconds,
        plot_range=_view_of_collision(reaction, rewound, stay),
        fade=0.3,
        style=style,
    )
    scene.keys["duration"] = round(seconds - pause, 1)  # Long words must not lengthen the film.
    yield scene
    if pause:
        yield Scene("", {"speed": 0, "duration": pause, "style": dict(style)})


def _find_makers_of_product(reactions: Sequence[Reaction]) -> list[int]:
    """Return the indices of the reactions that make a sheet's main product, if it has one.

    That is a single object which no reaction uses, and of those the one that has most cells in all.
    """
    used = {name for each in reactions for name in count_sightings(each.objects, CONWAY)}
    has_passing_products = any(each.passing_product_at for each in reactions)
    makers: dict[str, list[int]] = defaultdict(list)
    for index, reaction in enumerate(reactions):
        names = list(Counter(reaction.leaves).elements())
        if reaction.passing_product_at and (name := name_passing_product(reaction)):
            makers[name].append(index)
        elif len(names) == 1 and names[0] not in used and not has_passing_products:
            makers[names[0]].append(index)

    def count_cells(indices: list[int]) -> int:
        return len(indices) * cells_of_product(reactions[indices[0]]).population

    return max(makers.values(), key=count_cells, default=[])


def _show_product(reaction: Reaction, makers: Sequence[int]) -> Scene:
    """Return a close-up of what a reaction makes. `makers` are all those that make the same."""
    product = colony_of(cells_of_product(reaction))
    identity = identify(product)
    period = identity.period or 1
    name = describe_counts(reaction.leaves or {})
    claims: dict[str, Any] = {"kind": identity.kind, "period": identity.period}
    speed = min(120, max(4, period // 3))
    extent = None if identity.kind == "spaceship" else find_extent(product, 0, period)
    if reaction.passing_product_at:
        what = f"{name_passing_product(reaction)}, which goes on changing"
        claims, speed, extent = {"population": product.population}, 0, body_of(product).box
    elif identity.kind == "oscillator":
        what = "this oscillator" if name.endswith(f"period {period} oscillator") else name
        what += f", which repeats every {period:,} generations"
    else:
        what = f"{name}, which {'never changes' if extent else 'flies on for ever'}"
    who = f"Each of {len(makers)} collisions" if makers[1:] else f"Collision {makers[0] + 1}"
    says = f"{who} makes {what}."
    scene = make_scene(
        "The product",
        "What the collisions build, by itself.",
        says,
        colony=[as_part(body_of(product).to_cells())],
        expect=claims,
        speed=speed,
        plot_range=view_around(extent) if extent else "auto",
        fade=0.3,
        style={"title": "The product", "caption": says},
    )
    scene.keys["duration"] = _SECONDS_FOR_THE_PRODUCT
    return scene


def _choose_reactions(reactions: Sequence[Reaction]) -> list[Reaction]:
    """Return the reactions that there is time for, in their order.

    The best are those that build something that no other one does, and of those the largest.
    """
    outcomes = [describe_outcome(reaction, most_kinds=2) for reaction in reactions]

    def rank(index: int) -> tuple[bool, bool, int]:
        is_repeat = outcomes[index] in outcomes[:index]
        return not reactions[index].is_clean, is_repeat, -reactions[index].colony.population

    best = sorted(range(len(reactions)), key=rank)[:_MOST_REACTIONS]
    return _put_steps_in_order([reactions[index] for index in sorted(best)])


def _put_steps_in_order(reactions: list[Reaction]) -> list[Reaction]:
    """Return reactions in their order, except that none uses an object before one has made it."""
    waiting = list(reactions)
    ordered: list[Reaction] = []

    def add(reaction: Reaction) -> None:
        waiting.remove(reaction)
        still = (each for each in reaction.objects if each.species.kind != "spaceship")
        for name in count_sightings(still, CONWAY):
            makers = [each for each in waiting if each.leaves == {name: 1}]
            if makers and not any(name in (each.leaves or ()) for each in ordered):
                add(makers[0])
        ordered.append(reaction)

    while waiting:
        add(waiting[0])
    return ordered


def _rewind_and_colour(
    reaction: Reaction, rewindings: Sequence[int], has_labels: bool
) -> tuple[int, list[dict[str, Any]]]:
    """Return how far a reaction can be run backwards, and a part for each direction in it."""
    rewound = next((n for n in rewindings if rewind_objects(reaction.objects, CONWAY, n)), 0)
    groups: dict[tuple[int, int], list[Sighting]] = defaultdict(list)
    for each in reaction.objects:
        dx, dy = each.species.displacement
        groups[(dx > 0) - (dx < 0), (dy > 0) - (dy < 0)].append(each)
    parts = []
    for direction, (arrow, colour) in _ARROWS_AND_COLOURS.items():
        if group := groups.get(direction):
            part = as_part(Cells.union(each.cells for each in group))
            is_still = all(each.species.kind == "still life" for each in group)
            part |= {"advance": -rewound} if rewound and not is_still else {}
            label = f"{describe_counts(count_sightings(group, CONWAY), most_kinds=2)} {arrow}"
            parts.append(
                part | {"color": colour} | ({"label": label.strip()} if has_labels else {})
            )
    return rewound, parts


def _rewind(reaction: Reaction, generations: int) -> Cells:
    return Cells.union(move_object(each, -generations, CONWAY) for each in reaction.objects)


def _find_length(reaction: Reaction) -> int:
    """Return the generations until a reaction is over."""
    if reaction.passing_product_at:
        return reaction.passing_product_at
    if reaction.identity.kind == "dies":
        return (reaction.identity.settles_at or 0) + 4
    return find_end_of_reaction(reaction.identity) or _UNKNOWN_LENGTH


def _list_claims(reaction: Reaction, rewound: int) -> dict[str, Any]:
    identity = reaction.identity
    claims: dict[str, Any] = {"population": _rewind(reaction, rewound).population}
    if identity.kind in GROWING_KINDS:
        return claims | {"kind": identity.kind, "period": identity.period}
    if identity.kind in ("settles", "dies"):
        return claims | {"kind": identity.kind, "leaves": reaction.leaves}
    return claims


def _view_of_collision(reaction: Reaction, rewound: int, stay: int = 0) -> Any:
    """Return a still view of a whole reaction, unless it is so wide that the camera must follow."""
    length = _find_length(reaction)
    seed = body_of(reaction.colony).box
    if not seed or seed.side > _WIDEST_STILL_VIEW or length > _UNKNOWN_LENGTH:
        return "follow"
    start = _rewind(reaction, rewound).box or seed
    box = start.union(find_extent(reaction.colony, 0, length) or seed)
    if reaction.leaves and not details_of(reaction.identity).ash.box:  # The product flies off.
        box = box.union(body_of(evolve(reaction.colony, length + stay)).box or seed)
    return view_around(box) if box.side <= _WIDEST_STILL_VIEW else "follow"


def _view_of_product(reaction: Reaction) -> Any:
    identity = reaction.identity
    box = details_of(identity).ash.box
    if identity.kind == "gun" and (body := find_body_of_gun(reaction.colony, identity)):
        return view_around(body.grown(body.side // 8))
    if identity.kind == "settles" and details_of(identity).ships.population:
        return "all"  # Ships that fly off are part of the result.
    return view_around(box.grown(2 if (identity.period or 1) > 1 else 0)) if box else "follow"
