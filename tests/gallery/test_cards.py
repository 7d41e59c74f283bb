"""A card says nothing that its picture disproves, and a site shows nothing private."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import lifegen
from tests import oracle
from tests.gallery.helpers import cli_here, contents, items
from tests.helpers import ROOT, bare, cells_in, needs_chromium, stored_frames, write

TOKEN = "ghp_secret123"
FILM = "scenes: [{colony: gosper-gun, generations: 2}, {generations: 2, %s}]"
# On a torus a soup is soon identified, as no glider escapes.
SOUP = "colony: {soup: {size: 40}}, rule: 'B3/S23:T40,40', generations: 30"
FADING = bare({(0, 0), (1, 0)}, -8, 7, -8, 7, generations=4)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Builds one site from a folder that is named by its absolute path."""
    folder = tmp_path_factory.mktemp("private-folder")
    src = folder / "src"
    shutil.copytree(ROOT / "tests/released/configs/every-key", src / "_assets")
    sources = {
        "added": FILM % "add: {name: block, at: [5, -1]}",
        "cut": FILM % "remove: [[0, 1], [-9, 0]]",
        "reruled": FILM % "rule: HighLife",
        "plain": FILM % "fade: 0",
        "high": "{colony: gosper-gun, rule: HighLife, generations: 2}",
        "eaten": "{colony: [gosper-gun, {name: eater, at: [36, -22]}], generations: 2}",
        "large": "{colony: {soup: {size: 200}}, rule: B/S, generations: 1}",
        "ruled": f"{{colony: block, rule: {src}/_assets/cycle.rule, generations: 2}}",
        "based": f"{{extends: {src}/_assets/_base.yaml, colony: {folder}/private-a/twin.rle}}",
        "themed": f"{{colony: toad, style: {{theme: {src}/_assets/_theme.yaml}}}}",
        "values": f"{{boards: {src}/_assets/values.npy, style: {{colormap: viridis}}}}",
        "tight": f"{{{SOUP}, output: {{format: gif, max_size: 6KB}}}}",
        "free": f"{{{SOUP}}}",
        "deploy": f"token: {TOKEN}: [",
        "keys": f"{{colony: {TOKEN}, {TOKEN}: 1}}",
        "claim": f"{{colony: block, name: {TOKEN}, tags: [{TOKEN}], expect: {{period: 7}}}}",
    }
    for name, text in sources.items():
        write(src / f"{name}.yaml", text)
    named = [write(folder / each / "twin.rle", "3o!") for each in ("private-a", "private-b")]
    options = "--set", "output.size=64"
    done = cli_here("gallery", src, *named, "-o", folder / "site", *options, status=1)
    return folder / "site", done.stderr


@pytest.fixture
def site(built):
    return built[0]


def card_of(site, name):
    page = (site / "index.html").read_text("utf-8")
    return re.search(f'<article id="pattern-{name}".*?</article>', page, re.DOTALL)[0]


def test_a_site_shows_no_folder_above_a_source_and_no_text_of_a_failed_file(built):
    site, terminal = built
    assert f"token: {TOKEN}" in terminal
    for name, data in contents(site).items():
        assert not re.search(f"private-(folder|a|b)|{TOKEN}".encode(), name.encode() + data), name
    failed = [item["source"] for item in items(site) if item["error"]]
    assert failed == ["src/claim.yaml", "src/deploy.yaml", "src/keys.yaml"]


@pytest.mark.parametrize("name", ["added", "cut", "reruled"])
def test_a_gun_that_is_tampered_with_is_not_called_a_gun(site, name):
    shown = re.sub(r'data-copy="[^"]*"', "", card_of(site, name))
    assert not re.search("Period|period 30|every 30|>gun<", shown)
    item = next(item for item in items(site) if item["source"] == f"src/{name}.yaml")
    assert (item["kind"], item["period"]) == ("altered", None)
    assert "<dt>Period</dt> <dd>30" in card_of(site, "plain")


