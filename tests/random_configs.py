"""Small configs that combine features at random.

`python -m tests.random_configs FIRST LAST` renders the configs of those seeds, and prints each one
that fails with anything but a LifegenError.
"""

import random
import sys
import tempfile
import traceback
from itertools import cycle
from pathlib import Path

import numpy as np

import lifegen
from tests.sound import write_tones

LIFE_PATTERNS = ["glider", "block", "blinker", "r-pentomino", "pulsar", "gosper-gun", "lwss", "o!"]
OTHER_PATTERNS = [
    "wireworld-clock",
    "brain-ship",
    "rule-30",
    "langtons-ant",
    "star-wars-ship",
    "x = 3, y = 3, rule = LifeHistory\n.A$2.C$A2EB!",
    "x = 6, y = 3, rule = LifeHistory\n.A$2.A$3A2.F!",
]
RULES = [
    *(
        "B3/S23",
        "B36/S23",
        "B2/S",
        "B3/S2-i34q",
        "B2/S34H",
        "B1/S123456H",
        "B13/S012V",
        "B0123478/S01234678",
    ),
    *("B03/S23", "/2/3", "345/2/4", "23/3/8", "23/3/255", "23/3/256", "WireWorld", "LifeHistory"),
    *("R2,C0,M1,S5..9,B7..8,NM", "R3,C4,M0,S5..12,B7..9,NC", "R2,C2,S3-4,B3,NN"),
]
GRIDS = [":T40,40", ":P44,40", ":T0,40", ":K40*,40", ":C40,40", ":S40", ":T40+3,40"]
THEMES = [
    "light",
    "dark",
    "article",
    "print",
    "neon",
    "ember",
    "blueprint",
    "phosphor",
    "cinema",
    "cinema",
]
COLOURS = ["black", "red", "#2f7ed8", "#ff000080", "white", "C1"]
TEXTS = [
    "A",
    "Gosper's gun",
    "{generation:,} · {population} · {name} · {rule}",
    "two\nlines",
    "דור 1",
    r"$x^2 + \frac{1}{2}$ costs $5",
]
FORMATS = [
    "gif",
    "gif",
    "png",
    "png",
    "apng",
    "webp",
    "svg",
    "pdf",
    "mp4",
    "webm",
    "mov",
    "srt",
    "csv",
]


