"""Videos are made in segments, which come from the cache, from workers or from this process."""

import copy
import hashlib
import io
import logging
import os
import pickle
import re
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import matplotlib
import numpy as np
import psutil
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

import lifegen
from lifegen.base import cores
from lifegen.base.progress import GENERATION_LISTENER, listen_to
from lifegen.draw.fonts import warn_about_text
from lifegen.draw.renderer import FrameRenderer
from lifegen.pipeline import segments
from lifegen.pipeline.planning import plan_config
from lifegen.plan import segments as cutting
from lifegen.workers.pool import Worker
from tests import oracle
from tests.helpers import (
    ENVIRONMENT,
    bare,
    cells_in,
    cli,
    files_under,
    in_each_browser,
    needs_posix,
    start_cli,
    video_frames,
    wait_for,
    write,
)
from tests.random_configs import ConfigMaker
from tests.sound import ffmpeg, times_of, write_tones

FORMATS = ["mp4", "webm", "mov"]
FILM = {
    "style": {"theme": "cinema"},
    "output": {"size": [192, 108], "fps": 25},
    "scenes": [
        {"colony": "acorn", "duration": 1, "speed": 20, "plot_range": 15, "says": "One"},
        {"duration": 1, "speed": 20, "style": {"color_by": "age", "caption": "Two"}},
        {"colony": "pulsar", "duration": 1, "speed": 5, "fade": 0.4, "name": "Three"},
        {"card": "The end", "duration": 1},
    ],
}


