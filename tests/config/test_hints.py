"""The hints in errors about keys and sources that do not exist."""

import pytest

import lifegen
from tests.helpers import cli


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
