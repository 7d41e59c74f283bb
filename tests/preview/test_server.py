"""`lifegen preview`, without a browser."""

import io
import os
import random
import re
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image

import lifegen
from tests import oracle
from tests.helpers import cli, needs_posix, picture, write
from tests.preview.helpers import FILM, follow_advice, start_preview
from tests.sound import times_of, write_tones

GUN = set(lifegen.pattern("gosper-gun"))


@pytest.mark.lowest
def test_patches_in_any_order_add_up_to_the_frames_of_the_render(film, frames):
    canvas = np.zeros((300, 400, 4), np.uint8)
    serial = -1
    sizes = []
    for number in [*range(8, 20), 22, 25, *random.Random(1).sample(range(60), 15)]:
        pixels, facts = film.picture(number, serial=serial)
        serial = facts["serial"]
        region = facts["region"]
        canvas[region["top"] : region["bottom"], region["left"] : region["right"]] = pixels
        assert np.array_equal(canvas[..., :3], frames[number])
        sizes.append(pixels.size)
    assert sizes[1] == 0 < sizes[5] < canvas.size / 2
    png = Image.open(io.BytesIO(film.get("/png", frame=45).body))
    assert np.array_equal(png, frames[45])


def test_a_frame_comes_with_its_generation_and_population(film):
    _, facts = film.picture(25)
    assert (facts["generations"], facts["populations"]) == (["30"], [str(len(oracle.run(GUN, 30)))])


def test_the_timeline(film):
    described = film.ask("status")["film"]
    rows = {
        row: [tuple(i.values()) for i in described[row]] for row in ("scenes", "labels", "cues")
    }
    assert rows == {
        "scenes": [(0, 1, "1 Hello"), (1, 3, "2 Gun"), (3, 6, "3")],
        "labels": [(4, 5, "look")],
        "cues": [(3, 6, "Two bees.")],
    }


@pytest.mark.parametrize(
    ("frame", "back", "on"), [(0, 0, 10), (10, 0, 11), (30, 29, 32), (33, 30, 34), (59, 56, 59)]
)
def test_a_step_goes_to_the_first_frame_of_the_next_generation(film, frame, back, on):
    steps = [film.ask("step", frame=frame, forward=way)["frame"] for way in (False, True)]
    assert steps == [back, on]


def test_the_cell_under_each_dark_pixel_is_alive(film):
    pixels, _ = film.picture(25)
    cells = oracle.run(GUN, 30)
    is_dark = pixels[..., 0] < 128
    places = np.argwhere(is_dark)[::37].tolist() + np.argwhere(~is_dark)[::1999].tolist()
    for row, column in places:
        cell = film.ask("cell", frame=25, x=column + 0.5, y=row + 0.5)
        assert ((int(cell["x"]), int(cell["y"])) in cells) == is_dark[row, column]
    dragged = film.ask("cell", frame=25, x=-50, y=100, from_x=60, from_y=12)
    assert dragged["text"] == "[[-5, 2], [-5, 6]]"
    within_a_cell = film.ask("cell", frame=25, x=61, y=13, from_x=60, from_y=12)
    assert within_a_cell["text"] == "[[2, 2], [6, 6]]"
    assert film.ask("cell", frame=0, x=9, y=9) is None  # a card


def test_the_object_at_a_cell(film):
    answers = [film.ask("object", frame=25, cell_x=x, cell_y=y) for x, y in [(24, -10), (0, -4)]]
    assert [each["text"] for each in answers] == [
        "glider, moving south-east",
        "gosper-gun, period 30",
    ]
    assert film.ask("object", frame=25, cell_x=0, cell_y=-25) is None


def test_a_place_that_the_search_finds_stops_the_stream_once_its_yaml_is_pasted(film):
    trial = {"name": "eater", "cell_x": 35, "cell_y": -24, "turns": 2, "frame": 14}
    assert re.fullmatch(r"destroyed at generation \d+", film.ask("fate", **trial)["text"])
    with ThreadPoolExecutor() as pool:
        search = pool.submit(film.ask, "places", **trial)
        for _ in range(3):  # A part's fate and its search must not cancel each other.
            assert film.get("/fate", **trial).status == 200
    place = search.result()[0]
    trial |= {"cell_x": place["x"], "cell_y": place["y"], "turns": place["turns"]}
    trial["flipped"] = place["flipped"]
    assert film.ask("fate", **trial)["verdict"] == "survives"
    write("pasted.yaml", follow_advice(FILM, film.ask("fate", **trial)))
    cli("evolve", "pasted.yaml", "--scene", 3, "-n", 300, "-o", "later.rle")
    assert lifegen.identify(lifegen.read_pattern("later.rle")).kind == "oscillator"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "localhost.example.org:8000"},
        {"Host": "localhost:9000", "Origin": "http://localhost:9001"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_request_from_another_page_is_refused(film, headers):
    assert film.get("/status", headers).status == 403
    assert film.get("/status", {"Origin": film.address.rstrip("/")}).status == 200


@pytest.mark.parametrize("host", ["localhost:9000", "127.0.0.1:1", "[::1]:9000", "localhost"])
def test_its_port_may_be_forwarded_to_another_number(film, host):
    assert film.get("/", {"Host": host}).status == 200
    assert film.get("/status", {"Host": host, "Origin": f"http://{host}"}).status == 200


def test_it_listens_only_on_the_loopback_address_and_serves_only_its_own_files(film):
    connections = psutil.Process(film.process.pid).net_connections()
    assert {tuple(c.laddr) for c in connections if c.status == "LISTEN"} == {
        ("127.0.0.1", film.port)
    }
    for path in ["/film.yaml", "/../session.py", "/%2e%2e/session.py", "/static/../server.py"]:
        assert film.get(path).status == 404
    assert film.get("/status", method="POST").status == 405
    assert "default-src 'self'" in film.get("/").headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("query", "status"),
    [({"frame": "x"}, 400), ({"x": "nan"}, 400), ({"frame": 60}, 422), ({"version": 0}, 204)],
)
def test_a_bad_request_does_no_harm(film, query, status):
    assert film.get("/cell", **query).status == status


