"""The hints in errors about keys and sources that do not exist."""

import pytest

import lifegen
from tests.helpers import cli, picture


def error_for(**keys):
    with pytest.raises(lifegen.LifegenError) as caught:
        lifegen.load_config({"colony": "glider"} | keys)
    return str(caught.value)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("speeed", "speed"),
        ("fsp", "output.fps"),
        ("trails", "style.trail"),
        ("frames", "generations"),
        ("cmap", "style.colormap"),
        ("vmin", "style.limits"),
        ("width", "output.size"),
        ("font_size", "style.text_size"),
    ],
)
def test_a_slip_or_another_programs_word_gets_the_right_key(typed, meant):
    assert error_for(**{typed: 1}).endswith(f"did you mean '{meant}'?")


@pytest.mark.parametrize("typed", ["linewidth", "sharp", "ticket", "quality", "opacity"])
def test_an_unrelated_key_is_not_suggested(typed):
    assert "the keys here are rule, colony" in error_for(**{typed: 1})


def test_a_misplaced_key_is_sent_to_the_likeliest_section():
    assert "as 'style.color'" in error_for(color="red")


def test_another_programs_word_means_nothing_inside_a_label():
    assert "output.size" not in error_for(style={"labels": [{"text": "a", "height": 2}]})


@pytest.mark.parametrize("command", [["gallery", "-o", "site"], ["render"], ["validate"]])
def test_a_missing_folder_is_not_called_a_missing_colony(command):
    message = cli(*command, "my/patterns/", status=2).stderr
    assert "there is no file" in message
    assert "colony" not in message


SOUP = {"soup": {"size": 8}}


def test_the_hint_for_a_panels_seed_works_when_it_is_followed():
    assert "as 'colony.soup.seed'" in error_for(colony=SOUP, panels={"seed": [1, 2]})
    spelt_out = [{"colony": {"soup": {"size": 8, "seed": seed}}} for seed in (1, 2)]
    wanted = picture({"panels": spelt_out}, generations=1, size=80)
    for panels in [
        {"colony.soup.seed": [1, 2]},
        {"colony": {"soup": {"seed": [1, 2]}}},
        {"colony": {"soup": {"size": [8, 8], "seed": [1, 2]}}},
    ]:
        assert (picture({"colony": SOUP, "panels": panels}, generations=1, size=80) == wanted).all()


def test_a_panel_can_turn_the_colony_that_it_shares():
    turned = [{"colony": {"name": "glider", "rotate": angle}} for angle in (0, 90)]
    config = {"colony": "glider", "panels": {"colony.rotate": [0, 90]}}
    assert (picture(config, generations=1) == picture({"panels": turned}, generations=1)).all()


def test_a_hint_lists_only_what_a_panel_or_a_scene_can_have():
    assert error_for(panels={"zzz": [1, 2]}).endswith("plot_range, style, name, expect, extends")
    assert "under `output`, beside them" in error_for(panels={"fps": [1, 2]})
    assert "under `layout`, beside them" in error_for(panels={"columns": [1, 2]})
    assert "in the top level's `output`" in error_for(scenes=[{"fps": 1}])


@pytest.mark.parametrize(
    ("caption", "hint"),
    [
        ("{gen}", "did you mean {generation}?"),
        ("{Population}", "did you mean {population}?"),
        ("{generation:wide}", "a number can have one of Python's formats"),
        ("{weather}", "the fields are {generation}, {population}"),
    ],
)
def test_a_field_that_is_not_filled_in_gets_a_warning(caption, hint):
    (warning,) = lifegen.render("block", "a.png", caption=caption, size=80).warnings
    assert caption in warning
    assert hint in warning


def test_braces_in_a_formula_or_round_a_set_get_no_warning():
    caption = r"$\mathrm{gen}^{{generation}}$ {2, 3}"
    assert lifegen.render("block", "a.png", caption=caption, math=True, size=80).warnings == []
