"""An identity as Life's players say it."""

from fractions import Fraction

from lifegen.analysis.identity import Identity, speed_of_light


def speed_of(identity: Identity) -> str | None:
    """A spaceship's speed as Life's players write it: `c/4 diagonal`, `2c/5 orthogonal`."""
    if not (identity.displacement and any(identity.displacement)):
        return None
    lesser, greater = sorted(map(abs, identity.displacement))
    light = (identity.period or 1) * speed_of_light(identity)  # cells that it crosses meanwhile
    if lesser not in (0, greater):
        return f"({greater},{lesser})c/{light} oblique"
    cells, time = Fraction(greater, light).as_integer_ratio()
    fraction = f"{cells if cells > 1 else ''}c{f'/{time}' if time > 1 else ''}"
    return f"{fraction} {'diagonal' if lesser else 'orthogonal'}"


def in_words(identity: Identity) -> str:
    """Such as `a period 30 gun`."""
    words = {
        "empty": "an empty colony",
        "still life": "a still life",
        "oscillator": "a period {period:,} oscillator",
        "spaceship": "a period {period:,} spaceship moving at {speed}",
        "gun": "a period {period:,} gun",
        "puffer": "a period {period:,} puffer moving at {speed}",
        "rake": "a period {period:,} rake moving at {speed}",
        "breeder": "a breeder",
        "dies": "a pattern that dies at generation {end:,}",
        "settles": "a pattern that settles at generation {end:,}",
        "unknown": "a pattern with no known period or end",
    }[identity.kind]
    return words.format(period=identity.period, end=identity.settles_at, speed=speed_of(identity))
