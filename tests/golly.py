"""Golly as the judge of cells, states and positions."""

import re
from pathlib import Path

from lifegen.life.cells import NO_CELLS
from lifegen.life.colony import body_of, rule_of
from lifegen.patterns import runs
from lifegen.rules.overlays import WALL
from tests.helpers import GOLLY, run, write

RULES = GOLLY.parent / "Rules"


def algorithm_for(rule, path):
    if rule.file or re.search(rb"rule *= *LifeHistory", Path(path).read_bytes()):
        return "RuleLoader"
    if re.match(r"R\d", rule):
        return "Larger than Life"
    if rule.transition.states > 2:
        return "Generations"
    return "HashLife" if ".mc" in Path(path).suffixes else "QuickLife"


def cells_after(path, generations, algorithm, first=0):
    """Its RLE has the cells and states, and its `edges` their position."""
    golly = "bgolly", "-M", 1000, "-a", algorithm, "-s", f"{RULES}/", "-q", "-q"
    steps = write("steps.txt", "step 1\n" * generations + "edges\n")
    edges = run(*golly, "--exec", steps, path).stdout.splitlines()[-1]
    run(*golly, "-m", first + generations, "-o", "golly.rle", path)
    body = Path("golly.rle").read_text().partition("\n")[2]
    if body.strip() == "!":
        return NO_CELLS
    left, top = map(int, re.findall(r"-?\d+", edges.replace(",", ""))[:2])
    return runs.decode_runs(body, 0, runs.Alphabet(256), (left, top))


def agrees(colony, path, later, generations):
    """Whether `later` is what Golly makes of the file that the colony came from."""
    rule = rule_of(colony)
    algorithm = algorithm_for(rule, path)
    first = colony._metadata.generation or 0
    theirs = cells_after(path, generations, algorithm, first)
    if rule.transition.states == 2 and theirs.has_states and WALL not in theirs.states:
        theirs = theirs.where(theirs.states % 2 == 1).with_states(None)
    return body_of(later).to_cells().with_inversion(False) == theirs
