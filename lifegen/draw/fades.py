"""Cross-fades."""

import numpy as np

from lifegen.base.rendered import Pixels

_ROWS_AT_ONCE = 32  # few enough to stay in the processor's cache


def cross_faded(picture: Pixels, before: Pixels, share: float) -> Pixels:
    """A picture with that share of the one before."""
    mixed = np.empty_like(picture)
    for top in range(0, len(picture), _ROWS_AT_ONCE):
        rows = slice(top, top + _ROWS_AT_ONCE)
        is_opaque = min(picture[rows, :, 3].min(), before[rows, :, 3].min()) == 255
        mix = _opaque_mix if is_opaque else _translucent_mix
        mixed[rows] = mix(picture[rows], before[rows], share)
    return mixed


def _opaque_mix(picture: Pixels, before: Pixels, share: float) -> Pixels:
    weight = np.uint16(round(256 * share))
    mixed: Pixels = (picture * (256 - weight) + before * weight + 128) >> 8
    return mixed


def _translucent_mix(picture: Pixels, before: Pixels, share: float) -> Pixels:
    """Each colour counts by its opacity, as that of a clear pixel means nothing."""
    new = picture[..., 3:] * np.float32(1 - share)
    old = before[..., 3:] * np.float32(share)
    colours = (picture[..., :3] * new + before[..., :3] * old) / np.maximum(new + old, 1e-6)
    return np.concatenate([colours, new + old], axis=-1).round().astype(np.uint8)
