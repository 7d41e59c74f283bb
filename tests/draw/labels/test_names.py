"""`style.names`."""

import numpy as np

import lifegen
from lifegen.draw import typesetting
from tests.helpers import bare, cells_in, picture

RED_NAMES = {"names": True, "text_color": "red"}


def find_red(frame):
    """Return the rows and the columns of the pixels that names have touched."""
    return np.nonzero(frame[..., 0].astype(int) - frame[..., 1] > 20)


def test_each_known_object_gets_its_name_and_a_reaction_none(monkeypatch):
    written = []
    outline_lines = typesetting.outline_lines
    monkeypatch.setattr(
        typesetting,
        "outline_lines",
        lambda lines, *rest: written.extend(lines) or outline_lines(lines, *rest),
    )
    names = ["block", "pulsar", "glider", "acorn"]
    parts = [{"name": name, "at": [20 * n, 0]} for n, name in enumerate(names)]
    picture(bare(parts, -10, 80, -25, 10, 6, RED_NAMES))
    assert sorted(written) == ["block", "glider", "pulsar"]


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
