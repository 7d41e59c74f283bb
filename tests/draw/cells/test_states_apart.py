"""In every theme, a reader can tell the first states of a rule from one another."""

from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageCms

from lifegen.config.themes import describe_themes
from tests.helpers import picture

TO_LAB = ImageCms.buildTransform(
    ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB"), "RGB", "LAB"
)


def least_distance(config, states, **keys):
    """Return the least CIELAB distance among a row of cells and the empty one after them."""
    limits = [[-0.5, states + 0.5], [-0.5, 0.5]]
    plain = {"grid": False, "frame": False, "margin": 0, "overlay": False}
    frame = picture(config, plot_range=limits, size=[16 * (states + 1), 16], **plain, **keys)
    image = ImageCms.applyTransform(Image.fromarray(frame[8:9, 8::16, :3]), TO_LAB)
    colours = np.array([image.getpixel((x, 0)) for x in range(states + 1)])
    return min(np.linalg.norm((a - b) * (100 / 255, 1, 1)) for a, b in combinations(colours, 2))


@pytest.mark.parametrize("theme", describe_themes())
def test_eight_numbered_states_are_far_apart(theme):
    distance = least_distance({"boards": [[list(range(1, 9))]]}, 8, theme=theme)
    assert distance > (11 if theme == "print" else 22)  # Nine greys can be no farther apart.


@pytest.mark.parametrize("keys", [{"background": "orange"}, {"color": "#56b4e9"}])
def test_states_keep_away_from_the_users_own_colours(keys):
    assert least_distance({"boards": [[list(range(1, 9))]]}, 8, **keys) > 22


@pytest.mark.parametrize("theme", describe_themes())
@pytest.mark.parametrize(
    ("cells", "rule"),
    [("ABCDEF", "LifeHistory"), ("ABC", "/2/4"), ("ABCDEF", "/2/7"), ("ABCDEFGH", "/2/9")],
)
def test_marks_and_stages_of_dying_can_be_told_apart(theme, cells, rule):
    colony = f"x = {len(cells)}, y = 1, rule = {rule}\n{cells}!"
    assert least_distance({"colony": colony, "generations": 1}, len(cells), theme=theme) > 5
