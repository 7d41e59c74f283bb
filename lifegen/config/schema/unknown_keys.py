"""Words the error for a key that does not exist, with a hint about what may have been meant.

A wrong hint is worse than none. So a key is suggested only if it is the same key in another
section, lifegen's name for a well-known word, or a slip of the keyboard away.
"""

from collections.abc import Mapping, Sequence

from lifegen.base.errors import find_close_match, quote_value

# What matplotlib, ffmpeg and other programs call some of lifegen's keys.
_OTHER_WORDS_FOR_KEY = {
    "colony": ("pattern", "cells"),
    "duration": ("length", "seconds"),
    "generations": ("frames", "gens", "steps", "iterations", "stop", "end"),
    "plot_range": ("range", "xlim", "ylim", "extent", "zoom", "camera", "view"),
    "output.audio": ("sound", "music"),
    "output.fps": ("framerate", "frame_rate", "interval", "delay"),
    "output.path": ("filename", "file"),
    "output.size": ("figsize", "width", "height", "resolution"),
    "style.background": ("bg", "background_color", "facecolor"),
    "style.colormap": ("cmap", "palette"),
    "style.limits": ("vmin", "vmax", "clim"),
    "style.marker": ("shape",),
    "style.point_size": ("markersize", "cell_size"),
    "style.text_size": ("fontsize", "font_size"),
}
_KEY_OF_OTHER_WORD = {word: key for key, words in _OTHER_WORDS_FOR_KEY.items() for word in words}

# Those words have that meaning only in these sections. The `width` of a label is no picture's size.
_GENERAL_SECTIONS = {"style", "output", "scenes", "panels"}
# This lets one letter be missing from a word of four, or be wrong in a word of six.
_LEAST_SIMILARITY = 0.82


def explain_unknown_key(
    unknown: str, parents: Sequence[str], keys_by_prefix: Mapping[str, list[str]]
) -> str:
    """Return the message for an unknown key, which stands under the keys in `parents`.

    `keys_by_prefix` holds the keys of every section, under a prefix such as "style." or "".
    """
    own_prefix = "".join(f"{parent}." for parent in parents)
    siblings = keys_by_prefix.get(own_prefix, [])
    message = f"unknown key {quote_value(own_prefix + unknown)}"
    is_general = "output." in keys_by_prefix and _GENERAL_SECTIONS.issuperset(parents)
    if is_general and unknown in _KEY_OF_OTHER_WORD:
        return f"{message}; did you mean '{_KEY_OF_OTHER_WORD[unknown]}'?"
    prefixes = sorted(keys_by_prefix, key=_rank_section)
    for prefix in prefixes:
        if unknown in keys_by_prefix[prefix]:
            where = f"under '{prefix.removesuffix('.')}'" if prefix else "at the top level"
            return f"{message}; it belongs {where}, as '{prefix}{unknown}'"
    if match := _find_misspelt_key(unknown, siblings):
        return f"{message}; did you mean '{match}'?"
    for prefix in prefixes:
        if match := _find_misspelt_key(unknown, keys_by_prefix[prefix]):
            return f"{message}; did you mean '{prefix}{match}'?"
    return f"{message}; the keys here are {', '.join(siblings)}"


def _rank_section(prefix: str) -> tuple[int, bool]:
    """Return a sort key that puts outer sections first, and then those that are most used."""
    return prefix.count("."), prefix not in ("style.", "output.")


def _find_misspelt_key(typed: str, keys: Sequence[str]) -> str | None:
    """Return the key that has the same letters in another order, or very nearly the same ones."""
    for key in keys:
        if sorted(key) == sorted(typed):
            return key
    return find_close_match(typed, keys, _LEAST_SIMILARITY)
