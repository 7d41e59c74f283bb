"""`series`: the user's own numbers, in captions, graphs and tables."""

import csv
import math
import pickle
from pathlib import Path

import numpy as np
import pytest

import lifegen
from lifegen.config.export import make_standalone_config
from lifegen.config.load import loader
from lifegen.config.load.overrides import override_from_assignment
from tests.helpers import cli, write
from tests.planning import plan_panel, plan_source, render_frames

BOARDS = np.ones((3, 2, 2), bool)


def table(source="block", **keys):
    lifegen.render(source, "out.csv", force=True, **keys)
    header, *rows = csv.reader(Path("out.csv").read_text("utf-8").splitlines())
    return {name: list(column) for name, *column in zip(header, *rows, strict=True)}


def refusal(source="block", **keys):
    with pytest.raises(lifegen.LifegenError) as caught:
        lifegen.render(source, "a.gif", size=40, **keys)
    assert not Path("a.gif").exists()
    return str(caught.value)


def test_a_caption_shows_each_generations_number():
    keys = {"generations": 3, "size": [300, 100]}
    series = {"Time (s)": np.array([0, 0.126, -1.5]), "n": [1234567, 2, 3]}
    shown = lifegen.frames("block", series=series, caption="{Time (s):.2f} {n}", **keys)
    for frame, text in zip(shown, ["0.00 1234567", "0.13 2", "-1.50 3"], strict=True):
        assert np.array_equal(frame, next(lifegen.frames("block", caption=text, **keys)))


def test_a_table_has_a_column_for_each_series():
    series = {"E": np.ma.masked_equal([0.1, 9, -2e-30], 9), "n": range(3)}
    found = table(series=series, generations=3)
    assert (found["E"], found["n"]) == (["0.1", "", "-2e-30"], ["0", "1", "2"])


def test_a_name_stays_text_in_a_table():
    names = ["=1+1", "-E", "@a", 'a,"b"', "x;=1", "Δ"]
    found = table(series=dict.fromkeys(names, (1,)), generations=1)
    assert list(found)[2:] == ["'=1+1", "'-E", "'@a", 'a,"b"', "x;'=1", "Δ"]


def test_scenes_and_panels_inherit_series_by_name():
    scenes = [
        {"generations": 1, "series": {"b": [5, 6, 7]}},
        {"generations": 1},
        {"generations": 1, "series": {"a": None}},
        {"generations": 1, "colony": "blinker"},
    ]
    found = table(series={"a": [1, 2], "b": [3]}, scenes=scenes)
    assert (found["a"], found["b"]) == (["1", "2", "", "1"], ["5", "6", "7", "3"])
    write("b.csv", "a\n8\n9\n")
    found = table(series={"a": [1, 2]}, panels=[{"start": 1}, {"series": "b.csv"}], generations=1)
    assert (found["a_1"], found["a_2"]) == (["2"], ["8"])


def test_a_generator_may_fill_a_series_as_it_runs():
    energy = []

    def run():
        while True:
            energy.append(len(energy) / 2)
            yield BOARDS[0]

    found = table({"boards": run()}, series={"energy": energy}, generations=3)
    assert found["energy"] == ["0.0", "0.5", "1.0"]


def test_the_number_of_the_last_board_is_held_with_it():
    panels = [{"boards": BOARDS[:2]}, {"boards": BOARDS}]
    found = table({"panels": panels}, series={"t": [1, 2, 3]})
    assert (found["t_1"], found["t_2"]) == (["1", "2", "2"], ["1", "2", "3"])


CLEAN = "t,E\n0,1.5\n0.5,-2\n"
SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "semicolons": b"t;E\n0;1,5\n0,5;-2\n",
    "sep": b"sep=;\nt;E\n0;1,5\n0,5;-2\n;\n\n",
    "quoted commas": b't,E\n0,"1,5"\n"0,5",-2\n',
    "pandas": b",t,E\n0,0.0,1.5\n1,0.5,-2.0\n",
    "r": b'"t" "E"\n"1" 0 1.5\n"2" 0.5 -2\n',
    "savetxt": b"# made today\n# t E\n0.0e+00 1.5e+00\n5.0e-01 -2.0e+00\n",
    "savetxt mixed": b"# t,E\n0.0e+00 1.5e+00\n5.0e-01 -2.0e+00\n",
    "title": b"My run\n\nt, E\n0, 1.5\n\n0.5, -2\n\n\n",
    "generation": b"generation,t,E,\n0,0,1.5,\n1,0.5,-2,\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(way):
    Path("s.csv").write_bytes(SAVED[way])
    found = table(series="s.csv", generations=2)
    assert list(found.items())[2:] == [("t", ["0.0", "0.5"]), ("E", ["1.5", "-2.0"])]


