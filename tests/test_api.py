import base64
import re
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import lifegen
from tests import oracle
from tests.helpers import ROOT, bare, cells_in, files_under, run, stored_frames, write


def test_frames_are_lazy_and_the_callers_to_keep():
    frames = lifegen.frames(bare(oracle.GLIDER, -2, 5, -4, 3, generations=10**6))
    kept = [next(frames) for _ in range(5)]
    assert [cells_in(frame, -2, 3) for frame in kept] == oracle.history(oracle.GLIDER, 5)
    assert kept[0].shape == (32, 32, 3)
    assert next(lifegen.frames("block", background="transparent", size=16)).shape == (16, 16, 4)


def test_every_kind_of_source():
    colony = lifegen.read_pattern(write("g.rle", "bo$2bo$3o!"))
    path = write("g.yaml", "colony: g.rle")
    sources = [path, "g.rle", "glider", {"colony": "glider"}, colony, lifegen.load_config(path)]
    first, *others = (list(lifegen.frames(source, size=40, generations=3)) for source in sources)
    assert all(np.array_equal(first, other) for other in others)


def test_a_colony_outside_the_plot_gets_a_warning_that_says_where_it_is():
    result = lifegen.render([(900, 5), (901, 5), (902, 5)], "a.gif", plot_range=5, size=20)
    assert "x 900…902, y 5…5" in result.warnings[0]
    assert "empty" in lifegen.render([], "b.gif", size=20).warnings[0]


def test_the_articles_job_is_silent_and_imports_neither_numba_nor_pyplot():
    program = f"""
import sys, lifegen
lifegen.render({str(ROOT / "configs/article.yaml")!r}, "a.gif", size=64)
assert not {{"numba", "matplotlib.pyplot"}} & set(sys.modules)
"""
    done = run(sys.executable, "-c", program)
    assert (done.stdout, done.stderr, files_under()) == ("", "", ["a.gif"])


def test_only_the_promised_names_are_exported():
    assert all(getattr(lifegen, name) for name in lifegen.__all__)
    with pytest.raises(AttributeError):
        lifegen.Universe  # noqa: B018


def test_a_notebook_shows_renders_and_colonies():
    cells = [
        f"import sys; sys.path.insert(0, {str(ROOT)!r}); import lifegen",
        "lifegen.render('pulsar', size=60)",
        "lifegen.render('pulsar', 'a.mp4', size=60)",
        "lifegen.Colony([(0, 0), (1, 0)])",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, timeout=120).execute()
    inline, video, colony = (cell.outputs[0].data for cell in notebook.cells[1:])
    Path("shown.gif").write_bytes(
        base64.b64decode(re.search('base64,([^"]+)', inline["text/html"])[1])
    )
    assert len(list(stored_frames("shown.gif"))) == 3
    assert video["text/html"].startswith('<video src="data:video/mp4')
    assert base64.b64decode(colony["image/png"]).startswith(b"\x89PNG")
    assert files_under() == ["a.mp4", "shown.gif"]
