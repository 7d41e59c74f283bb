"""The gallery's page, in a real browser.

Firefox runs only what differs in it: history, restored forms, downloads, the clipboard and seeking.
Those tests all ask for reduced motion, as each other preference takes another Firefox.
"""

import base64
import io
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt
from PIL import Image
from playwright.sync_api import expect

import lifegen
from tests import oracle
from tests.gallery.helpers import cli_here
from tests.helpers import bare, cells_in, in_each_browser, needs_chromium, write

HOSTILE = '<img src=x onerror="alert(1)"> *b* [a](javascript:x) | </script>'
NAMES = ["pulsar", "glider", "lwss", "block", "diehard", "gosper-gun"]
ESSAY = (
    "It stands on a block. " * 30 + "See (https://example.org/a_(b)?c=1&d), or ftp://example.org."
)
CALM = {"reduced_motion": "reduce"}
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    own = {
        "a #1?.rle": f"#N {HOSTILE}\n#O {HOSTILE}\n#C {HOSTILE}\n3o!",
        "clear.yaml": "{name: Clear, colony: toad, style: {background: transparent}}",
        "essay.rle": f"#N Block on table\n#C {ESSAY}\n#C www.example.org/table\n2o$2o2$4o$o2bo!",
    }
    files = [write(folder / name, text) for name, text in own.items()]
    options = "--set", "output.size=96", "--title", HOSTILE
    cli_here("gallery", *files, *NAMES, "-o", folder / "site", *options)
    return folder / "site"


@pytest.fixture(scope="module")
def varied_site(tmp_path_factory):
    """Builds a gallery of figures, puffers and other rules, and gives its page."""
    folder = tmp_path_factory.mktemp("varied")
    own = {
        "pair.yaml": "{panels: [{colony: toad}, {colony: glider}], output: {format: pdf}}",
        "phases.yaml": "{colony: toad, panels: {start: [0, 1]}, name: Phases}",
        "many.rle": "#N Blocks\n3o!",
        "dotted.rle": "#N Block.\n3o!",
    }
    files = [write(folder / name, text) for name, text in own.items()]
    names = "block", "brain-ship", "bug", "blinker-puffer", "space-rake"
    cli_here("gallery", *files, *names, "-o", folder / "site", "--set", "output.size=96")
    return folder / "site/index.html"


