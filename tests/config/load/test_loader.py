import json
import re

import jsonschema
import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import lifegen
from lifegen import LifegenError, load_config
from lifegen.config.load import loader
from lifegen.config.load.overrides import override_from_assignment
from lifegen.config.model import make_json_schema
from tests.helpers import ROOT, write


def load(text):
    return load_config(write("c.yaml", text if "colony" in text else f"colony: glider\n{text}"))


def value_at(config, path):
    for key in path.split("."):
        config = getattr(config, key)
    return config


@pytest.mark.parametrize(
    ("typed", "path", "value"),
    [
        ("style: {color: 001100}", "style.color", "#001100"),
        ("style: {colour: FF0000}", "style.color", "#ff0000"),
        ("style: {color: [1, 0, 0.2]}", "style.color", "#ff0033"),
        ("style: {color: Tab:Blue}", "style.color", "tab:blue"),
        ("generations: 1e3", "generations", 1000),
        ("generations: 1_000", "generations", 1000),
        ('generations: "600"', "generations", 600),
        ("generations: 010", "generations", 10),
        ("start: 2^70", "start", 2**70),
        ("style: {grid: on}", "style.grid", True),
        ("output: {loop: no}", "output.plays", 1),
        ("output: {loop: 3}", "output.plays", 3),
        ("style: {title: no}", "style.title", "no"),
        ("style: {title: 2024}", "style.title", "2024"),
        ("style:\n  title: 12:30", "style.title", "12:30"),
        ("style: {theme: Dark}", "style.background", "#0d1117"),
        ("style: {theme: neon, color: red}", "style.color_by", "none"),
        ("plot_range: {{-50, 50}, {-50, 50}}", "plot_range", (-50, 50, -50, 50)),
        ("plot_range: {x: [-1, 2], y: [0, 0.5]}", "plot_range", (-1, 2, 0, 0.5)),
        ("plot_range: 12.5", "plot_range", (-12.5, 12.5, -12.5, 12.5)),
        ("plot_range: 50", "plot_range", (-50, 50, -50, 50)),
        ("output: {size: 1080p}", "output.size", (1920, 1080)),
        ("output: {size: 640x480}", "output.size", (640, 480)),
        ("output: {max_size: 1.5 MB}", "output.max_size", 1_500_000),
        ("rule: 23/36", "rule", "B36/S23"),
        ("style:\noutput:", "output.size", 720),
        ("style: {<<: {trail: 3, frame: yes}, trail: 4}", "style.trail", 4),
    ],
)
def test_values_are_read_by_their_key(typed, path, value):
    assert value_at(load(typed), path) == value


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_windows_saves_it(encoding):
    path = write("c.YML", "colony: glider\r\nname: Café\r\n".encode(encoding))
    assert load_config(path).name == "Café"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("style:\n  color: #ff0000", 'c.yaml:3:10: .*quote it: color: "#ff0000"'),
        ("style:\n  colormap: [#fff, #000]", "c.yaml:3.*quotes"),
        ("step: 1\nstep: 2", "c.yaml:3:1: 'step' is given twice"),
        ("style: {color: red, colour: blue}", "given twice"),
        ("generatons: 5", "c.yaml:2:1: .*did you mean 'generations'"),
        ("fps: 5", "c.yaml:2:1: .*output.fps"),
        ("style: {step: 5}", "top level"),
        ("colony: [[0.5, 1]]", "c.yaml:1:11: .*whole number"),
        ("colony: [[1, 2, 3]]", "two numbers"),
        ("colony:\n  .O.\n  ..O\n  OOO", r"folds rows into one line unless they follow a \|"),
        ("colony:\n  ***\n  *..", r"\|"),
        ("colony: {name: glider, file: c.yaml}", "not file and name"),
        ("colony: {rotate: 90}", "needs one of"),
        ("colony: [glider, replicator]", "different rules"),
        ("colony: glider.rle", "c.yaml:1:9: .*no file"),
        ("plot_range: [[5, -5], [0, 1]]", "reversed"),
        ("plot_range: [[0, 1], [2, 2]]", "empty"),
        ("plot_range: [{at: 9, range: 5}, {at: 3, range: 5}]", "forward"),
        ("plot_range: folow", "did you mean 'follow'"),
        ("generations: 0", "c.yaml:2:14: generations"),
        ("generations: true", "whole number"),
        ("output: {fps: -1}", "output.fps"),
        ("output: {fps: .nan}", "output.fps"),
        ("style: {color: bleu}", "did you mean 'blue'"),
        ("style: {colormap: virdis}", "did you mean 'viridis'"),
        ("style: {theme: drak}", "did you mean 'dark'"),
        ("style:\n  caption: {generation}", "quotes"),
        ("style: dark", "mapping"),
        ("extends: c.yaml", "cycle"),
        ("style:\n\tgrid: true", "c.yaml:3:1: .*tabs"),
        ("name: !!python/object/apply:os.getcwd []", "c.yaml:2:7: .*not allowed"),
        ("# no colony here", "empty"),
        ("name: colony", "'colony' is required"),
        ("---\nstep: 2", "one YAML document"),
        ("name: \x07\n" + 100 * "#", "c.yaml:2:7: .*control character"),
    ],
)
def test_mistakes_are_located_and_explained(typed, message):
    with pytest.raises(LifegenError, match=message):
        load(typed)


