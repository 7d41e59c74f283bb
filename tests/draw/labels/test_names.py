"""`style.names`."""

import numpy as np
import pytest

import lifegen
from tests.helpers import bare, cells_in, picture

RED_NAMES = {"names": True, "text_color": "red"}


def find_red(frame):
    """Return the rows and the columns of the pixels that names have touched."""
    return np.nonzero(frame[..., 0].astype(int) - frame[..., 1] > 20)


@pytest.mark.parametrize("name", ["block", "pulsar", "glider", "acorn"])
def test_each_known_object_gets_its_name_and_a_reaction_none(name):
    def measure_ink(colony, **style):
        frame = picture(bare(colony, -20, 30, -30, 20, 8, RED_NAMES | style, generations=1))
        return (frame[..., 0].astype(int) - frame[..., 1]).sum()

    as_a_label = measure_ink([], labels=[{"text": name, "at": [0, 0], "size": "7/9"}])
    assert measure_ink(name) == pytest.approx(0 if name == "acorn" else as_a_label, rel=0.002)


def test_names_cover_no_cell():
    colony = lifegen.load_config({"colony": {"soup": {"size": 50}}}).colony
    cells = {(x, y) for x, y in lifegen.evolve(colony, 300) if max(abs(x), abs(y)) <= 40}
    plain = picture(bare(cells, -40, 40, -40, 40, 8))
    named = picture(bare(cells, -40, 40, -40, 40, 8, RED_NAMES))
    assert cells_in(plain, -40, 40, 8) == cells
    assert len(find_red(named)[0]) > 500
    assert (named[plain == 0] == 0).all()


def test_a_name_stays_still_beside_an_oscillator_and_glides_with_a_ship():
    def trace(name):
        config = bare(name, -20, 25, -20, 15, 8, RED_NAMES, generations=15)
        return [tuple(map(min, find_red(frame))) for frame in lifegen.frames(config)]

    assert len(set(trace("pentadecathlon"))) == 1
    assert np.diff(trace("glider"), axis=0).tolist() == 14 * [[2, 2]]
