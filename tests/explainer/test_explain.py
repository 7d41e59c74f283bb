"""`lifegen explain`, and the truth of what its films say."""

import re
from pathlib import Path

import pytest
import yaml

import lifegen
from lifegen.pipeline.planning import plan_config
from tests import oracle
from tests.helpers import CORPUS, cli, needs_corpus, seconds_of, write

# Two gliders that make a block.
COLLISION = [{"name": "glider"}, {"name": "glider", "rotate": 180, "at": [7, -7]}]


def plan_of(film):
    """Plan a film, which also checks the claims under each scene's `expect`."""
    plan = plan_config(lifegen.load_config(film, size=[320, 180]))
    assert 10 <= plan.duration <= 60
    assert plan.warnings == ()
    return plan


def words_of(film):
    return " ".join(scene["says"] for scene in film["scenes"])


@pytest.mark.parametrize(
    ("source", "scenes", "words"),
    [
        ("beehive", ["Nothing dies", "Nothing is born"], "its 6 cells never change"),
        ("pulsar", ["One period", "Rotor and stator", "Full speed"], "the 64 cells that change"),
        ("lwss", ["One period", "How far it moved", "Its flight"], "c/2 orthogonal"),
        ("gosper-gun", ["One period", "The stream"], "fires a glider every 30 generations"),
        (
            "space-rake",
            ["One period", "The trail"],
            "moves 10 cells to the right, and leaves a glider",
        ),
        ("bo$3o!", ["The run", "What is left"], "generation 9. It leaves 4 blinkers"),
        ("diehard", ["The run"], "dies at generation 130"),
        ("2o!", ["The run"], "dies at generation 1."),
        ("brain-ship", ["The run"], "spaceship"),
        ("rule-30", ["The run"], "This is how it runs"),
    ],
)
def test_each_kind_of_pattern_has_its_film(source, scenes, words):
    film = lifegen.explain(source)
    assert [scene["name"] for scene in film["scenes"]] == ["The seed", *scenes]
    assert words in words_of(film)
    assert film["scenes"][0]["expect"]["population"] == len(lifegen.load_config(source).colony)
    plan_of(film)


def test_a_guns_label_stays_on_a_glider_from_the_moment_that_it_is_made():
    _, slow, _ = lifegen.explain("gosper-gun")["scenes"]
    (label,) = slow["style"]["labels"]
    (x0, x1), (y0, y1) = label["box"]
    assert (label["text"], label["track"]) == ("a glider", ["1/4", "-1/4"])
    assert slow["start"] < label["from"] < slow["start"] + slow["generations"]
    history = oracle.history(set(lifegen.pattern("gosper-gun")), label["from"] + 13)
    made = oracle.within(history[label["from"]], x0, x1, y0, y1)
    assert len(made) == 5
    assert oracle.within(history[-1], x0 + 3, x1 + 3, y0 - 3, y1 - 3) == oracle.moved(made, 3, -3)


def test_a_synthesis_is_rewound_and_coloured_by_direction():
    cells = set(lifegen.load_config({"colony": COLLISION}).colony)
    film = lifegen.explain(sorted(cells))
    ships, collision, product = film["scenes"]
    assert [part["label"] for part in ships["colony"]] == ["a glider ↘", "a glider ↖"]
    rewound = set(lifegen.load_config(film).colony)
    assert oracle.run(rewound, 24) == cells
    assert len(oracle.run(rewound, collision["generations"])) == 4
    assert product["says"] == "2 gliders make a block."
    plan_of(film)