def test_all_mistakes_come_at_once_in_order():
    with pytest.raises(LifegenError) as error:
        load("colony: glidr\ngeneratons: 1\nstyle:\n  color: nope\n  theme: nope\noutput: {fps: 0}")
    assert re.findall(r"c\.yaml:(\d+):\d+", str(error.value)) == ["1", "2", "4", "5", "6"]


def test_extends_merges_mappings_and_keeps_paths_relative_to_their_file():
    write("shared/row.rle", "3o!")
    write("shared/ink.yaml", "theme: dark\ncolor: teal")
    write("shared/base.yaml", "colony: row.rle\ntags: [a, b]\nstyle: {theme: ink.yaml, trail: 2}")
    config = load_config(
        write("c.yaml", "extends: shared/base.yaml\ntags: [c]\nstyle: {frame: true}")
    )
    style = config.style
    assert (config.colony.population, config.tags) == (3, ("c",))
    assert (style.color, style.background, style.trail, style.frame) == ("teal", "#0d1117", 2, True)


def test_a_mistake_in_a_base_file_names_that_file():
    write("base.yaml", "colony: glider\nstep: -1")
    with pytest.raises(LifegenError, match=r"base\.yaml:2:7"):
        load_config(write("c.yaml", "extends: base.yaml"))


def test_overrides():
    typed = ["style.color=#00f", "style.caption={generation}: x", "colony={text: 2o!}", "start=7"]
    config = loader.load({"colony": {"name": "glider"}}, [*map(override_from_assignment, typed)])
    assert (config.style.color, config.style.caption) == ("#0000ff", "{generation}: x")
    again = load_config(config, fps=3, style={"trail": 1})
    assert (len(again.colony), again.start, again.output.fps, again.style.trail) == (2, 7, 3, 1)
    assert again.style.color == "#0000ff"


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(json.dumps(make_json_schema()))
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("configs/**/[!_]*.yaml")), ids=lambda path: path.stem
)
def test_shipped_configs_load_and_fit_the_schema(path, validator):
    assert load_config(path).name
    validator.validate(yaml.safe_load(path.read_text("utf-8")))


@pytest.mark.parametrize(
    "bad", [{}, {"colony": "a", "fps": 1}, {"colony": {"nme": "a"}}, {"colony": "a", "step": 0}]
)
def test_the_schema_rejects_mistakes(bad, validator):
    with pytest.raises(jsonschema.ValidationError):
        validator.validate(bad)


SAMPLE = """\
colony: [{name: glider, at: [1, 2], rotate: 90}, {soup: {size: [3, 3]}}, "2o!", [(0, 1)]]
plot_range: [{at: 0, range: {{-5, 5}, {0, 9}}}]
style: &s {color: red, grid: {x: [1]}, labels: [{text: a, at: [1, 2]}], colormap: [red, blue]}
output: {size: 20x20, path: [a.gif], hold: [1, 2], loop: 2}
"""
EDITS = st.tuples(
    st.integers(0, len(SAMPLE)), st.integers(0, 9), st.text('[]{}:,-*&s!0e.~ \n"', max_size=3)
)


@settings(max_examples=400)
@given(st.lists(EDITS, max_size=2))
def test_mangled_yaml_gives_a_config_or_a_lifegen_error(edits):
    text = SAMPLE
    for at, removed, inserted in edits:
        text = text[:at] + inserted + text[at + removed :]
    try:
        assert isinstance(load_config(write("c.yaml", text)).colony, lifegen.Colony)
    except LifegenError as error:
        assert edits
        assert "c.yaml" in str(error)


def test_a_line_that_is_indented_wrongly_is_the_one_that_is_blamed():
    text = "scenes:\n  - {colony: glider, duration: 1}\n- {duration: 2}\n"
    with pytest.raises(lifegen.LifegenError, match=r"a.yaml:3:1: .*how far this line is indented"):
        lifegen.load_config(write("a.yaml", text))


def test_a_missing_file_with_capitals_gets_a_hint():
    write("GUN.rle", "3o!")
    with pytest.raises(LifegenError, match=r"did you mean 'GUN\.rle'"):
        load_config("GUNN.rle")


def test_a_dark_theme_file_is_the_same_with_a_backslash():
    write("themes/night.yaml", "{background: black, color: yellow}")
    for name, path in {"a": "themes/night.yaml", "b": "themes\\night.yaml"}.items():
        lifegen.render("block", f"{name}.png", color="red", dark=path, size=40)
    assert np.array_equal(Image.open("a-dark.png"), Image.open("b-dark.png"))
