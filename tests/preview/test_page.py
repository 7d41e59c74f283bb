"""The page of `lifegen preview`. Firefox has its own canvas, pointer capture, lists and layout."""

import base64
import io
import re
from itertools import islice

import numpy as np
import pytest
from PIL import Image

import lifegen
from tests.helpers import in_each_browser, needs_chromium, needs_firefox
from tests.preview.helpers import FILM, follow_advice
from tests.sound import write_tones

# The browsers' own clipboards cannot all be read back, so the page writes to this.
CATCH_COPIES = (
    "() => { navigator.clipboard.writeText = async (text) => { window.copied = text; }; }"
)

# This lists in `painted` every frame that reaches the canvas from now on.
RECORD_FRAMES = """() => {
    const picture = document.getElementById("picture");
    window.painted = [];
    const record = () => painted.push(Number(picture.dataset.frame));
    new MutationObserver(record).observe(picture, { attributeFilter: ["data-frame"] });
}"""
# This plays and then pauses, and lets none of the page's timers run in between.
PLAY_WHILE_BUSY = """(milliseconds) => {
    document.getElementById("play").click();
    const end = performance.now() + milliseconds;
    while (performance.now() < end);
    document.getElementById("play").click();
}"""

IS_UNCOVERED = """(selector) => {
    const element = document.querySelector(selector);
    const { left, bottom } = element.getBoundingClientRect();
    return document.elementFromPoint(left + 10, bottom - 3) === element;
}"""


def wait_for_frame(page, frame, version=None):
    of_version = f"[data-version='{version}']" if version else ""
    page.wait_for_selector(f"#picture[data-frame='{frame}']{of_version}")


def wait_for_text(page, selector, pattern):
    page.locator(selector, has_text=re.compile(pattern)).wait_for()


def canvas_of(page):
    address = page.evaluate("document.getElementById('picture').toDataURL()")
    png = base64.b64decode(address.partition(",")[2])
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))


def move_to_cell(page, x, y):
    """Move the pointer to a cell of `FILM`."""
    box = page.locator("#picture").bounding_box()
    across, down = (x + 5.5) / 50, (7.5 - y) / 37.5
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])


def wait_for_copy(page):
    for _ in range(200):
        if copied := page.evaluate("window.copied"):
            page.evaluate("window.copied = null")
            return copied
        page.wait_for_timeout(50)
    raise AssertionError("nothing was copied")


@in_each_browser
def test_the_keyboard_the_timeline_and_the_address_all_move_through_the_render(film, frames, visit):
    page = visit(film.address + "#t=2.5")
    wait_for_frame(page, 25)
    assert page.text_content("#generation") == "30"
    assert page.text_content("#time") == "0:02.50 / 0:06.00"
    steps = [("ArrowRight", 26), ("]", 30), (".", 32), ("Shift+ArrowRight", 42), (",", 40)]
    for key, frame in [*steps, ("End", 59), ("[", 30), ("[", 10), ("Home", 0)]:
        page.keyboard.press(key)
        wait_for_frame(page, frame)
        assert np.array_equal(canvas_of(page), frames[frame])
    box = page.locator("#scrubber").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 4.55 / 6, box["y"] + 5, steps=12)
    page.mouse.up()
    wait_for_frame(page, 45)
    assert np.array_equal(canvas_of(page), frames[45])
    assert page.text_content("#cue") == "Two bees."
    assert page.locator("#rows span").all_text_contents() == [
        "1 Hello",
        "2 Gun",
        "3",
        "look",
        "Two bees.",
    ]
    page.wait_for_function("() => location.hash.startsWith('#t=4.5')")


@needs_chromium
def test_it_plays_to_the_end_or_round_one_scene(film, frames, visit):
    page = visit(film.address + "#t=5")
    wait_for_frame(page, 50)
    page.select_option("#speed", "2")
    page.click("#play")
    wait_for_frame(page, 59)
    wait_for_text(page, "#play", "Play")
    assert np.array_equal(canvas_of(page), frames[59])
    for key, frame in [("[", 30), ("[", 10)]:
        page.keyboard.press(key)
        wait_for_frame(page, frame)
    page.evaluate(RECORD_FRAMES)
    page.keyboard.press("l")
    page.keyboard.press(" ")
    page.wait_for_function("() => painted.some((frame, index) => frame < painted[index - 1])")
    assert set(page.evaluate("painted")) <= set(range(10, 30))