def digest(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("LIFEGEN_CACHE_DIR", str(folder))
    return folder / "segments"


@pytest.fixture
def render(caplog):
    """Gives a function that renders a video, and returns its digest and the segments it reused."""
    caplog.set_level(logging.INFO, "lifegen")

    def render_video(config, path="a.mp4", **settings):
        caplog.clear()
        warnings = lifegen.render(config, path, **settings).warnings
        told = re.search(r"(\d+) of \d+ segments come from the cache", caplog.text)
        reused = int(told[1]) if told else 0
        return SimpleNamespace(data=digest(path), reused=reused, warnings=warnings)

    return render_video


@pytest.fixture
def jumps(monkeypatch):
    """Has `jobs=2` give even a tiny film to workers, which are threads that get pickled tasks.

    The list collects each number of generations that a worker runs at a stretch.
    """
    made = []

    def call(worker, task, allowance):
        with listen_to(GENERATION_LISTENER, lambda done, total: made.append(total)):
            return pickle.loads(pickle.dumps(task))()

    monkeypatch.setattr(Worker, "call", call)
    monkeypatch.setattr(segments, "_LEAST_SECONDS_FOR_A_WORKER", 1e-9)
    return made


@pytest.fixture
def tiny_segments(monkeypatch):
    monkeypatch.setattr(cutting, "_FEWEST_FRAMES", 3)
    monkeypatch.setattr(cutting, "_FRAMES_BETWEEN_KEYFRAMES", 1)


def edited(edit):
    film = copy.deepcopy(FILM)
    edit(film, film["scenes"])
    return film


class FilmMaker(ConfigMaker):
    def boards(self):
        return np.random.default_rng(self.random.randrange(100)).random((30, 9, 12)) < 0.3

    def film(self):
        """Return a random film that can be planned."""
        while True:
            output = {"size": self.pick([160, 90], [91, 160]), "fps": self.pick(10, 20)}
            output |= self.some(0.3, burn_subtitles=[True], hold=[0.25], loop=[2], audio=self.track)
            scenes = [self.scene() for _ in range(self.random.randint(2, 4))]
            film = {"colony": self.colony(), "style": self.style(), "scenes": scenes}
            if can_plan(film := film | {"output": output}):
                return film

    def edit(self, film):
        """Return a copy of a film with one random change."""
        while True:
            new = copy.deepcopy(film)
            scenes = new["scenes"]
            index = self.random.randrange(len(scenes))
            scene, other = scenes[index], self.scene()
            match self.pick("insert", "delete", "swap", "key", "key", "style", "style", "top"):
                case "insert":
                    scenes.insert(index, other)
                case "delete":
                    del scenes[index]
                case "swap":
                    scenes.append(scenes.pop(index))
                case "key":
                    key = self.pick(*other)
                    scene[key] = other[key]
                case "style" | "top" as level:
                    owner = scene if level == "style" else new
                    key, value = self.pick(*(self.style() or {"trail": 3}).items())
                    owner["style"] = owner.get("style", {}) | {key: value}
            if repr(new) != repr(film) and can_plan(new):
                return new


def can_plan(film):
    try:
        return plan_config(lifegen.load_config(film))
    except lifegen.LifegenError:
        return None


def check_random_edit(seed, render):
    """Render a random film and then an edit of it, and return how many segments were reused."""
    write_tones("tone.wav", (440, 0.35))
    maker = FilmMaker(seed)
    before = maker.film()
    after = maker.edit(before)
    is_opaque = can_plan(before).is_opaque and can_plan(after).is_opaque
    path = "a." + maker.pick(*FORMATS[not is_opaque :])
    render(before, path, jobs=maker.pick(1, 2))
    jobs = maker.pick(1, 2)
    quick = render(after, path, jobs=jobs)
    forced = render(after, path, jobs=3 - jobs, force=True)
    assert (quick.data, quick.warnings) == (forced.data, forced.warnings), seed
    assert not forced.reused
    return quick.reused


SEEDS = range(int(os.environ.get("FILMS", 8)))  # Set the variable for a longer search.


@pytest.mark.usefixtures("jumps", "tiny_segments")
def test_a_random_edit_of_a_random_film_gives_what_force_gives(render):
    reused = [check_random_edit(seed, render) for seed in SEEDS]
    assert sum(map(bool, reused)) >= len(SEEDS) // 3


@pytest.mark.usefixtures("tiny_segments")
@pytest.mark.parametrize("seed", SEEDS)
def test_each_segment_alone_has_the_pixels_of_the_whole_film(seed):
    write_tones("tone.wav", (440, 0.35))
    maker = FilmMaker(-1 - seed)
    plan = can_plan(maker.film()).with_stride(maker.pick(1, 1, 2))
    whole = FrameRenderer(plan)
    runs = cutting.cut_into_segments(plan)
    assert [frame for run in runs for frame in run] == list(range(plan.frames))
    for run in runs:
        alone = FrameRenderer(cutting.add_checkpoints(cutting.make_excerpt(plan, run)))
        for number, frame in enumerate(run):
            assert np.array_equal(alone.render(number).pixels, whole.render(frame).pixels), frame


def test_a_title_that_has_faded_out_still_sizes_the_one_that_stays():
    def scene(title):
        layout = {"column_titles": ["Kept", title]}
        return {"colony": "glider", "panels": {"start": [0, 1]}, "duration": 1, "layout": layout}

    scenes = [scene(2 * "Incomprehensibilities"), scene("New") | {"fade": 0.4}]
    plan = can_plan({"style": {"text_fade": 0.2}, "output": {"size": [320, 180]}, "scenes": scenes})
    _, run = cutting.cut_into_segments(plan)
    alone = FrameRenderer(cutting.make_excerpt(plan, run))
    assert np.array_equal(alone.render(0).pixels, FrameRenderer(plan).render(run[0]).pixels)


# Each edit, and how many of the film's four segments it leaves as they were.
EDITS = {
    "a caption": (lambda _, s: s[1]["style"].update(caption="Too"), 3),
    "a card": (lambda _, s: s[3].update(card="Fin"), 3),
    "a chapter": (lambda _, s: s[2].update(name="3"), 4),
    "the name": (lambda f, _: f.update(name="Another"), 4),
    "a subtitle": (lambda _, s: s[0].update(says="Won"), 4),
    "the music": (lambda f, _: f["output"].update(audio="tone.wav"), 4),
    "the repeats": (lambda f, _: f["output"].update(loop=2), 4),
    "the engine": (lambda f, _: f.update(engine="sparse", memory="2GB"), 4),
    "a new first scene": (lambda _, s: s.insert(0, {"card": "Life", "duration": 1.3}), 4),
    "a scene that grows": (lambda _, s: s[2].update(duration=1.5), 3),
    "what a fade starts from": (lambda _, s: s[1]["style"].update(color_by="change"), 2),
    "what a colony carries on from": (lambda _, s: s[0].update(speed=21), 1),
    "a caption that moves every plot": (lambda _, s: s[1]["style"].update(caption="2\n2"), 1),
    "the hold": (lambda f, _: f["output"].update(hold=[0, 1]), 3),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_renders_only_the_segments_that_it_changes(name, render):
    edit, kept = EDITS[name]
    write_tones("tone.wav", (440, 1))
    before = render(FILM)
    after = render(edited(edit))
    assert (before.reused, after.reused) == (0, kept)
    if kept < 4:
        assert after.data == render(edited(edit), force=True).data


def test_a_long_scene_keeps_the_segments_that_do_not_show_an_edit(render):
    def make_clip(late_caption, late_subtitle):
        write("a.srt", f"1\n00:00:45,000 --> 00:00:46,000\n{late_subtitle}\n")
        captions = [{"text": "Early", "to": 9}, {"text": late_caption, "from": 21}]
        output = {"size": [64, 48], "fps": 25, "subtitles": "a.srt", "burn_subtitles": True}
        pace = {"duration": 82, "speed": 0.26}
        return {"colony": "blinker", "style": {"caption": captions}, "output": output} | pace

    render(make_clip("Late", "A"))
    assert render(make_clip("Last", "A")).reused == 2
    assert render(make_clip("Last", "B")).reused == 2


def test_one_scene_shares_its_segment_with_the_film(render):
    render(FILM, scene=3)
    assert render(FILM).reused == 1


def test_a_fade_is_kept_if_the_camera_before_it_ends_in_the_same_place(render):
    def make_film(first_view):
        moves = {"duration": 1, "plot_range": 9, "move": 0.5}
        scenes = [{"duration": 1, "plot_range": first_view}, moves, {"card": "End", "fade": 0.4}]
        return FILM | {"colony": "pulsar", "scenes": scenes}

    render(make_film(12))
    after = render(make_film(20))
    assert (after.reused, after.data) == (1, render(make_film(20), force=True).data)


def test_a_short_clip_is_one_segment(cache):
    lifegen.render("glider", ["a.mp4", "a.gif"], generations=600, size=40)
    assert len(files_under(cache)) == 1
    assert files_under() == ["a.gif", "a.mp4"]


@pytest.mark.parametrize("tool", segments.Tools._fields)
def test_nothing_is_reused_after_an_upgrade(tool, render, monkeypatch):
    render(FILM)
    upgraded = segments.Tools.here()._replace(**{tool: "99"})
    monkeypatch.setattr(segments.Tools, "here", lambda: upgraded)
    assert render(FILM).reused == 0


def test_the_versions_are_those_that_are_installed():
    tools = segments.Tools.here()
    assert tools.lifegen.startswith(lifegen.__version__)
    assert (tools.matplotlib, tools.numpy) == (matplotlib.__version__, np.__version__)
    assert re.search(r"\d\.\d", tools.ffmpeg)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a folder of fonts that can be chosen")
def test_boxes_are_drawn_again_once_a_font_has_their_letters():
    letter = "\N{YI SYLLABLE IT}"
    font = TTFont(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSerif.ttf"))
    for table in font["cmap"].tables:
        if table.isUnicode():
            table.cmap[ord(letter)] = "A"
    if not warn_about_text(letter, None):
        pytest.skip("an installed font has Yi")
    write("a.yaml", f"scenes: [{{card: A, duration: 1}}, {{card: {letter}, duration: 1}}]")
    command = "render", "a.yaml", "-o", "a.mp4", "--set", "size=64"
    env = environment(XDG_DATA_HOME=Path("data").absolute())
    assert "boxes are drawn" in cli(*command, env=env).stderr
    Path("data/fonts").mkdir(parents=True)
    font.save("data/fonts/yi.ttf")
    Path("a.mp4").unlink()
    assert cli(*command, env=env).stderr == "1 of 2 segments come from the cache\n"


def environment(**more):
    own = {"LIFEGEN_CACHE_DIR": os.environ["LIFEGEN_CACHE_DIR"]}
    return ENVIRONMENT | own | {name: str(value) for name, value in more.items()}


def make_counting_film(fps, **output):
    """Return a film of 125 generations, one in each frame, in scenes of many lengths."""
    film = bare(oracle.ARTICLE, -12, 19, -15, 16, output={"fps": fps, **output})
    lengths = [30, 1, 41, 2, 26, 24, 1]
    return film | {"scenes": [{"generations": length, "step": 1} for length in lengths]}


@pytest.mark.lowest
@pytest.mark.usefixtures("jumps")
@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("fps", [25, 29.97])
def test_no_frame_is_lost_doubled_or_late_at_a_join(suffix, fps, cache):
    path = f"a.{suffix}"
    lifegen.render(make_counting_film(fps, loop=2), path, jobs=2)
    assert len(files_under(cache)) == 4
    expected = [
        oracle.within(cells, -12, 19, -15, 16) for cells in oracle.history(oracle.ARTICLE, 125)
    ]
    assert [cells_in(frame, -12, 16) for frame in video_frames(path)] == 2 * expected
    listing = ffmpeg(path, "-c", "copy", "-f", "framecrc").decode()
    tick = Fraction(re.search(r"#tb 0: (\S+)", listing)[1])
    times = sorted(int(pts) * tick for pts in re.findall(r"(?m)^0, *-?\d+, *(\d+),", listing))
    errors = [abs(time - frame / Fraction(str(fps))) for frame, time in enumerate(times)]
    assert len(times) == 250
    assert max(errors) <= (2 * tick if suffix == "webm" else 0)  # WebM counts in milliseconds.


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_voice_starts_on_its_scenes_first_frame(suffix):
    write_tones("voice.wav", (440, 0.4))
    cards = [{"card": "", "duration": 1.04} for _ in range(5)]
    last = {"card": "", "duration": 1, "voice": "voice.wav", "style": {"background": "black"}}
    lifegen.render({"scenes": [*cards, last]}, f"a.{suffix}", size=[32, 32], fps=25)
    is_dark = [frame[..., :3].mean() < 128 for frame in video_frames(f"a.{suffix}")]
    assert is_dark == [False] * 130 + [True] * 25
    assert times_of(f"a.{suffix}", 440) == [[5.2, 5.6]]


def test_transparency_survives_a_join():
    film = make_counting_film(25)
    lifegen.render(film, ["a.webm", "a.mov"], background="transparent")
    for path in ("a.webm", "a.mov"):
        assert [frame[0, 0, 3] < 8 for frame in video_frames(path, alpha=True)] == [True] * 125


@in_each_browser
@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_a_joined_video_plays_and_seeks_in_a_browser(suffix, visit, browser_name):
    lifegen.render(make_counting_film(25), f"a.{suffix}")
    page = visit(write("a.html", f'<body style="margin:0"><video src="a.{suffix}" muted></video>'))
    page.wait_for_function("document.querySelector('video').readyState >= 2")
    video = page.locator("video")
    assert video.evaluate("video => video.duration") == pytest.approx(5, abs=0.002)
    history = oracle.history(oracle.ARTICLE, 125)
    for frame in (72, 29, 30, 124, 71, 99, 100, 0):
        seek = "(video, time) => new Promise(go => {video.onseeked = go; video.currentTime = time})"
        video.evaluate(seek, (frame + 0.5) / 25)
        expected = oracle.within(history[frame], -12, 19, -15, 16)

        def is_shown(expected=expected):
            screen = Image.open(io.BytesIO(page.screenshot())).convert("RGBA")
            return cells_in(np.array(screen)[:128, :128], -12, 16) == expected

        wait_for(is_shown, seconds=10)
    video.evaluate("video => {video.playbackRate = 8; return video.play()}")
    page.wait_for_function("document.querySelector('video').ended")
    assert video.evaluate("video => video.error") is None


def test_a_worker_does_not_run_a_colony_from_its_seed(jumps, render):
    parts = [{"name": "acorn", "color": "red"}, {"name": "glider", "at": [0, 9], "color": "blue"}]
    style = {"history": True, "trail": 4, "tween": 0.5}
    scenes = [
        {"start": 300, "generations": 30, "step": 1},
        {"generations": 30, "step": 1, "fade": 0.2},
        {"generations": 30, "step": 1, "add": {"name": "block", "at": [70, 70]}},
        {"generations": 30, "step": 1, "fade": 0.2},
    ]
    film = {"colony": parts, "style": style, "plot_range": 40, "scenes": scenes}
    by_workers = render(film, size=[96, 54], jobs=2)
    assert 0 < max(jumps) <= 5  # the trail, and the generation that a tween turns into
    assert by_workers.data == render(film, size=[96, 54], jobs=1, force=True).data


def test_an_empty_scene_is_reported_from_the_cache_too(render):
    film = edited(lambda _, scenes: scenes[2].update(plot_range=[[90, 99], [90, 99]]))
    first, second = render(film), render(film)
    assert second.reused == 4
    assert [warning[:21] for warning in second.warnings] == ["scene 3: no live cell"]
    assert first.warnings == second.warnings


def flip_a_bit(entries):
    data = bytearray(entries[0].read_bytes())
    data[len(data) // 2] ^= 1
    entries[0].write_bytes(data)


def replace_by_a_folder(entries):
    entries[0].unlink()
    entries[0].mkdir()


def replace_the_cache_by_a_file(entries):
    shutil.rmtree(entries[0].parent)
    entries[0].parent.write_text("in the way")


DAMAGE = {
    "a flipped bit": (flip_a_bit, 3),
    "cut short": (lambda entries: os.truncate(entries[0], 200), 3),
    "empty": (lambda entries: os.truncate(entries[0], 0), 3),
    "another's contents": (lambda entries: shutil.copy(entries[1], entries[0]), 3),
    "a folder": (replace_by_a_folder, 3),
    "missing": (lambda entries: shutil.rmtree(entries[0].parent), 0),
    "unwritable": (replace_the_cache_by_a_file, 0),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_cache_costs_only_time(name, render, cache):
    damage, kept = DAMAGE[name]
    first = render(FILM)
    damage(sorted(cache.iterdir()))
    second = render(FILM)
    assert (second.data, second.reused, second.warnings) == (first.data, kept, [])


def test_a_cache_on_a_full_disk_gives_up_its_room(render, cache, monkeypatch):
    first = render(FILM)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    size = sum(entry.stat().st_size for entry in cache.iterdir())
    assert render(FILM, force=True).data == first.data
    assert sum(entry.stat().st_size for entry in cache.iterdir()) <= size / 4


def test_force_does_not_read_the_cache_and_mends_it(render, cache):
    right = render(FILM).data
    wrong, other = sorted(cache.iterdir())[:2]
    with ZipFile(other) as source, ZipFile(wrong, "w") as forged:
        for name in source.namelist():
            forged.writestr(name.replace(other.stem, wrong.stem), source.read(name))
    assert render(FILM).data != right
    assert render(FILM, force=True).data == right
    assert render(FILM).data == right


def test_the_cache_keeps_to_its_size_and_drops_what_was_used_longest_ago(cache, monkeypatch):
    def render_card(text):
        before = set(cache.glob("*"))
        lifegen.render({"scenes": [{"card": text, "duration": 1}]}, "a.mp4", size=[64, 36])
        return set(cache.glob("*")) - before

    a, b = render_card("A"), render_card("B")
    size = sum(entry.stat().st_size for entry in a | b)
    monkeypatch.setenv("LIFEGEN_CACHE_SIZE", str(int(1.3 * size)))
    assert not render_card("A")
    c = render_card("C")
    assert set(cache.iterdir()) == a | c
    monkeypatch.setenv("LIFEGEN_CACHE_SIZE", "0")
    assert not render_card("D")
    monkeypatch.setenv("LIFEGEN_CACHE_SIZE", "plenty")
    with pytest.raises(lifegen.LifegenError, match="LIFEGEN_CACHE_SIZE: expected a size"):
        render_card("E")


def test_renders_can_share_a_cache_that_is_too_small_for_them(render, cache, monkeypatch):
    right = render(FILM).data
    largest = max(entry.stat().st_size for entry in cache.iterdir())
    shutil.rmtree(cache)
    monkeypatch.setenv("LIFEGEN_CACHE_SIZE", str(2 * largest))
    paths = [f"{number}.mp4" for number in range(4)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda path: lifegen.render(FILM, path), paths))
    assert [digest(path) == right for path in paths] == [True] * 4


@needs_posix
def test_an_interrupted_render_carries_on_and_any_jobs_give_the_same_bytes(cache):
    scenes = ", ".join(f"{{card: Scene {number}, duration: 50}}" for number in range(6))
    write("a #1?/a.yaml", f"output: {{size: [96, 54], fps: 20}}\nscenes: [{scenes}]")
    command = "render", "a #1?/a.yaml", "-o", "a #1?/a.mp4"
    with start_cli(*command, "-j", 2, env=environment()) as process:
        wait_for(lambda: any(cache.glob("*.zip")))
        family = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert len(family) == 2
    assert not any(member.is_running() for member in family)
    assert files_under() == ["a #1?/a.yaml"]
    done = cli(*command, "-j", 2, env=environment())
    assert re.match("[1-5] of 6 segments come from the cache", done.stderr)
    cli("render", "a #1?/a.yaml", "-o", "b.mp4", "-j", 1, "--force")
    assert Path("a #1?/a.mp4").read_bytes() == Path("b.mp4").read_bytes()


@pytest.mark.usefixtures("jumps")
def test_a_worker_with_other_programs_stops_the_render(monkeypatch):
    here = segments.Tools.here()
    answers = iter([here])
    monkeypatch.setattr(segments.Tools, "here", lambda: next(answers, here._replace(ffmpeg="4")))
    with pytest.raises(lifegen.LifegenError, match=r"draw a\.mp4: one worker has ffmpeg 4, and"):
        lifegen.render(FILM, "a.mp4", jobs=2)
    assert files_under() == []


@pytest.mark.parametrize(("gigabytes", "workers"), [(100, 32), (5, 4), (0.1, 1)])
def test_the_default_number_of_workers_suits_the_cores_and_the_memory(
    gigabytes, workers, monkeypatch
):
    monkeypatch.setattr(cores, "count_cores", lambda: 32)
    monkeypatch.setattr(cores, "_CONTAINER_MEMORY", write("memory.max", "max\n"))
    monkeypatch.setattr(
        psutil, "virtual_memory", lambda: SimpleNamespace(available=gigabytes * 1e9)
    )
    assert cores.choose_worker_count(10**9) == workers
    write("memory.max", "2500000000\n")
    assert cores.choose_worker_count(10**9) == min(2, workers)


@pytest.mark.parametrize("jobs", [0, 1.5, "2"])
def test_jobs_must_be_a_count(jobs):
    with pytest.raises(lifegen.LifegenError, match="jobs: expected a whole number from 1"):
        lifegen.render("block", "a.mp4", jobs=jobs)
