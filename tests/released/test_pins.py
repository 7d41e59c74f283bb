"""Configs that use every key keep their fingerprints and their pictures."""

import json
import shutil

import numpy as np
import pytest
import yaml

from lifegen.config.assets.font_files import FontFile
from lifegen.config.schema.labels import Label
from lifegen.config.schema.section import validate_as
from lifegen.pipeline.serialise import serialise
from tests.helpers import cli
from tests.released import pins


def keys_in(tree):
    if isinstance(tree, dict):
        return set(tree).union(*map(keys_in, tree.values()))
    return set().union(*map(keys_in, tree)) if isinstance(tree, list) else set()


@pytest.mark.parametrize("release", ["1.1.0", "1.2.0"])
def test_the_configs_use_every_key_of_a_release(release):
    used = keys_in([yaml.safe_load(path.read_bytes()) for path in pins.FOLDER.glob("*.yaml")])
    sections = json.loads((pins.HERE / f"{release}.json").read_bytes())["surface"]["config keys"]
    assert {key for keys in sections.values() for key in keys} - used == set()


@pytest.mark.parametrize("name", pins.CONFIGS)
def test_a_fingerprint_is_that_which_was_released(name):
    assert pins.render_fingerprints(name, ".") == pins.read_pins("fingerprints")[name]


def test_a_gallerys_fingerprints_are_those_of_release_1_1_0():
    names = ["parts.yaml", "history.yaml", "states.yaml", "film.yaml"]
    shutil.copytree(pins.FOLDER, ".", dirs_exist_ok=True)
    cli("gallery", *names, "-o", "site")
    for path, fingerprint in pins.read_pins("gallery").items():
        assert pins.read_fingerprint(path) == fingerprint, path


@pytest.mark.parametrize("name", pins.CONFIGS)
def test_the_frames_are_those_recorded(name):
    recorded = pins.read_pins("frames")
    now = pins.describe_frames(name)
    assert now["shape"] == recorded[name]["shape"]
    for new, old in zip(now["thumbnails"], recorded[name]["thumbnails"], strict=True):
        assert list(bytes.fromhex(new)) == pytest.approx(list(bytes.fromhex(old)), abs=4)
    if recorded["rasteriser"] == pins.RASTERISER:
        assert now["sha256"] == recorded[name]["sha256"]


def test_a_font_file_counts_by_its_digest():
    assert serialise(FontFile("abc", b"data")) == "FontFile(digest='abc')"


def test_a_new_name_or_a_new_key_at_its_default_changes_no_fingerprint():
    class Renamed(Label):
        glow: int = 0

    keys = {"text": "here", "at": [0, 1]}
    released = serialise(validate_as(Label, keys))
    assert serialise(validate_as(Renamed, keys)) == released
    assert serialise(validate_as(Renamed, keys | {"glow": 2})) != released


def test_a_value_of_an_unknown_type_is_not_hashed_by_its_repr():
    with pytest.raises(TypeError, match="ndarray"):
        serialise([np.zeros(2)])