@needs_chromium
def test_a_busy_page_does_not_run_past_the_end_of_a_looped_scene(film, visit):
    page = visit(film.address + "#t=2.7")
    wait_for_frame(page, 27)
    page.keyboard.press("l")
    page.evaluate(PLAY_WHILE_BUSY, 500)
    assert page.text_content("#time") == "0:03.00 / 0:06.00"
    wait_for_frame(page, 29)
    page.wait_for_function("() => location.hash === '#t=2.999&loop'")


@in_each_browser
def test_the_pointer_names_and_copies(film, visit):
    page = visit(film.address + "#t=2.5")
    wait_for_frame(page, 25)
    page.evaluate(CATCH_COPIES)
    move_to_cell(page, 24, -10)
    wait_for_text(page, "#object", "glider, moving south-east")
    page.mouse.down()
    page.mouse.up()
    assert wait_for_copy(page) == page.text_content("#cell") == "[24, -10]"
    page.mouse.down()
    move_to_cell(page, -2, 3)
    page.mouse.up()
    assert wait_for_copy(page) == "[[-2, 24], [-10, 3]]"
    page.mouse.down()
    move_to_cell(page, -1.6, 3)
    page.mouse.up()
    assert wait_for_copy(page) == "[[-2, -2], [3, 3]]"


@needs_chromium
def test_a_part_is_placed_judged_and_moved_to_where_it_survives(film, visit):
    page = visit(film.address + "#t=1")
    wait_for_frame(page, 10)
    page.evaluate(CATCH_COPIES)
    page.select_option("#part-name", "eater")
    wait_for_text(page, "#yaml", "eater")
    move_to_cell(page, 35, -24)
    page.mouse.down()
    page.mouse.up()
    wait_for_text(page, "#yaml", r"at: \[34, -22\]")
    wait_for_text(page, "#fate", r"destroyed at generation \d+")
    for key, keys in [
        ("r", "rotate: 90"),
        ("f", "flip: x, rotate: 270"),
        ("f", "eater, rotate: 90"),
    ]:
        page.keyboard.press(key)
        wait_for_text(page, "#yaml", keys)
    for _ in range(3):
        page.click("#turn")
    page.keyboard.press("Alt+ArrowUp")
    wait_for_text(page, "#yaml", r"eater, at: \[34, -21\]")
    page.set_default_timeout(60_000)
    page.click("#search")
    page.locator("#places button", has_text="[34, -20]").click()
    wait_for_text(page, "#fate", "survives up to generation 500, first hit")
    page.keyboard.press("c")
    assert wait_for_copy(page) == (
        "  - {name: Gun, colony: gosper-gun, generations: 40, speed: 20, "
        "add: [{name: eater, at: [34, -20]}]}"
    )
    assert page.locator("#part-mark polygon").count() == 7
    page.keyboard.press(" ")
    wait_for_text(page, "#fate", "Pause to try it")
    assert not page.is_visible("#yaml")


@in_each_browser
def test_the_keys_turn_a_part_that_was_just_chosen_with_the_keyboard(film, visit):
    page = visit(film.address + "#t=1")
    wait_for_frame(page, 10)
    page.locator("#part-name option[value=block]").wait_for(state="attached")
    page.focus("#part-name")
    page.keyboard.type("block")
    wait_for_text(page, "#yaml", r"name: block,?\s+at")
    page.keyboard.press("r")
    wait_for_text(page, "#yaml", r"name: block,?\s+rotate: 90")
    page.keyboard.press("m")
    wait_for_text(page, "#search-result", ".")
    assert page.input_value("#part-name") == "block"


@needs_chromium
def test_a_reload_keeps_the_speed_and_the_loop(film, visit):
    page = visit(film.address + "#t=2.5")
    wait_for_frame(page, 25)
    page.keyboard.press("l")
    page.keyboard.press("+")
    page.wait_for_function("() => location.hash === '#t=2.5&speed=2&loop'")
    page.reload()
    wait_for_frame(page, 25)
    assert page.input_value("#speed") == "2"
    page.evaluate(PLAY_WHILE_BUSY, 300)  # At this speed, that reaches the end of the scene.
    assert page.text_content("#time") == "0:03.00 / 0:06.00"


