"""Describes an `Identity` in the words of the Life community, for messages and summaries.

The words go into `lifegen info`, the gallery's cards, alt text, notes and errors.
"""

from fractions import Fraction

from lifegen.analysis.identity import Identity, light_speed_of


def describe_speed(identity: Identity) -> str | None:
    """Return a speed such as `c/4 diagonal` or `2c/5 orthogonal`, or None if it does not move."""
    if not (identity.displacement and any(identity.displacement)):
        return None
    lesser, greater = sorted(map(abs, identity.displacement))
    light_distance = (identity.period or 1) * light_speed_of(identity)  # cells in one period
    is_oblique = lesser not in (0, greater)  # It moves neither straight nor at 45 degrees.
    if is_oblique:
        return f"({greater},{lesser})c/{light_distance} oblique"
    speed = Fraction(greater, light_distance)
    numerator = str(speed.numerator) if speed.numerator > 1 else ""
    denominator = f"/{speed.denominator}" if speed.denominator > 1 else ""
    direction = "diagonal" if lesser else "orthogonal"
    return f"{numerator}c{denominator} {direction}"


def describe_identity(identity: Identity) -> str:
    """Return a phrase such as `a period 30 gun`."""
    template = {
        "empty": "an empty colony",
        "still life": "a still life",
        "oscillator": "a period {period:,} oscillator",
        "spaceship": "a period {period:,} spaceship moving at {speed}",
        "gun": "a period {period:,} gun",
        "puffer": "a period {period:,} puffer moving at {speed}",
        "rake": "a period {period:,} rake moving at {speed}",
        "breeder": "a breeder",
        "spacefiller": "a spacefiller",
        "dies": "a pattern that dies at generation {end:,}",
        "settles": "a pattern that settles at generation {end:,}",
        "unknown": "a pattern with no known period or end",
    }[identity.kind]
    return template.format(
        period=identity.period, end=identity.settles_at, speed=describe_speed(identity)
    )
