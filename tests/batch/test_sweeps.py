"""`vary`: one config as a batch of variants, or as a grid of panels."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import yaml

import lifegen
from lifegen.config.load.loader import load_variant
from tests import oracle
from tests.helpers import bare, cells_in, cli, files_under, picture, played, write
from tests.planning import plan_source

RULES = {"Life": "B3/S23", "B36/S23": "B36/S23"}
SWEEP = bare({"soup": {"size": 8}}, -12, 11, -12, 11, generations=6) | {
    "vary": {"rule": list(RULES), "colony.soup.seed": "1..2"}
}
TINY = "colony: {soup: {size: 6}}\ngenerations: 2\noutput: {size: 48, format: gif}\n"


def soup(seed):
    return set(lifegen.load_config({"colony": {"soup": {"size": 8, "seed": seed}}}).colony)


def check_films(paths):
    wanted = [(rule, seed) for rule in RULES.values() for seed in (1, 2)]
    for path, (rule, seed) in zip(paths, wanted, strict=True):
        history = oracle.history(soup(seed), 6, rule)
        assert [cells_in(frame, -12, 11) for frame in played(path)] == history


def test_python_writes_each_variant_with_the_first_key_slowest():
    result = lifegen.render(SWEEP, "out/{rule}-{seed:02}.gif")
    names = ["Life-01", "Life-02", "B36-S23-01", "B36-S23-02"]
    assert result.paths == [Path(f"out/{name}.gif") for name in names]
    check_films(result.paths)
    assert lifegen.render(lifegen.load_config(SWEEP), "again.gif").paths[-1].name == (
        "again-B36-S23-2.gif"
    )


def test_the_command_renders_only_the_variants_that_changed():
    write("a.yaml", yaml.safe_dump(SWEEP, sort_keys=False))
    assert "4 rendered" in cli("render", "a.yaml", "--set", "format=gif").stderr
    names = ["a-Life-1", "a-Life-2", "a-B36-S23-1", "a-B36-S23-2"]
    check_films([f"output/{name}.gif" for name in names])
    other = ["--set", "format=gif", "--set", "vary.colony.soup.seed=[1, 5]"]
    assert "a-Life-5.gif is missing" in cli("render", "a.yaml", *other, "--check", status=1).stderr
    assert "2 rendered, 2 unchanged" in cli("render", "a.yaml", *other, "-j", "1").stderr
    # A variant is exactly the config with those values set.
    plain = ["--set", "vary=null", "--set", "rule=Life", "--set", "colony.soup.seed=2"]
    cli("render", "a.yaml", *plain, "-o", "output/a-Life-2.gif", "--check")


def test_setting_a_key_that_varies_picks_its_variants():
    paths = lifegen.render(SWEEP, "a.png", rule="HighLife").paths
    assert [path.name for path in paths] == ["a-HighLife-1.png", "a-HighLife-2.png"]
    write("base.yaml", TINY + "vary: {theme: [dark, neon], colony.soup.seed: 1..3}")
    child = write("child.yaml", "extends: base.yaml\nstyle: {theme: paper}")
    assert [path.stem for path in lifegen.render(child).paths] == [
        f"child-paper-{n}" for n in "123"
    ]


def test_a_field_stands_for_the_value_as_it_was_typed():
    style = {"caption": "{rule}, seed {seed}, {generation}"}
    config = lifegen.load_config(SWEEP, style=style, name="Soup {seed}")
    assert (config.name, config.style.caption) == ("Soup 1", "Life, seed 1, {generation}")


@pytest.mark.parametrize("value", ["../../up", "a/b\\c", "..", "CON", "*", "%04d", "~", "<b>"])
def test_a_value_is_one_plain_name_in_a_path(value):
    config = {"colony": "block", "vary": {"title": [value]}}
    (path,) = lifegen.render(config, "out/{title}.png", size=32).paths
    assert files_under() == [path.as_posix()]
    assert re.fullmatch(r"out/[\w-]+\.png", path.as_posix())
    assert path.stem != "CON"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("vary:\n  colony.soup.sed: [1]", r":5:3: colony: unknown key 'soup.sed'.*'seed'"),
        ("vary:\n  rule: [Life, Lfe]", r":5:16: rule: "),
        ("vary:\n  color: [red, tael]", r":5:16: style.color: unknown colour 'tael'"),
        ("vary:\n  start: -1..1", r":5:3: start: expected a whole number"),
        ("vary:\n  rule: []", r":5: vary.rule: the list of values is empty"),
        ("vary:\n  start: 4..1", r":5: vary.start: the list of values is empty"),
        ("vary:\n  rule: Life", r":5:9: vary.rule: expected a list"),
        ("vary: [rule]", r":4:1: vary: expected keys"),
        ("vary:\n  colony.soup.size: [4]\n  output.size: [9]", r":6: .*both end in `size`"),
        ("vary:\n  start: 1..200\n  step: 1..200", r":4:1: .*40,000 variants.*limit is 10,000"),
        (f"vary:\n  start: 1..{10**30}", r":5: .*more than the limit of 10,000"),
        ("vary:\n  fps: [5, 9]\npanels: vary", r":5:3: `output` is for all the panels"),
        ("vary:\n  start: 0..100\npanels: vary", r":6:9: .*limit is 100 panels"),
        ("panels: vary", r":4:9: panels: this needs a `vary`"),
        ("vary:\n  start: [1, 1]", r"would both be written to"),
    ],
)
def test_a_mistake_is_reported_at_its_line_before_anything_is_drawn(lines, cause):
    write("a.yaml", TINY + lines)
    with pytest.raises(lifegen.LifegenError, match=cause):
        lifegen.render("a.yaml")
    assert files_under() == ["a.yaml"]


def test_the_commands_report_a_later_variants_mistake_first():
    write("a.yaml", TINY + "vary: {rule: [Life, Lfe]}")
    for command in ("render", "validate"):
        assert "a.yaml:4:21: rule" in cli(command, "a.yaml", status=2).stderr
    assert files_under() == ["a.yaml"]


def test_a_path_must_tell_the_variants_apart():
    with pytest.raises(lifegen.LifegenError, match=r"seed 2\) would both.*add \{seed\} to it"):
        lifegen.render(SWEEP, "{rule}.gif")
    with pytest.raises(lifegen.LifegenError, match="did you mean 'seed'"):
        lifegen.render(SWEEP, "{sed}.gif")


def test_a_variant_does_not_replace_a_file_of_the_users():
    mine = write("a-B36-S23-2.gif", "mine")
    with pytest.raises(lifegen.LifegenError, match="force"):
        lifegen.render(SWEEP, "a.gif")
    assert (files_under(), mine.read_text()) == ([mine.name], "mine")


def test_a_gallery_has_a_card_for_each_variant_and_keeps_them_if_the_sweep_breaks():
    def items():
        return json.loads(Path("site/gallery.json").read_bytes())["items"]

    write("in/soup.yaml", TINY + "vary: {colony.soup.seed: 1..2, title: [<b>x</b>]}")
    cli("gallery", "in", "-o", "site")
    assert [item["name"] for item in items()] == [f"soup (seed {n}, title <b>x</b>)" for n in "12"]
    assert "<b>x" not in Path("site/index.html").read_text("utf-8")
    offered = lifegen.load_config("site/media/soup-2-b-x-b.yaml")
    assert (
        offered.colony == lifegen.load_config({"colony": {"soup": {"size": 6, "seed": 2}}}).colony
    )
    media = files_under("site/media")
    write("in/soup.yaml", TINY + "vary: {rule: [Lfe]}")
    assert cli("gallery", "in", "-o", "site", status=1).stderr.count("error:") == 1
    assert files_under("site/media") == media


def test_panels_of_variants_are_the_panels_that_could_be_listed():
    listed = [{"rule": rule, "start": start} for rule in RULES for start in (0, 3, 9)]
    titles = {"row_titles": list(RULES), "column_titles": [f"Generation {n}" for n in (0, 3, 9)]}
    base = {"colony": {"soup": {"size": 8}}, "generations": 1, "output": {"size": 300}}
    varied = picture(base, vary={"rule": list(RULES), "start": [0, 3, 9]}, panels="vary")
    assert np.array_equal(varied, picture(base, panels=listed, layout=titles))
    assert len(lifegen.render(base, "a.png", vary={"start": [0, 3]}, panels="vary").paths) == 1


def test_with_two_keys_each_value_is_drawn_once_along_an_edge():
    def find_words(values):
        """Return how many runs of red there are along the top and down the right."""
        config = {"colony": "block", "vary": values, "panels": "vary", "generations": 1}
        frame = picture(config, size=400, grid=False, color="black", text_color="red").astype(int)
        is_text = frame[..., 0] - frame[..., 1] > 60
        rows, columns = np.nonzero(frame[..., 0] < 60)
        top, right = rows.min(), columns.max()
        assert not is_text[top:, :right].any()
        edges = is_text[:top, :right].any(axis=0), is_text[top:, right:].any(axis=1)
        return [1 + (np.diff(np.flatnonzero(edge)) > 12).sum() for edge in edges]

    assert find_words({"rule": list(RULES), "start": [0, 3, 9]}) == [3, 2]
    assert find_words({"start": [0, 3, 9], "rule": list(RULES)}) == [2, 3]


def test_with_one_key_each_panel_says_its_value_once():
    def texts(**style):
        vary = {"colony.soup.seed": range(1, 3)}
        base = {"colony": {"soup": {"size": 8}}, "style": style}
        config = lifegen.load_config(base, vary=vary, panels="vary")
        return [(panel.style.title, panel.style.caption) for panel in config.panels]

    assert texts() == [("seed = 1", None), ("seed = 2", None)]
    assert texts(caption="#{seed}") == [(None, "#1"), (None, "#2")]


def test_the_shorthand_for_panels_has_fields_and_ranges_too():
    config = {"colony": {"soup": {"size": 8}}, "panels": {"colony.soup.seed": "4..5"}}
    panels = lifegen.load_config(config, caption="{seed}").panels
    assert [panel.style.caption for panel in panels] == ["4", "5"]


def test_a_field_shows_no_folder_outside_the_configs_own():
    far = write("private/g.rle", "3o!").resolve()
    write("in/near/h.rle", "3o!")
    write("in/a.yaml", f"vary: {{colony: ['{far}', ../private/g.rle, near/h.rle], rule: [/2/3]}}")
    config = lifegen.load_config("in/a.yaml", name="{colony} {rule}")
    names = [load_variant(config, number).name for number in range(3)]
    assert names == ["g.rle /2/3", "g.rle /2/3", "near/h.rle /2/3"]


def test_a_caption_does_not_show_a_value_that_its_scene_or_panel_overrules():
    scenes = [{"duration": 1, "rule": "HighLife", "panels": {"start": [5, 6]}}]
    film = {"colony": "glider", "scenes": scenes, "vary": {"rule": ["Seeds"], "start": [0]}}
    config = lifegen.load_config(film, caption="{rule} {start}", name="{rule}")
    assert [panel.style.caption for panel in config.spec.panels] == ["{rule} 5", "{rule} 6"]
    assert config.name == "Seeds"


def test_a_field_in_the_caption_of_varied_panels_gets_no_warning():
    config = SWEEP | {"generations": 1, "panels": "vary", "output": {"size": 300}}
    assert lifegen.render(config, "a.png", caption="{seed}").warnings == []


def test_the_frames_of_two_variants_cannot_run_together():
    with pytest.raises(lifegen.LifegenError, match="would run into the frame's number"):
        lifegen.render(SWEEP, "{rule}{seed}%d.png")


@pytest.mark.parametrize("more", [{}, {"panels": "vary"}])
def test_a_series_that_varies_still_gives_a_caption_its_numbers(more):
    sweep = {"colony": "block", "vary": {"series.t": [[1, 2], [4, 5]]}, "generations": 2, **more}
    panel = plan_source(sweep, caption="t={t:.1f}").panels[-1]
    assert panel.annotations_at(0, 0, 4).overlays[-1].content == ("t=4.0" if more else "t=1.0")


def test_a_field_that_is_both_varied_and_a_series_is_refused_in_a_caption():
    config = write("a.yaml", "series: {seed: [1]}\nvary: {colony.soup.seed: 1..2}")
    settings = {"colony": {"soup": {"size": 4}}, "generations": 1, "path": "{seed}.png"}
    lifegen.load_config(config, **settings)
    with pytest.raises(lifegen.LifegenError, match=r"a\.yaml:2:8: .* or for the series `seed`"):
        lifegen.load_config(config, caption="{seed}", **settings)