@needs_chromium
def test_a_part_that_is_pasted_into_one_of_two_panels_joins_only_that_one(server, visit):
    text = "colony: glider\npanels: {start: [0, 4]}\nplot_range: 20\noutput: {size: 200}\n"
    server.save(text)
    page = visit(server.address)
    wait_for_frame(page, 0)
    page.select_option("#part-name", "block")
    box = page.locator("#picture").bounding_box()
    page.mouse.click(box["x"] + 0.9 * box["width"], box["y"] + 0.4 * box["height"])
    wait_for_text(page, "#yaml", "block")
    server.save(
        follow_advice(text, {key: page.text_content(f"#{key}") for key in ("yaml", "advice")})
    )
    wait_for_text(page, "#population", r"^5\D+9$")


@needs_chromium
def test_a_save_keeps_the_position_and_a_mistake_shows_over_the_last_picture(film, visit):
    markup = "<img src=x onerror=alert(1)>"
    page = visit(film.address + "#t=2.5")
    wait_for_frame(page, 25)
    changed = FILM.replace("black", "red").replace("A test", markup).replace("Gun", markup)
    film.save(changed.replace("at: [5, -20]", "at: [500, 0]"))
    wait_for_frame(page, 25, film.version)
    red = next(islice(lifegen.frames(film.config), 25, None))
    assert np.array_equal(canvas_of(page), red)
    assert "'look' is never in view" in page.text_content("#remark-list")
    film.save(changed.replace("speed: 5", f"speed: {markup}"))
    wait_for_text(page, "#problems", "film.yaml:9:12")
    assert markup in page.text_content("#problems") and page.text_content("h1") == markup
    assert page.locator("img").count() == 1
    assert np.array_equal(canvas_of(page), red)
    film.save(FILM)
    page.wait_for_selector("#problems", state="hidden")


@needs_chromium
def test_the_frame_is_saved_through_the_browser(film, visit):
    page = visit(film.address + "#t=2.5")
    wait_for_frame(page, 25)
    with page.expect_download() as download:
        page.keyboard.press("s")
    assert download.value.suggested_filename == "A test-25.png"
    assert np.array_equal(Image.open(download.value.path()), canvas_of(page))


@needs_chromium
def test_the_sound_plays_from_the_position_and_keeps_time_with_the_picture(server, visit):
    write_tones(server.config.with_name("a.wav"), (300, 30))
    server.save(
        "colony: toad\nduration: 30\noutput: {size: 64, fps: 25, path: a.mp4, audio: a.wav}"
    )
    page = visit(server.address + "#t=10")
    wait_for_frame(page, 250)
    page.click("#play")
    page.wait_for_function("() => document.getElementById('picture').dataset.frame >= 290")
    page.click("#play")
    sound = page.evaluate("[sound.paused, sound.currentTime, sound.duration]")
    position = float(page.get_attribute("#scrubber", "aria-valuenow"))
    assert sound == [True, pytest.approx(position, abs=0.3), 30]
    # The scrubber has the position to two decimal places, and the address to three.
    page.wait_for_function(f"() => Math.abs(location.hash.slice(3) - {position}) < 0.01")


@pytest.mark.parametrize(
    ("browser_name", "width", "height", "scheme"),
    [
        pytest.param("chromium", 360, 700, "dark", marks=needs_chromium),
        pytest.param("chromium", 720, 780, "dark", marks=needs_chromium),
        pytest.param("chromium", 1280, 700, "light", marks=needs_chromium),
        pytest.param("firefox", 720, 780, None, marks=needs_firefox),
    ],
)
def test_it_fits_the_window_and_follows_the_colour_scheme(film, visit, width, height, scheme):
    viewport = {"width": width, "height": height}
    page = visit(film.address + "#t=1", viewport=viewport, color_scheme=scheme)
    wait_for_frame(page, 10)
    page.select_option("#part-name", "block")
    wait_for_text(page, "#fate", "generation")
    assert page.evaluate(IS_UNCOVERED, "#cell") and page.evaluate(IS_UNCOVERED, "#fate")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for selector in ["#picture", "#play", "#population", "#scrubber"]:
        box = page.locator(selector).bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= width
        assert box["y"] + box["height"] <= height
    red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) < 128) == (scheme == "dark")