class ConfigMaker:
    def __init__(self, seed, sound="tone.wav"):
        self.sound = sound
        self.random = random.Random(seed)

    def pick(self, *choices):
        return self.random.choice(choices)

    def some(self, chance, **makers):
        """Give each key, with this chance, a value from its function or one from its list."""
        return {
            key: maker() if callable(maker) else self.pick(*maker)
            for key, maker in makers.items()
            if self.random.random() < chance
        }

    def several(self, maker, most):
        return [maker() for _ in range(self.random.randint(1, most))]

    def point(self):
        return [self.random.randint(-8, 8), self.random.randint(-8, 8)]

    def box(self):
        x, y = self.point()
        return [[x, x + self.random.randint(1, 30)], [y, y + self.random.randint(1, 30)]]

    def part(self):
        soup = {"size": self.pick(4, 12), "seed": self.random.randrange(100)}
        form = self.pick({"name": self.pick(*LIFE_PATTERNS[:-1])}, {"soup": soup})
        placing = self.some(0.25, advance=[1, 7], flip=["x", "y"], rotate=[90, 180])
        return form | placing | self.some(0.5, at=self.point, color=COLOURS, label=TEXTS)

    def colony(self):
        parts = self.several(self.part, 3)
        return self.pick(self.pick(*LIFE_PATTERNS), self.pick(*OTHER_PATTERNS), parts, parts)

    def cells(self):
        return (
            {"boards": self.boards()} if self.random.random() < 0.3 else {"colony": self.colony()}
        )

    def boards(self):
        shape = self.pick(1, 4, 45), self.pick(1, 9, 300), self.pick(2, 12, 200)
        noise = np.random.default_rng(self.random.randrange(100)).random(shape)
        with_gaps = np.where(noise < 0.2, np.nan, 1e9 * noise)
        run = self.pick(noise < 0.3, (4 * noise).astype(int), noise, with_gaps, 0 * noise + 2.5)
        return self.pick(run, list(run), iter(run), cycle(run[:1, :9, :9]))

    def rule(self):
        return self.pick(*RULES) + self.pick("", "", self.pick(*GRIDS))

    def plot_range(self):
        first = {"at": 0, "range": self.pick("auto", "all", 3, self.box())}
        second = {"at": self.pick(2, 9), "range": self.pick("auto", 20, 3000)}
        return self.pick("auto", "all", "follow", 5, 2000, self.box(), [first, second])

    def label(self):
        mark = self.pick(
            {"text": self.pick(*TEXTS), "at": self.point()},
            {"text": self.pick(*TEXTS), "arrow": self.point()},
            {"at": self.point(), "arrow": self.point()} | self.some(0.5, text=TEXTS),
            {"box": self.box()} | self.some(0.5, text=TEXTS),
            {"cells": self.several(self.point, 4)} | self.some(0.5, text=TEXTS),
        )
        if "box" in mark or "cells" in mark:
            mark |= self.some(0.4, dim=[0.5, 1])
        extras = self.some(0.3, color=COLOURS, size=[0.5, 3], track=[["1/4", "-1/4"], "auto"])
        return mark | self.span() | extras

    def span(self):
        return self.some(0.3, **{"from": [1, 3, "0.1s"], "to": [3, 50, "0.3s"], "fade": [0.1, 5]})

    def text_or_list(self):
        entries = self.several(lambda: {"text": self.pick(*TEXTS)} | self.span(), 3)
        return self.pick(self.pick(*TEXTS), self.pick(*TEXTS), entries)

    def style(self):
        colouring = self.some(
            0.25,
            theme=THEMES,
            color_by=["age", "change", "fate"],
            trail=[1, 6],
            history=[True],
            tween=[0.5, 1],
            labels=lambda: self.several(self.label, 3),
            caption=self.text_or_list,
            lattice=["hex", "hex", "square"],
        )
        return colouring | self.some(
            0.1,
            marker=["rounded", "circle"],
            point_size=[0.01, 0.2],
            color=COLOURS,
            background=["transparent", "navy", "#ffffff80"],
            died_color=COLOURS,
            state_colors=[{1: "gold"}, {2: "red", 200: "blue"}],
            colormap=["viridis", ["red"], ["red", "black"]],
            aspect=[0.5, 2],
            frame=[True],
            ticks=[True],
            grid=[False, {"x": [0, 5], "y": [0]}],
            margin=[0.1],
            title=self.text_or_list,
            text_fade=[0.2],
            overlay=[True],
            math=[True],
            legend=[True],
            names=[True],
            graph=[True, "only"],
            limits=[[0, 0.5], [3, -3]],
            numbers=["neighbours"],
            text_size=[0.5, 2],
            align=["center", "right"],
        )

    def pace(self):
        return self.pick(
            {"generations": self.pick(1, 2, 6)},
            {"generations": self.pick(5, 40), "step": self.pick(3, 16)},
            {"generations": 2, "speed": 5},
            {"duration": 0.4, "speed": self.pick(0, 4, 300, [2, 400])},
            {"duration": 0.5, "generations": 3},
        )

    def view(self):
        return self.some(0.35, rule=self.rule, start=[0, 1, 33], plot_range=self.plot_range)

    def panel(self):
        return self.view() | self.some(0.4, style=self.style) | self.pick({}, self.cells())

    def shot(self):
        layout = self.some(0.3, columns=[1, 2], gap=[0, 0.05], arrows=[True], share=[False])
        panels = {"panels": self.several(self.panel, 4), "layout": layout}
        return self.pace() | self.view() | {"style": self.style()} | self.pick({}, {}, {}, panels)

    def scene(self):
        card = {"card": self.pick(*TEXTS), "duration": 0.3} | self.some(0.5, subtitle=TEXTS)
        shot = (
            self.shot()
            | self.some(0.3, add=self.part, move=[0, 0.1])
            | self.pick({}, {}, self.cells())
        )
        shot |= self.some(0.2, remove=self.box)
        extras = self.some(0.3, fade=[0.1], name=["One", "Two"], says=TEXTS, voice=[self.sound])
        return self.pick(card, shot, shot, shot) | extras

    def track(self):
        keys = {"at": [0.2, 9], "skip": [0.1], "loop": [True], "fade": [0, 1], "duck": [True]}
        return {"file": self.sound} | self.some(0.4, **keys)

    def output(self):
        extras = self.some(0.12, dark=[True], loop=[False, 2], hold=[0.2], max_size=["3KB"])
        extras |= self.some(0.15, audio=lambda: self.several(self.track, 2), burn_subtitles=[True])
        size = self.pick(120, 161, [160, 90], [91, 160], "1cm", [130, "auto"], ["auto", "1cm"])
        return {"format": self.pick(*FORMATS), "size": size, "fps": 10} | extras

    def config(self):
        config = {"output": self.output()}
        if self.random.random() < 0.08:  # All is automatic, on a pattern that is soon identified.
            short_story = self.pick("glider", "blinker", "block", "o!", "brain-ship")
            return config | {"colony": short_story, "style": self.style()}
        if self.random.random() < 0.6:
            return self.cells() | config | self.shot()
        scenes = self.several(self.scene, 4)
        chosen = self.some(0.2, scene=range(1, len(scenes) + 1))
        return self.cells() | config | {"style": self.style(), "scenes": scenes} | chosen


def render_seed(seed, folder):
    """Render a seed's config into a folder. Return the result, or None if it was refused."""
    with tempfile.TemporaryDirectory() as inputs:
        sound = Path(inputs, "tone.wav")
        write_tones(sound, (440, 0.35))
        try:
            return lifegen.render(ConfigMaker(seed, str(sound)).config(), Path(folder, "picture"))
        except lifegen.LifegenError:
            return None


if __name__ == "__main__":
    outcomes = {"rendered": 0, "refused": 0, "crashed": 0}
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        with tempfile.TemporaryDirectory() as folder:
            try:
                outcomes["rendered" if render_seed(seed, folder) else "refused"] += 1
            except Exception:
                outcomes["crashed"] += 1
                print(seed, ConfigMaker(seed).config(), traceback.format_exc(-4), sep="\n")
    print(outcomes)
