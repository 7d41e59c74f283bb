"""A dark twin is dark in every scene and panel."""

import numpy as np
import pytest
from PIL import Image

import lifegen


@pytest.mark.parametrize("style", [{"background": "#fafafa"}, {"theme": "paper"}])
@pytest.mark.parametrize("level", ["panels", "scenes"])
def test_a_panels_or_a_scenes_own_light_colours_are_ignored(level, style):
    def draw_twin(own_style):
        config = {"colony": "glider", "generations": 1, level: [{"style": own_style}, {}]}
        lifegen.render(config, "a.png", dark=True, size=120)
        return np.array(Image.open("a-dark.png").convert("RGB"))

    twin = draw_twin(style)
    assert np.median(twin) < 50
    assert np.array_equal(twin, draw_twin({}))