def test_saving_any_input_updates_it_and_a_mistake_keeps_the_last_good_version(server):
    write(server.config.with_name("a.rle"), "3o!")
    server.save("colony: a.rle\ngenerations: 2\noutput: {size: 64}\n")
    server.save("2o$2o!", "a.rle")
    pixels, facts = server.picture(0)
    assert np.array_equal(pixels[..., :3], picture(server.config))
    assert facts["populations"] == ["4"]
    (problem,) = server.save("colony: a.rle\ngenerations: many\n")["problems"]
    assert problem["place"].endswith("film.yaml:2:14")
    assert problem["excerpt"] == "generations: many\n             ^"
    assert np.array_equal(server.picture(0)[0], pixels)


def test_a_figure_has_its_own_coordinates_in_each_panel(server):
    server.save("colony: glider\npanels: {start: [0, 400]}\noutput: {path: a.png}\n")
    lifegen.render(server.config)
    pixels, facts = server.picture(0)
    assert np.array_equal(pixels[..., :3], Image.open("a.png").convert("RGB"))
    assert facts["generations"] == ["0", "400"]
    row, column = np.argwhere(pixels[..., 0] < 60)[-1].tolist()
    cell = server.ask("cell", x=column + 0.5, y=row + 0.5)
    assert (cell["panel"], cell["text"]) == (1, "[102, -102]")


def test_a_cell_of_boards_has_a_value_and_takes_no_part(server):
    np.save("a.npy", [[[0.25, np.nan]], [[1, 0]]])
    server.save(f"boards: {Path('a.npy').resolve()}\noutput: {{size: 64}}\n")
    assert [server.ask("object", cell_x=x)["text"] for x in (0, 1)] == ["value 0.25", "NaN"]
    assert "cannot be tried here" in server.ask("fate", name="block")[0]["message"]


def test_the_sound_is_that_of_the_render(server):
    write_tones(server.config.with_name("a.wav"), (700, 1))
    text = FILM.replace("says: Two bees.", "voice: a.wav")
    status = server.save(text.replace("fps: 10", "fps: 10, audio: {file: a.wav, at: 1}"))
    write("heard.wav", server.get("/sound").body)
    assert server.get("/sound", {"Range": "bytes=4-9"}).status == 206
    assert times_of("heard.wav", 700) == [[1, 2], [3, 4]]
    assert [[each["start"], each["end"]] for each in status["film"]["sounds"]] == [[1, 2], [3, 4]]


def test_a_newer_request_replaces_one_that_would_take_hours(server):
    soup = "colony: {soup: {size: 200}}\nrule: 345/2/4:T200,200\nplot_range: 100\n"
    server.save(soup + "speed: 1e8\nduration: 9\nengine: sparse\n")
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(server.get, "/picture", frame=200)
        while not slow.done():  # until it has arrived, and so can be replaced
            time.sleep(0.2)
            server.get("/picture", frame=0)
    assert slow.result().status == 204
    assert server.picture(0)[1]["generations"] == ["0"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are any bytes")
def test_it_can_start_with_a_mistake_and_file_names_need_not_be_utf_8():
    config = write(os.fsdecode(b"caf\xe9.yaml"), "colony: later.rle\n")
    with start_preview(config, "--set", "output.size=64") as preview:
        status = preview.ask("status")
        assert status["film"] is None
        assert status["problems"][0]["place"].endswith(".yaml:1:9")
        write(os.fsdecode(b"other\xff"), "")
        status = preview.save("3o!", "later.rle")
        assert (status["problems"], status["film"]["width"]) == ([], 64)


@needs_posix
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_stops_it_and_leaves_nothing(name, status):
    Path("temporary").mkdir()
    with start_preview("block", TMPDIR=str(Path("temporary").resolve())) as preview:
        assert any(Path("temporary").iterdir())
        preview.process.send_signal(getattr(signal, name))
        assert preview.process.wait(20) == status
        assert preview.process.stdout.read() == ""
    assert list(Path().rglob("*")) == [Path("temporary")]


def test_a_port_that_is_taken_and_a_missing_source_are_errors():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = cli("preview", "glider", "--no-browser", "--port", port, status=1)
    assert f"cannot listen on port {port}: " in done.stderr
    assert "a.yaml" in cli("preview", "a.yaml", "--no-browser", status=2).stderr
    assert "is a folder" in cli("preview", ".", "--no-browser", status=2).stderr
