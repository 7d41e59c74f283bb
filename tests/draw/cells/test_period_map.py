"""`color_by: period`, read back from pictures and compared with the naive Life."""

import numpy as np
from matplotlib.figure import Figure

import lifegen
from lifegen.draw.legend import list_legend_entries
from tests import oracle
from tests.helpers import bare, colours_in, picture
from tests.planning import plan_source

PARTS = ["pulsar", {"name": "beacon", "at": [17, 0]}, {"name": "mold", "at": [16, -7]}]


def test_each_period_has_one_strong_colour_for_live_cells_and_one_faint_for_dead_ones():
    config = bare(PARTS, -3, 24, -15, 2, style={"color_by": "period"}, generations=12)
    phases = oracle.history(set(lifegen.load_config(config).colony), 12)
    periods = oracle.periods(phases)
    colours = {}
    for frame, live in zip(lifegen.frames(config), phases, strict=True):
        drawn = colours_in(frame, -3, 2)
        assert drawn.keys() == periods.keys()
        for cell, colour in drawn.items():
            assert colours.setdefault((periods[cell], cell in live), colour) == colour
    assert len(set(colours.values())) == len(colours) == 7
    assert len(set(colours[1, True])) == 1  # The stator is grey.
    assert all(sum(colours[period, True]) < sum(colours[period, False]) for period in (2, 3, 4))


def test_the_legend_lists_the_periods_and_panels_agree_on_their_colours():
    panels = [{"colony": "beacon"}, {"colony": "gosper-gun"}]
    plan = plan_source({"panels": panels}, color_by="period", legend=True)
    beacon, gun = map(list_legend_entries, plan.panels)
    assert [entry.text for entry in beacon] == ["stator", "period 2", "period 30"]
    assert gun[:-1] == beacon
    assert gun[-1].text == "other cells"


def test_a_pattern_with_no_cycle_is_drawn_plainly_and_the_user_is_told():
    result = lifegen.render("glider", "a.png", color_by="period", size=64)
    assert "has no period map" in result.warnings[0]


def test_every_state_in_a_map_has_its_periods_colour():
    frame = picture("wireworld-clock", color_by="period", grid=False, size=200)
    assert len(np.unique(frame.reshape(-1, 3), axis=0)) == 2
    (panel,) = plan_source("wireworld-clock", color_by="period", legend=True).panels
    assert [entry.text for entry in list_legend_entries(panel)] == ["period 12"]


def test_an_artist_maps_the_periods_of_new_data_and_its_colour_bar_shows_them():
    artist = lifegen.plot("pulsar", Figure().subplots(), color_by="period")
    handles, labels = artist.legend_elements()
    assert labels == ["stator", "period 3"]
    assert [artist.to_rgba(period) for period in (1, 3)] == [h.get_mfc() for h in handles]
    artist.set_data(lifegen.pattern("pentadecathlon"))
    assert artist.legend_elements()[1] == ["period 15"]
