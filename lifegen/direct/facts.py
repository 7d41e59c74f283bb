"""What can be said about a colony: for `info`, for `expect`, and in words."""

from fractions import Fraction
from typing import Any

from lifegen.config.model import Config, assembly_of, origin_of
from lifegen.errors import Problem, RenderError
from lifegen.life.identity import Identity, identify
from lifegen.life.universe import Universe


def facts_of(config: Config, at: int | None = None) -> dict[str, Any]:
    """The fields of `lifegen info --json`."""
    universe = Universe(config.colony, config.engine, config.memory)
    universe.go_to(at or 0)
    box = universe.box
    facts = {
        "name": config.name,
        "author": config.colony.author,
        "rule": str(config.rule),
        "generation": at or 0,
        "population": universe.population,
        "bounds": [[box.x0, box.x1], [box.y0, box.y1]] if box else None,
    }
    if at is not None:
        return facts
    identity = identify(config.colony)
    return facts | {
        "kind": identity.kind,
        "period": identity.period,
        "displacement": identity.displacement and list(identity.displacement),
        "speed": speed_of(identity),
        "settles_at": identity.settles_at,
    }


def notes_on(config: Config) -> list[str]:
    """What a user should know about how the colony was read."""
    if assembly_of(config).credits.has_script:
        return [f"{config.name} has a LifeViewer script, which lifegen does not run"]
    return []


def speed_of(identity: Identity) -> str | None:
    """A spaceship's speed as Life's players write it: `c/4 diagonal`, `2c/5 orthogonal`."""
    if identity.kind != "spaceship" or not identity.displacement:
        return None
    lesser, greater = sorted(map(abs, identity.displacement))
    if lesser not in (0, greater):
        return f"({greater},{lesser})c/{identity.period} oblique"
    cells, time = Fraction(greater, identity.period).as_integer_ratio()
    fraction = f"{cells if cells > 1 else ''}c{f'/{time}' if time > 1 else ''}"
    return f"{fraction} {'diagonal' if lesser else 'orthogonal'}"


def in_words(identity: Identity) -> str:
    """Such as `a period 30 gun`."""
    period, end = identity.period or 0, identity.settles_at or 0
    return {
        "empty": "an empty colony",
        "still life": "a still life",
        "oscillator": f"a period {period:,} oscillator",
        "spaceship": f"a period {period:,} spaceship moving at {speed_of(identity)}",
        "gun": f"a period {period:,} gun",
        "dies": f"a pattern that dies at generation {end:,}",
        "settles": f"a pattern that settles at generation {end:,}",
        "unknown": "a pattern with no known period or end",
    }[identity.kind]


def check_claims(config: Config) -> None:
    """Fail, with the true values, if anything under `expect` is false."""
    claims = {key: claim for key, claim in config.expect if claim is not None}
    truths: dict[str, Any] = {"population": config.colony.population}
    aside = ""
    if claims.keys() - truths.keys():
        identity = identify(config.colony)
        truths |= {key: getattr(identity, key) for key in ("kind", "period", "displacement")}
        aside = f" (this is {in_words(identity)})"
    problems = [
        Problem(
            f"expect.{key} is {_shown(claim)}, but the true value is {_shown(truths[key])}{aside}",
            origin_of(config).place_of("expect", key),
        )
        for key, claim in claims.items()
        if claim != truths[key]
    ]
    if problems:
        raise RenderError("\n".join(map(str, problems)))


def _shown(value: Any) -> str:
    return "none" if value is None else str(list(value) if isinstance(value, tuple) else value)
