"""The gallery's page, in a real browser."""

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

import lifegen
from tests.helpers import cli, needs_chromium, write

HOSTILE = '<img src=x onerror="alert(1)"> *b* [a](javascript:x) | </script>'
NAMES = ["pulsar", "glider", "lwss", "block", "diehard", "gosper-gun"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    hostile = write(folder / "a #1?.rle", f"#N {HOSTILE}\n#O {HOSTILE}\n#C {HOSTILE}\n3o!")
    cli("gallery", *NAMES, hostile, "-o", folder / "site", "--set", "output.size=96")
    return folder / "site"


def shown(page):
    return page.locator("article:visible h2").all_inner_texts()


@needs_chromium
def test_search_filters_and_sorting(site, visit):
    page = visit(site / "index.html")
    assert len(shown(page)) == 7
    page.keyboard.press("/")
    page.keyboard.type("c/4 guy")
    assert shown(page) == ["Glider"]
    expect(page.locator("#count")).to_have_text("1 of 7 patterns")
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
    picture = page.locator("#pattern-pulsar img")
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
    expect(page.locator("#pattern-pulsar img")).to_have_attribute("src", "media/pulsar.gif")
    assert not [url for url in page.requested if url.endswith("block.gif")]


@needs_chromium
def test_copying_and_hostile_text(site, visit):
    page = visit(site / "index.html", permissions=["clipboard-read", "clipboard-write"])
    assert HOSTILE in shown(page)
    page.locator("#pattern-glider").get_by_text("Copy RLE").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert lifegen.parse_pattern(page.evaluate("navigator.clipboard.readText()")).name == "Glider"
    links = page.locator("article a").evaluate_all(
        "links => links.map(a => a.getAttribute('href'))"
    )
    assert len(links) == 7 * 5
    assert all((site / link).is_file() for link in links)


def test_the_readme_keeps_text_as_text(site):
    page = MarkdownIt("commonmark").enable("table").render((site / "README.md").read_text("utf-8"))
    assert page.count("<img ") == 7
    assert page.count("<td>") == 7 * 4
    assert not any(markup in page for markup in ("<em>", "</script>", 'href="javascript'))
    assert "&lt;img src=x onerror=&quot;alert(1)&quot;&gt; *b* [a](javascript:x) |" in page