def test_a_sheet_shows_up_to_twelve_reactions_within_a_minute():
    one = set(lifegen.load_config({"colony": COLLISION}).colony)
    sheet = [cell for n in range(15) for cell in oracle.moved(one, 40 * (n % 5), -40 * (n // 5))]
    film = lifegen.explain(sheet)
    assert [scene["name"] for scene in film["scenes"][1:-1]] == [
        f"Collision {n + 1}" for n in range(12)
    ]
    plan_of(film)


@needs_corpus
@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("gosperglidergun_synth", "8 gliders make a period 30 gun."),
        ("pulsar_synth", "3 gliders make a pulsar."),
        ("loaflipflop_synth", "make a period 15 oscillator."),
        ("88p25_synth", "make a period 25 oscillator."),
        ("p37reflections", "which survives, and it flies off in a new direction."),
        ("lwss_synth", "2 gliders and a block make a lightweight spaceship."),
    ],
)
def test_real_syntheses_are_explained(name, sentence):
    film = lifegen.explain(CORPUS / f"rle/{name}.rle")
    assert sentence in words_of(film)
    plan_of(film)


@needs_corpus
def test_a_sheet_is_read_row_by_row_and_ends_on_what_it_builds():
    film = lifegen.explain(CORPUS / "rle/123_synth.rle")
    *_, last_step, product = (scene["says"] for scene in film["scenes"])
    assert last_step.endswith("make a period 3 oscillator.")
    assert (
        product == "Each of 2 collisions makes this oscillator, which repeats every 3 generations."
    )
    assert plan_of(film).duration <= 60


@needs_corpus
@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("tannersp46_synth", "which repeats every 46 generations."),  # Snakes are only a step.
        ("bheptomino_synth", "a B-heptomino, which goes on changing."),
        ("blocklayingswitchengine_synth", "4 gliders make a period 288 puffer"),
        ("pufferfishspaceship_synth", "60 gliders collide."),  # Its ash cannot be counted.
        ("figureeightasreflector", "and it flies off in a new direction."),
    ],
)
def test_a_film_ends_on_the_point_of_its_pattern(name, ending):
    film = lifegen.explain(CORPUS / f"rle/{name}.rle")
    assert ending in film["scenes"][-1]["says"]
    plan_of(film)


@needs_corpus
def test_a_step_of_a_synthesis_comes_after_the_one_that_it_builds_on():
    film = lifegen.explain(CORPUS / "rle/twocisgriddleswtwotubs_synth.rle")
    first, second = (scene["says"] for scene in film["scenes"][1:3])
    assert first.partition(" make ")[2].rstrip(".") in second.partition(" make ")[0]


def test_a_files_name_gives_way_to_that_of_its_wiki_page():
    page = "#C http://conwaylife.com/wiki/Two_by-two"
    film = lifegen.explain(write("a.rle", f"#N twobytwo.rle\n#O Unknown\n{page}\n2o$2o!"))
    assert film["name"] == "Two by-two"
    assert "Credit" not in str(film)


def test_a_pattern_that_is_too_large_gets_no_claim_but_its_population():
    soup = lifegen.load_config({"colony": {"soup": {"size": 1500, "density": 0.5}}}).colony
    film = lifegen.explain(soup)
    assert film["scenes"][0]["expect"] == {"population": soup.population}
    assert "It is" not in words_of(film)


def test_the_config_renders_from_where_it_is_saved_and_replaces_nothing(monkeypatch):
    write("patterns/mine.rle", "#N Mine\n#O Somebody\nx = 3, y = 1\n3o!")
    cli("explain", "patterns/mine.rle", "-o", "films/mine.yaml", "--set", "size=160x90")
    text = Path("films/mine.yaml").read_text("utf-8")
    assert "../patterns/mine.rle" in text
    assert "Credit: Somebody." in text
    assert re.search(r"(?m)^  # \w", text)
    assert "already exists" in cli("explain", "glider", "-o", "films/mine.yaml", status=2).stderr
    assert Path("films/mine.yaml").read_text("utf-8") == text
    cli("explain", "patterns/mine.rle", "-o", "direct.mp4", "--set", "size=160x90")
    monkeypatch.chdir("patterns")
    cli("render", "../films/mine.yaml", "-o", "../direct.mp4", "--check")
    assert 10 <= seconds_of("../direct.mp4") <= 60


def test_a_rule_that_is_set_changes_what_is_explained():
    film = lifegen.explain("gosper-gun", rule="HighLife")
    assert "gun:" not in words_of(film)
    assert "Gosper" not in film.get("description", "")
    plan_of(film)


@pytest.mark.parametrize("name", ["a: {b} #c", "null", "*x &y !z", "'q\" [1, 2]", "{population}"])
def test_a_files_words_stay_text(name):
    write("a.rle", f"#N {name}\n#O {name}\n#C scenes: []\nx = 2, y = 2\n2o$2o!")
    text = cli("explain", "a.rle").stdout
    assert yaml.safe_load(text)["name"] == name
    config = lifegen.load_config(write("a.yaml", text))
    assert (config.name, config.scenes[0].style.title) == (name, name)
    assert "{" not in config.scenes[0].style.caption


def test_there_is_nothing_to_explain_without_cells():
    write("empty.rle", "x = 0, y = 0\n!")
    assert (
        "empty.rle: there is no pattern to explain" in cli("explain", "empty.rle", status=2).stderr
    )
