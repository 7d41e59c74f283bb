"""`--set` reaches an item of any list by its number, from 1."""

import pytest

import lifegen
from lifegen.config.load.loader import load
from lifegen.config.load.overrides import override_from_assignment
from tests import oracle
from tests.helpers import write

BLOCK = {(0, 0), (1, 0), (0, -1), (1, -1)}
CONFIG = """
colony:
  - block
  - {name: block, at: [9, 9]}
plot_range: [{at: 0, range: 5}, {at: 9, range: 50}]
style:
  colormap: [red, blue]
  labels: {text: one, at: [0, 0]}
"""


def with_set(assignment):
    return load(write("a.yaml", CONFIG), [override_from_assignment(assignment)])


@pytest.mark.parametrize(
    ("assignment", "first", "second"),
    [
        ("colony.2.at=[3,4]", (0, 0), (3, 4)),
        ("colony.1.at=[3,4]", (3, 4), (9, 9)),
        ("colony.2.at.1=20", (0, 0), (20, 9)),
        ("colony.2=block", (0, 0), (0, 0)),
    ],
)
def test_a_part_can_be_moved_or_replaced(assignment, first, second):
    cells = oracle.moved(BLOCK, *first) | oracle.moved(BLOCK, *second)
    assert set(with_set(assignment).colony) == cells


@pytest.mark.parametrize("number", [1, 2])
def test_a_part_can_take_another_form(number):
    assert with_set(f"colony.{number}.text=o!").colony.population == 5


def test_other_lists_and_a_single_item_that_stands_for_one():
    assert with_set("plot_range.2.at=20").plot_range[1].at == 20
    assert with_set("style.colormap.2=lime").style.colormap == ("red", "lime")
    assert with_set("style.labels.1.text=two").style.labels[0].text == "two"


@pytest.mark.parametrize("number", [0, 3])
def test_a_number_outside_the_list_is_refused(number):
    with pytest.raises(lifegen.LifegenError, match=f"N from 1 to 2, not colony.{number}"):
        with_set(f"colony.{number}.at=[3,4]")


def test_a_key_of_style_or_output_can_be_set_without_its_section():
    assignments = ["theme=dark", "fps=10", "title=One: two", "Text-Colour=red"]
    config = load("glider", [override_from_assignment(each) for each in assignments])
    assert (config.style.theme, config.style.title) == ("dark", "One: two")
    assert (config.style.text_color, config.output.fps) == ("red", 10)