@pytest.mark.parametrize(
    "text", ["E (J)\n1,5\n2\nNA\n", 'E (J)\n1.5\n2\n""\n', "# E (J)\n1.5\n2\nnan\n"]
)
def test_a_file_may_have_one_column(text):
    assert table(series=write("s.csv", text), generations=3)["E (J)"] == ["1.5", "2.0", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,E\n0,1\n1,hot\n", "s.csv:3:3: expected a number under 'E', not 'hot'"),
        ("t,E\nslow,hot\n1,2\n", "s.csv:2:1: expected a number under 't'"),
        ("t,E\n0,1\n#REF!,2\n", "s.csv:3:1: expected a number under 't'"),
        ("0,1\n1,2\n", "s.csv:1:1: expected a header"),
        ("", "s.csv: expected a header"),
        ("t,t\n0,1\n", "s.csv:1:1: two columns are called 't'"),
        ("t,E\n0,1\n1\n", "s.csv:3:1: expected 2 fields"),
        ("t\n0\n\n1\n", "s.csv:3:1: this row is empty"),
        ('t,E\n0,"1,234"\n1,2\n', "s.csv:2:4: the ',' in '1,234' may mark thousands"),
        ("t;E\n0,5;1.234\n1;2\n", "s.csv:2:5: the '.' in '1.234' may mark thousands"),
        ("generation,E\n0,1\n10,2\n", "s.csv:3:1: expected 1, as rows count from 0"),
        ("t,population\n0,1\n1,2\n", "s.csv:1: lifegen fills in 'population' itself"),
        ("t,E\n0,1\n", "s.csv:1: series: 't' has 1 number, but needs 2"),
    ],
)
def test_a_files_mistakes_are_reported_at_their_lines(text, message):
    write("s.csv", text)
    assert message in refusal(series="s.csv", generations=2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("series: {t: [1, 2]}", "a.yaml:3:10: series: 't' has 2 numbers, but needs 3"),
        ("series: {t: [1, x, 3]}", "a.yaml:3:17: series: 't' needs a number for generation 1"),
        ("series: {t: 4}", "a.yaml:3:13: series: expected a list of numbers"),
        ("series: {rule: [1, 2, 3]}", "a.yaml:3:10: series: lifegen fills in 'rule'"),
        ("series: [1, 2, 3]", "a.yaml:3:9: series: expected names and their numbers"),
        ("style: {graph: true, graph_series: E}", "a.yaml:3:36: style.graph_series: there is no"),
    ],
)
def test_a_configs_mistakes_are_reported_at_their_lines(line, message):
    assert message in refusal(write("a.yaml", f"colony: block\ngenerations: 3\n{line}\n"))


@pytest.mark.parametrize("given", [np.ones((3, 2)), iter([1]), [1j], np.array(["a"]), [[1, 2]]])
def test_what_is_no_list_of_numbers_is_refused(given):
    assert "'t'" in refusal(series={"t": given}, generations=1)


def test_only_unknown_fields_get_a_warning():
    keys = {"series": {"Time": [1]}, "caption": "{Time:.1f} {time}", "size": 100}
    (warning,) = lifegen.render("block", "a.png", **keys).warnings
    assert warning == "{time} in a caption is drawn as typed; did you mean {Time}?"


def test_a_changed_file_makes_the_output_stale():
    write("s.csv", CLEAN)
    path = write("a.yaml", "{colony: block, series: s.csv, output: {path: a.png, size: 40}}")
    assert Path("s.csv") in lifegen.load_config(path).origin.inputs
    lifegen.render(path)
    cli("render", path, "--check")
    write("s.csv", CLEAN.replace("1.5", "1.6"))
    cli("render", path, "--check", status=1)


@pytest.mark.parametrize("keys", ["generations: 2", "scenes: [{generations: 1}, {generations: 1}]"])
def test_a_config_takes_its_series_wherever_it_goes(keys):
    write("s.csv", "t,E\n0,\n0.5,1e-120\n")
    path = write("a.yaml", f"colony: block\nseries: s.csv\n{keys}")
    config = lifegen.load_config(path)
    wanted = table(config)
    Path("s.csv").unlink()
    assert table(write("copy.yaml", make_standalone_config(config, "2o$2o!"))) == wanted
    copy = pickle.loads(pickle.dumps(config))
    assert copy.spec.panels[0].series == config.spec.panels[0].series


def test_set_gives_a_series_and_a_legends_title():
    assignments = ["series.Colour-Sum=[1, 2]", "legend=Height: m"]
    config = loader.load("block", list(map(override_from_assignment, assignments)))
    assert table(config, generations=2)["Colour-Sum"] == ["1", "2"]
    assert config.style.legend == "Height: m"


@pytest.mark.parametrize("graph", [True, "only"])
@pytest.mark.parametrize("scale", [-1, 1e-200, 0.003, 1e250])
def test_a_graph_fills_its_height_at_any_scale_and_leaves_gaps(graph, scale):
    numbers = scale * np.array([2, 3, math.nan, math.inf, 3, 4])
    keys = {"series": {"x": numbers}, "graph_series": "x", "color": "red", "size": [400, 400]}
    (frame,) = render_frames(plan_source({"boards": np.zeros((6, 2, 2))}, graph=graph, **keys), [2])
    rows, columns = np.nonzero(frame[..., 0].astype(int) - frame[..., 1] > 110)
    assert np.ptp(rows) > (200 if graph == "only" else 30)
    assert np.diff(np.unique(columns)).max() == pytest.approx(0.6 * np.ptp(columns), rel=0.05)


@pytest.mark.parametrize("numbers", [[0, 0], [7.5, 7.5], [math.nan, math.nan]])
def test_a_flat_or_empty_series_has_a_graph(numbers):
    keys = {"series": {"x": numbers}, "graph_series": "x", "generations": 2, "size": 200}
    for graph in (True, "only"):
        assert next(lifegen.frames("block", graph=graph, **keys))[-60:].min() < 128


def test_a_long_series_is_a_band_that_misses_no_peak():
    numbers = np.arange(20_001) % 2.0
    numbers[12_345] = -9
    keys = {"series": {"x": numbers}, "graph": "only", "graph_series": "x"}
    points = plan_panel("block", generations=20_001, step=5000, **keys).graph_points
    assert len(points) < 500
    assert {(point.low, point.high) for point in points[1:-1]} == {(0, 1), (-9, 1)}