@contextmanager
def served(folder):
    """Like many servers, this one has no range requests."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/index.html"
        server.shutdown()


@pytest.fixture(params=["file", "server"])
def address(request, site):
    with served(site) as on_server:
        yield on_server if request.param == "server" else (site / "index.html").as_uri()


def brightness(locator):
    return np.array(Image.open(io.BytesIO(locator.screenshot())).convert("L")).mean()


def wait_for_frame(page):
    page.wait_for_function("video.readyState >= 2 && !video.seeking")


def shown(page):
    return page.locator("article:visible h2").all_text_contents()


# In Firefox, Playwright misses a move through one document's history, so these ask the page.
def go_back(page):
    page.evaluate("new Promise((done) => { onpopstate = () => done(); history.back(); })")


def address_of(page):
    return page.evaluate("location.href")


@needs_chromium
def test_search_filters_and_sorting(site, visit):
    page = visit(site / "index.html")
    assert len(shown(page)) == 9
    page.keyboard.press("/")
    page.keyboard.type("c/4 guy")
    assert shown(page) == ["Glider"]
    expect(page.locator("#count")).to_have_text("1 of 9 patterns")
    page.fill("#search", "no such thing")
    expect(page.locator("#nothing")).to_be_visible()
    page.fill("#search", "")
    page.get_by_role("button", name="Spaceships").press("Enter")
    assert shown(page) == ["Glider", "Lightweight spaceship"]
    page.get_by_role("button", name="All", exact=True).click()
    page.select_option("#tag", "methuselah")
    assert shown(page) == ["Diehard"]
    page.select_option("#tag", "")
    page.select_option("#sort", "population")
    assert shown(page)[-2:] == ["Gosper glider gun", "Pulsar"]


@needs_chromium
def test_playback_pause_and_the_viewer(site, visit):
    page = visit(site / "index.html")
    picture = page.locator("#pattern-pulsar .picture img")
    expect(picture).to_have_attribute("src", "media/pulsar.gif")
    assert "period 3 oscillator" in picture.get_attribute("alt")
    first = picture.screenshot()
    assert any(picture.screenshot() != first for _ in range(60))
    page.click("#pause")
    expect(picture).to_have_attribute("src", "media/pulsar.png")
    page.click("#pause")
    page.locator("#pattern-glider .picture").press("Enter")
    page.wait_for_function("document.querySelector('dialog[open] video').currentTime > 0")
    page.keyboard.press("Escape")
    page.wait_for_function("document.querySelector('video').paused")


@needs_chromium
def test_a_phone_with_reduced_motion_in_the_dark(site, visit):
    phone = {"viewport": {"width": 360, "height": 640}}
    page = visit(site / "index.html", reduced_motion="reduce", color_scheme="dark", **phone)
    expect(page.locator("#pause")).to_have_text("Play")
    assert not [url for url in page.requested if url.endswith((".gif", ".mp4"))]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(12, 15, 20)")
    page.click("#scheme")
    expect(page.locator("body")).to_have_css("background-color", "rgb(244, 245, 248)")
    page.click("#pause")
    page.locator("#pattern-pulsar").scroll_into_view_if_needed()
    expect(page.locator("#pattern-pulsar .picture img")).to_have_attribute(
        "src", "media/pulsar.gif"
    )
    assert not [url for url in page.requested if url.endswith("block.gif")]


@in_each_browser
def test_copying_and_hostile_text(site, visit):
    page = visit(site / "index.html", permissions=["clipboard-read", "clipboard-write"], **CALM)
    assert HOSTILE in shown(page)
    assert page.title() == page.inner_text("h1") == HOSTILE
    page.locator("#pattern-glider").get_by_text("Copy RLE").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert lifegen.parse_pattern(page.evaluate("navigator.clipboard.readText()")).name == "Glider"
    links = page.locator(".files a").evaluate_all("links => links.map(a => a.getAttribute('href'))")
    assert len(links) == 9 * 4
    assert all((site / link).is_file() for link in links)


@needs_chromium
def test_search_understands_periods_plurals_and_apostrophes(site, visit):
    page = visit(site / "index.html")
    for query, names in {
        "period 3": ["Pulsar"],
        "p3": ["Pulsar"],
        "Period-30 guns": ["Gosper glider gun"],
        "spaceships": ["Glider", "Lightweight spaceship"],
        "Gosper's gun": ["Gosper glider gun"],
        "gosper’s": ["Gosper glider gun"],
        "still lifes": ["Block on table", "Block"],
        "block": ["Block", "Block on table"],
        "23": [],
        "guy, 1969.": ["Glider"],
        "(Pulsar!)": ["Pulsar"],
        "a|+$": [],
    }.items():
        page.fill("#search", query)
        assert shown(page) == names, query


@in_each_browser
def test_the_address_holds_the_view(site, visit):
    address = (site / "index.html").as_uri()
    page = visit(address, **CALM)
    everything = shown(page)
    page.locator("#search").press_sequentially("glider")
    page.select_option("#sort", "name")
    page.get_by_role("button", name="Guns").click()
    page.click("#pattern-gosper-gun .picture")
    page.reload()
    for tab in (page, visit(address_of(page), **CALM)):
        expect(tab.locator("#viewer-name")).to_have_text("Gosper glider gun")
        go_back(tab)
        expect(tab.locator("#viewer")).to_be_hidden()
        assert shown(tab) == ["Gosper glider gun"]
        assert [tab.input_value(name) for name in ("#search", "#sort")] == ["glider", "name"]
    for _ in range(3):
        go_back(page)
    assert (address_of(page), shown(page)) == (address, everything)
    assert [page.input_value(name) for name in ("#search", "#sort")] == ["", "order"]
    assert shown(visit(f"{address}#kind=none&sort=x&open=%22", **CALM)) == everything


@in_each_browser
def test_a_download_leaves_the_gallery_as_it_was(address, site, visit, browser_name):
    page = visit(f"{address}#q=pulsar", **CALM)
    link = page.get_by_label("Download Pulsar as GIF")
    if address.startswith("file") and browser_name == "firefox":
        link.click()  # Playwright reports neither a tab nor a download here.
    elif address.startswith("file"):
        with page.expect_popup():
            link.click()
    else:
        with page.expect_download() as download:
            link.click()
        assert Path(download.value.path()).read_bytes() == (site / "media/pulsar.gif").read_bytes()
    assert (address_of(page), shown(page)) == (f"{address}#q=pulsar", ["Pulsar"])


@needs_chromium
def test_an_opened_pattern_shows_all_and_leads_to_the_next(site, visit):
    page = visit(site / "index.html")
    page.click("#pattern-essay .picture")
    details = page.locator("#details")
    assert details.locator(".description").inner_text() == ESSAY
    assert details.locator("dd").all_inner_texts() == ["10", "4×5", "Life"]
    assert details.locator(".about a:visible").evaluate_all("all => all.map(a => a.href)") == [
        "https://example.org/a_(b)?c=1&d",
        "https://www.example.org/table",
    ]
    assert details.locator(".files button, .files a").count() == 6
    page.locator("#viewer").click(position={"x": 8, "y": 100})
    page.click("#next")
    expect(page.locator("#viewer-name")).to_have_text("Block")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#viewer-name")).to_have_text("Block on table")
    page.mouse.click(2, 2)
    page.wait_for_function("!location.hash")
    expect(page.locator("#viewer")).to_be_hidden()


@in_each_browser
def test_the_player_steps_scrubs_and_changes_speed(address, visit):
    page = visit(f"{address}#open=diehard", **CALM)
    generation = page.locator("#generation")
    wait_for_frame(page)
    page.locator("#scrub").fill("100")
    page.click("#step-on")
    wait_for_frame(page)
    expect(generation).to_have_text("Generation 101")
    page.keyboard.press(",")
    expect(generation).to_have_text("Generation 100")
    assert page.inner_text("#remark") == ""
    page.select_option("#speed", "0.25")
    page.click("#play")
    expect(generation).not_to_have_text("Generation 100")
    assert page.evaluate("video.playbackRate") == 0.25


@in_each_browser
def test_the_generation_shown_is_the_one_in_the_frame(visit):
    config = bare(oracle.ARTICLE, -15, 14, -15, 14, generations=40, step=4, output={"hold": 0.3})
    cli_here("gallery", write("run.yaml", str(config)), "-o", "site")
    grab = """() => {
        const canvas = Object.assign(document.createElement("canvas"), {width: 120, height: 120});
        canvas.getContext("2d").drawImage(video, 0, 0);
        return canvas.toDataURL().split(",")[1];
    }"""
    with served(Path("site").resolve()) as address:
        page = visit(f"{address}#open=run", **CALM)
        assert page.inner_text("#remark") == "Frames skip generations: they are 4 apart."
        for generation in [*range(0, 40, 4), 0]:
            wait_for_frame(page)
            frame = np.array(Image.open(io.BytesIO(base64.b64decode(page.evaluate(grab)))))
            cells = oracle.run(oracle.ARTICLE, generation)
            assert page.inner_text("#generation") == f"Generation {generation}"
            assert cells_in(frame, -15, 14) == cells
            page.click("#step-on")


@needs_chromium
def test_filtering_from_far_down_shows_the_first_result_and_true_counts(site, visit):
    page = visit(site / "index.html", viewport={"width": 800, "height": 620})
    page.evaluate("scrollTo(0, 1500)")
    page.fill("#search", "conway")
    first = page.locator("article:visible").first.bounding_box()
    controls = page.locator("#controls").bounding_box()
    assert first["y"] == pytest.approx(controls["y"] + controls["height"], abs=1)
    counts = page.locator("#kinds span").all_inner_texts()
    assert sum(map(int, counts)) == len(shown(page)) < 9


@needs_chromium
def test_pause_and_dark_are_remembered_and_hold_in_the_viewer(address, visit):
    page = visit(address)
    assert brightness(page.locator("#pattern-clear .picture")) > 200
    page.click("#pause")
    page.click("#scheme")
    page.reload()
    expect(page.locator("#pause")).to_have_text("Play")
    for name in ("pulsar", "clear"):
        picture = page.locator(f"#pattern-{name} .picture")
        assert 20 < brightness(picture) < 80
        picture.click()
        wait_for_frame(page)
        assert page.evaluate("video.paused")
        assert 20 < brightness(page.locator("#stage")) < 80
        go_back(page)


@needs_chromium
@pytest.mark.parametrize("is_served", [False, True])
def test_what_fails_says_so(site, visit, is_served):
    copy = Path(shutil.copytree(site, "copy")).resolve()
    for suffix in ("gif", "mp4"):
        (copy / f"media/pulsar.{suffix}").unlink()
    with served(copy) as address:
        page = visit(address if is_served else copy / "index.html", may_miss_files=True)
        card = page.locator("#pattern-pulsar")
        expect(card.locator(".trouble")).to_have_text("The animation could not be loaded.")
        expect(card.locator(".picture img")).to_have_js_property("naturalWidth", 96)
        page.evaluate("delete Navigator.prototype.clipboard; document.execCommand = () => false; 0")
        card.get_by_text("Copy RLE").click()
        expect(card.get_by_text("Copy failed")).to_be_visible()
        card.locator(".picture").click()
        expect(page.locator("#remark")).to_have_text("The video could not be loaded.")
        expect(page.locator("video")).to_have_attribute("poster", "media/pulsar.png")


@needs_chromium
def test_on_a_phone_the_search_stays_and_targets_are_large(site, visit):
    page = visit(site / "index.html", **PHONE)
    targets = ":is(button, input, select, .files a):visible"
    sides = "all => all.flatMap(target => [target.offsetWidth, target.offsetHeight])"
    assert min(page.locator(targets).evaluate_all(sides)) >= 44
    page.evaluate("scrollTo(0, 2000)")
    for name in ("#search", "#pause", "#scheme"):
        expect(page.locator(name)).to_be_in_viewport(ratio=1)
    page.click("#pattern-essay .picture")
    assert min(page.locator("#viewer").locator(targets).evaluate_all(sides)) >= 44
    assert page.evaluate("viewer.scrollWidth") <= 360


@needs_chromium
def test_back_returns_to_each_search_and_skips_nothing_else(site, visit):
    page = visit(site / "index.html")
    for query in ("glider", "pulsar"):
        page.locator("#search").select_text()
        page.keyboard.type(query)
        page.keyboard.press("Enter")
    for _ in range(2):
        page.get_by_role("button", name="Oscillators").click()
    go_back(page)
    expect(page.locator("#kinds [aria-pressed=true]")).to_have_text("All")
    expect(page.locator("#search")).to_have_value("pulsar")
    go_back(page)
    expect(page.locator("#search")).to_have_value("glider")


@in_each_browser
def test_the_speed_menu_tells_the_truth_after_back(site, visit):
    page = visit(site / "index.html", **CALM)
    page.select_option("#sort", "name")
    page.click("#pattern-glider h2")
    expect(page.locator("#viewer-name")).to_have_text("Glider")
    page.select_option("#speed", "0.25")
    page.get_by_role("button", name="Close").click()
    page.wait_for_function("!location.hash.includes('open')")
    go_back(page)
    expect(page.locator("#sort")).to_have_value("order")
    page.click("#pattern-pulsar .picture")
    wait_for_frame(page)
    assert float(page.input_value("#speed")) == page.evaluate("video.playbackRate") == 0.25


@needs_chromium
def test_a_ship_of_period_1_steps_by_button_and_by_key(varied_site, visit):
    page = visit(f"{varied_site.as_uri()}#open=brain-ship", **CALM)
    generation = page.locator("#generation")
    wait_for_frame(page)
    page.click("#step-on")
    expect(generation).to_have_text("Generation 1")
    for control, key, number in [("#scrub", ".", 2), ("#speed", ".", 3), ("#scrub", ",", 2)]:
        page.press(control, key)
        expect(generation).to_have_text(f"Generation {number}")
    page.press("#scrub", "ArrowLeft")
    expect(generation).to_have_text("Generation 1")


@needs_chromium
def test_a_still_figure_is_still_and_claims_no_panels_facts(varied_site, visit):
    page = visit(varied_site)
    assert page.locator("#pattern-phases dl:not(.more) dd").all_inner_texts() == [
        "2",
        "6",
        "4×2",
        "Life",
    ]
    card = page.locator("#pattern-pair")
    card.locator("h2").click()
    expect(page.locator("#still")).to_have_js_property("naturalWidth", 96)
    expect(page.locator("#transport")).to_be_hidden()
    expect(card.locator("img")).to_have_attribute("src", "media/pair.png")
    assert card.locator("img").get_attribute("alt") == "pair: a figure of 2 patterns"
    assert page.inner_text("#details .about") == "several patterns"
    offered = page.locator("#details .files :is(a, button)").all_inner_texts()
    assert offered == ["Copy config", "PNG", "YAML"]
    page.click("#previous")
    expect(page.locator("#transport")).to_be_visible()
    expect(page.locator("#still")).to_be_hidden()


@needs_chromium
def test_tags_periods_names_and_rules(varied_site, visit):
    page = visit(varied_site)
    assert "Brian's Brain" in page.locator("#pattern-brain-ship dd").all_text_contents()
    bug = page.locator("#pattern-bug dl:not(.more) dd").all_text_contents()
    assert (bug[1], bug[-2:]) == ("5 cells in 6 generations, orthogonal", ["Bugs", "5"])
    page.select_option("#tag", "puffer")
    assert shown(page) == ["Blinker puffer 1", "Space rake"]
    page.select_option("#tag", "")
    page.select_option("#sort", "period")
    assert "Block" in shown(page)[:2]
    for order in ("name", "order"):
        page.select_option("#sort", order)
        for name in ("Block", "Block.", "Blocks"):
            page.fill("#search", name.lower())
            assert shown(page)[0] == name
    page.fill("#search", "/2/3")
    assert page.locator("article:visible").get_attribute("id") == "pattern-brain-ship"


@needs_chromium
def test_on_a_phone_the_placeholder_the_filter_and_the_player_are_in_view(site, visit):
    page = visit(f"{(site / 'index.html').as_uri()}#kind=still+life", **PHONE)
    expect(page.locator("#kinds [aria-pressed=true]")).to_be_in_viewport(ratio=0.99)
    page.evaluate("search.value = search.placeholder")
    assert page.evaluate("search.scrollWidth <= search.clientWidth")
    page.click("#pattern-block .picture")
    for width, height in [(568, 320), (844, 390)]:
        page.set_viewport_size({"width": width, "height": height})
        for part in ("#stage", "#transport"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_readme_keeps_text_as_text(site):
    page = MarkdownIt("commonmark").enable("table").render((site / "README.md").read_text("utf-8"))
    assert page.count("<img ") == 9
    assert page.count("<td>") == 9 * 4
    assert not any(markup in page for markup in ("<em>", "</script>", 'href="javascript'))
    assert "&lt;img src=x onerror=&quot;alert(1)&quot;&gt; *b* [a](javascript:x) |" in page
