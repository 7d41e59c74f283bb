"""Configs that use every key keep their pictures."""

import json

import pytest
import yaml

from tests.released import pins


def keys_in(tree):
    if isinstance(tree, dict):
        return set(tree).union(*map(keys_in, tree.values()))
    return set().union(*map(keys_in, tree)) if isinstance(tree, list) else set()


@pytest.mark.parametrize("release", ["1.1.0", "1.2.0", "2.0.0"])
def test_the_configs_use_every_key_of_a_release(release):
    used = keys_in([yaml.safe_load(path.read_bytes()) for path in pins.FOLDER.glob("*.yaml")])
    sections = json.loads((pins.HERE / f"{release}.json").read_bytes())["surface"]["config keys"]
    assert {key for keys in sections.values() for key in keys} - used == set()


@pytest.mark.parametrize("name", pins.CONFIGS)
def test_the_frames_are_those_recorded(name):
    recorded = pins.read_pins("frames")
    now = pins.describe_frames(name)
    assert now["shape"] == recorded[name]["shape"]
    for new, old in zip(now["thumbnails"], recorded[name]["thumbnails"], strict=True):
        assert list(bytes.fromhex(new)) == pytest.approx(list(bytes.fromhex(old)), abs=4)
    if recorded["rasteriser"] == pins.RASTERISER:
        assert now["sha256"] == recorded[name]["sha256"]
