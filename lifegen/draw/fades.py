"""Blends two pictures, for the cross-fade with which `FrameRenderer` may start a scene."""

import numpy as np

from lifegen.base.rendered import Pixels

_ROWS_AT_ONCE = 32  # few enough to stay in the processor's cache


def cross_fade(picture: Pixels, before: Pixels, share: float) -> Pixels:
    """Return a new picture that is `share` of `before`, from 0 to 1, and the rest `picture`."""
    mixed = np.empty_like(picture)
    for top in range(0, len(picture), _ROWS_AT_ONCE):
        rows = slice(top, top + _ROWS_AT_ONCE)
        is_opaque = min(picture[rows, :, 3].min(), before[rows, :, 3].min()) == 255
        mix = _mix_opaque if is_opaque else _mix_translucent
        mixed[rows] = mix(picture[rows], before[rows], share)
    return mixed


def _mix_opaque(picture: Pixels, before: Pixels, share: float) -> Pixels:
    """Mix in 16-bit integers, with weights that add up to 256. Adding 128 rounds the result."""
    weight = np.uint16(round(256 * share))
    mixed: Pixels = (picture * (256 - weight) + before * weight + 128) >> 8
    return mixed


def _mix_translucent(picture: Pixels, before: Pixels, share: float) -> Pixels:
    """Weight each colour by its opacity too, as the colour of a transparent pixel means nothing."""
    new_weight = picture[..., 3:] * np.float32(1 - share)
    old_weight = before[..., 3:] * np.float32(share)
    opacity = new_weight + old_weight
    weighted_sum = picture[..., :3] * new_weight + before[..., :3] * old_weight
    colours = weighted_sum / np.maximum(opacity, 1e-6)
    return np.concatenate([colours, opacity], axis=-1).round().astype(np.uint8)