def test_the_catalogues_words_hold_only_under_its_rule(site):
    assert not re.search("every 30|Bill Gosper", card_of(site, "high"))
    assert all(words in card_of(site, "plain") for words in ("every 30", "Bill Gosper"))
    facts = cli_here("info", "gosper-gun", "--set", "rule=HighLife", "--json").stdout
    assert json.loads(facts)["author"] is None


@pytest.mark.parametrize(("name", "needed"), [("large", "large.rle"), ("ruled", "cycle.rule")])
def test_a_config_renders_with_the_downloads_that_its_card_names(site, name, needed):
    card = card_of(site, name)
    assert f"The config needs {needed} beside it" in card
    for file in (f"{name}.yaml", needed):
        assert f'href="media/{file}"' in card
        shutil.copy(site / "media" / file, ".")
    (again,) = lifegen.render(f"{name}.yaml").paths
    pairs = zip(stored_frames(again), stored_frames(site / f"media/{name}.gif"), strict=True)
    assert all(np.array_equal(new[0], shown[0]) for new, shown in pairs)
    assert "The config needs" not in card_of(site, "plain")


def test_boards_offer_no_config(site):
    assert not re.search("config|YAML", card_of(site, "values"))
    assert not (site / "media/values.yaml").exists()


def test_a_budget_holds_only_for_the_formats_that_the_config_asks_for(site):
    def size_of(name):
        return (site / "media" / name).stat().st_size

    assert size_of("tight.gif") <= 6000 < size_of("free.gif")
    assert size_of("tight.mp4") == size_of("free.mp4") > 6000


def test_only_plain_ink_is_inverted_in_the_dark(site):
    inverted = [
        name for name in ("values", "ruled", "plain") if "picture plain" in card_of(site, name)
    ]
    assert inverted == ["plain"]


@needs_chromium
def test_a_final_period_is_searched_and_a_missing_pattern_is_explained(site, visit):
    page = visit((site / "index.html").as_uri() + "#open=<b>gone")
    expect(page.get_by_role("alert")).to_contain_text("no pattern called “<b>gone”")
    page.fill("#search", "p30")
    assert page.locator("article:visible").evaluate_all("all => all.map(each => each.id)") == [
        *("pattern-plain", "pattern-eaten")
    ]
    expect(page.locator("#pattern-eaten dl")).to_contain_text("Final period 30")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_poster_shows_cells_though_they_soon_die():
    done = cli_here("gallery", write("a.yaml", str(FADING)), "-o", "site")
    poster = np.array(Image.open("site/media/a.png").convert("RGBA"))
    assert cells_in(poster, -8, 7) == oracle.run({(0, 0), (1, 0)}, 0)
    assert "warning" not in done.stderr


@needs_chromium
def test_an_opened_pattern_shows_its_measures_and_its_period_map(visit):
    cli_here(
        "gallery",
        "pulsar",
        "b-heptomino",
        "-o",
        "site",
        "--set",
        "size=64",
        "--set",
        "generations=2",
    )
    page = visit(Path("site/index.html"))
    expect(page.get_by_text("Volatility")).to_be_hidden()
    page.locator("#pattern-pulsar .picture").click()
    details = page.locator("#details")
    expect(details).to_contain_text(
        re.compile(r"Rotor 64\s+Stator 24\s+Volatility 0.73\s+Heat 42.67")
    )
    expect(details.locator("img.map")).to_have_js_property("naturalWidth", 400)
    page.keyboard.press("ArrowRight")
    expect(details).to_contain_text("settles at generation 148 into 3 blocks, 2 gliders and a ship")
    assert (
        "removed pulsar, as"
        in cli_here(
            "gallery", "b-heptomino", "-o", "site", "--set", "size=64", "--set", "generations=2"
        ).stderr
    )
    assert not list(Path("site/media").glob("pulsar*"))
