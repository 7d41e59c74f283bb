"""Equal fingerprints give equal frames, and what does not show in a file leaves its one alone."""

import copy
import random
from pathlib import Path

import numpy as np
import pytest

import lifegen
from lifegen.base.formats import FORMATS
from lifegen.config.schema.output import Output, Target
from lifegen.config.schema.settings import Arrangement, Settings
from lifegen.config.schema.style import Style
from lifegen.pipeline.fingerprint import make_output_fingerprint
from tests.helpers import cli, write
from tests.random_configs import ConfigMaker
from tests.sound import write_tones


def fingerprint_of(source, format="gif", **keys):
    config = lifegen.load_config(source, **keys)
    return make_output_fingerprint(config, Target(Path(), FORMATS[format]))


def list_defaults(model):
    """Return each key's default as the manual gives it, if it gives one."""
    keys = model.model_json_schema()["properties"]
    return {
        name: key["default"] for name, key in keys.items() if key.get("default") not in (None, [])
    }


DEFAULTS = {
    None: list_defaults(Settings),
    "style": list_defaults(Style) | {"grid": True},
    "layout": list_defaults(Arrangement),
    "output": list_defaults(Output),
}


class ReplayableConfigMaker(ConfigMaker):
    def boards(self):
        noise = np.random.default_rng(self.random.randrange(100)).random((4, 6, 6))
        return self.pick(noise, noise < 0.3)


def edit_at_random(config, choose):
    """Return a copy in which a key is left out, or is typed with its default, at any level."""
    edited = copy.deepcopy(config)
    scenes = [edited, *edited.get("scenes", [])]
    level = choose([*scenes, *(panel for scene in scenes for panel in scene.get("panels", []))])
    section = choose(
        [None, "style", "style", "layout", "output"] if level is edited else [None, "style"]
    )
    keys = level.setdefault(section, {}) if section else level
    name = choose([*DEFAULTS[section], *keys])
    if name in keys:
        del keys[name]
    else:
        keys[name] = DEFAULTS[section][name]
    return edited


def test_equal_fingerprints_give_equal_frames():
    write_tones("tone.wav", (440, 0.35))
    compared = 0
    for seed in range(40):
        config = ReplayableConfigMaker(seed).config()
        choose = random.Random(seed).choice
        try:
            fingerprint = fingerprint_of(config)
        except lifegen.LifegenError:
            continue
        # Every edit that keeps the fingerprint is kept, so one drawing checks them all.
        edited = config
        for _ in range(12):
            candidate = edit_at_random(edited, choose)
            try:
                edited = candidate if fingerprint_of(candidate) == fingerprint else edited
            except lifegen.LifegenError:
                continue
        try:
            frames = list(lifegen.frames(config))
        except lifegen.LifegenError:
            continue
        assert np.array_equal(frames, list(lifegen.frames(edited))), f"seed {seed}"
        compared += edited is not config
    assert compared > 20


def test_a_grid_that_is_asked_for_makes_a_picture_of_values_stale():
    np.save("run.npy", np.random.default_rng(1).random((1, 4, 4)))
    write("a.yaml", "boards: run.npy\noutput: {path: a.png, size: 80}")
    cli("render", "a.yaml")
    without_grid = Path("a.png").read_bytes()
    cli("render", "a.yaml", "--check", "--set", "style.grid=true", status=1)
    cli("render", "a.yaml", "--set", "style.grid=true")
    assert Path("a.png").read_bytes() != without_grid


@pytest.mark.parametrize(
    "keys",
    [
        {"description": "A ship"},
        {"tags": ["ship"]},
        {"engine": "sparse"},
        {"memory": "2GB"},
        {"path": "elsewhere.gif"},
        {"dark": True},
        {"trail": 0},
    ],
)
def test_what_does_not_show_in_a_file_leaves_its_fingerprint_alone(keys):
    assert fingerprint_of("glider", **keys) == fingerprint_of("glider")


def test_a_configs_file_name_counts_only_if_a_caption_shows_it():
    for name in "ab":
        write(f"{name}/{name}.yaml", "colony: 3o!")
    assert fingerprint_of("a/a.yaml") == fingerprint_of("b/b.yaml")
    assert fingerprint_of("a/a.yaml", caption="{name}") != fingerprint_of(
        "b/b.yaml", caption="{name}"
    )


def test_sound_counts_only_in_a_video():
    write_tones("tone.wav", (440, 0.35))
    assert fingerprint_of("glider", audio="tone.wav") == fingerprint_of("glider")
    assert fingerprint_of("glider", "mp4", audio="tone.wav") != fingerprint_of("glider", "mp4")
