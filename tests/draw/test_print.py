"""Sizes on paper, fonts, dark twins and the graph."""

import re
import shutil
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image

import lifegen
from lifegen import LifegenError, load_config
from tests import oracle
from tests.helpers import ROOT, cli, files_under, needs_cjk, needs_poppler, picture, run, write
from tests.planning import plan_still

FONTS = Path(matplotlib.get_data_path(), "fonts/ttf")
FIGURES = sorted(ROOT.glob("configs/figures/*.yaml"))


@pytest.mark.parametrize(
    ("size", "pixels"),
    [("2in", (600, 600)), (["5.08cm", "1in"], (600, 300)), ("50.8 x 25.4 mm", (600, 300))],
)
def test_a_size_on_paper(size, pixels):
    lifegen.render("block", ["a.png", "a.svg", "a.pdf"], size=size)
    image = Image.open("a.png")
    assert (image.size, image.info["dpi"]) == (pixels, pytest.approx((300, 300), abs=0.01))
    assert 'width="144pt"' in Path("a.svg").read_text()
    assert re.search(rb"/MediaBox \[ 0 0 144 ", Path("a.pdf").read_bytes())


def test_a_size_on_paper_has_the_same_limit_in_pixels():
    with pytest.raises(LifegenError, match="at 300 dpi the size is 9,000 pixels"):
        load_config("block", size="30in")


@needs_poppler
@pytest.mark.parametrize("config", FIGURES, ids=lambda path: path.stem)
def test_a_pdf_is_vectors_that_match_the_picture_with_text_that_reads(config):
    assert lifegen.render(config, ["a.pdf", "a.png"], dpi=300).warnings == []
    assert b"/Subtype /Image" not in Path("a.pdf").read_bytes()
    run("pdftoppm", "-r", 300, "-png", "-singlefile", "a.pdf", "printed")
    drawn = Image.open("a.png").convert("L")
    printed = Image.open("printed.png").convert("L").crop((0, 0, *drawn.size))
    differences = np.abs(np.array(drawn.reduce(8), int) - np.array(printed.reduce(8)))
    assert np.percentile(differences, 99.5) < 60
    assert plan_still(load_config(config, dpi=72)).panels[0].layout.font >= 8  # points


def titled(text, **keys):
    return picture("block", title=text, size=[300, 100], **keys)


@pytest.mark.lowest
def test_a_family_and_its_file_draw_alike():
    by_family, by_file = (
        picture("block", caption="Life", font=font)
        for font in ("dejavuserif", FONTS / "DejaVuSerif.ttf")
    )
    assert np.array_equal(by_family, by_file)
    assert not np.array_equal(by_family, picture("block", caption="Life"))


@needs_cjk
def test_missing_letters_come_from_other_fonts():
    assert lifegen.render("block", "a.png", title="ライフ 生命 Жизнь").warnings == []
    assert not np.array_equal(titled("生命"), titled("□□"))
    assert not np.array_equal(titled("生命"), titled("命生"))


@pytest.mark.parametrize(
    ("letter", "font"),
    [
        ("\U00030f00", "Noto Sans CJK"),
        ("\U00010fe0", "the Noto font for Elymaic"),
        ("\u0378", "Symbola"),
    ],
)
def test_letters_that_no_font_has_get_a_warning_that_names_one(letter, font):
    warnings = lifegen.render("block", "a.png", title=letter, size=80).warnings
    is_boxed = np.array_equal(titled(letter), titled("□"))
    assert [f"install {font}" in warning for warning in warnings] == [True] * is_boxed


@pytest.mark.parametrize(
    ("font", "cause"),
    [("DejaVu Serf", "did you mean 'dejavu serif'"), ("a.ttf", "not a font"), ("b.otf", "no file")],
)
def test_a_font_that_cannot_be_used_names_its_line(font, cause):
    write("a.ttf", "hello")
    with pytest.raises(LifegenError, match=f"a.yaml:2:.*{cause}"):
        load_config(write("a.yaml", f"colony: block\nstyle: {{font: {font}}}"))


@pytest.mark.lowest
@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (b"wOFF", r"is a compressed web font \(WOFF\).*\.ttf or \.otf"),
        (b"wOF2", "is a compressed web font"),
        ((FONTS / "DejaVuSerif.ttf").read_bytes()[:100], "is damaged or cut short"),
    ],
    ids=["woff", "woff2", "truncated"],
)
def test_a_font_that_cannot_be_read_gives_the_cause(start, cause):
    write("a.woff", start + bytes(100))
    with pytest.raises(LifegenError, match=f"a.yaml:2:.*a.woff .*{cause}"):
        load_config(write("a.yaml", "colony: block\nstyle: {font: a.woff}"))


def test_another_font_file_makes_a_picture_stale():
    write("a.yaml", "colony: block\nstyle: {font: a.ttf, title: A}\noutput: {path: a.png}")
    shutil.copy(FONTS / "DejaVuSerif.ttf", "a.ttf")
    cli("render", "a.yaml")
    cli("render", "a.yaml", "--check")
    shutil.copy(FONTS / "DejaVuSansMono.ttf", "a.ttf")
    cli("render", "a.yaml", "--check", status=1)


@pytest.mark.parametrize(("align", "middle"), [("left", 0.15), ("centre", 0.5), ("right", 0.85)])
def test_align(align, middle):
    columns = np.flatnonzero((titled("Life", align=align)[:20, :, 0] < 128).any(axis=0))
    assert columns.mean() / 300 == pytest.approx(middle, abs=0.08)


@pytest.mark.parametrize(("dark", "theme"), [("true", "dark"), ("neon", "neon")])
def test_a_dark_twin(dark, theme):
    output = f"output: {{dark: {dark}, size: 80}}"
    write("a.yaml", f"colony: glider\nstyle: {{background: ivory}}\n{output}")
    cli("render", "a.yaml", "-o", "out/a.png", "-o", "out/b.gif")
    assert files_under("out") == ["a-dark.png", "a.png", "b-dark.gif", "b.gif"]
    lifegen.render("glider", "due.png", theme=theme, size=80)
    assert np.array_equal(Image.open("out/a-dark.png"), Image.open("due.png"))
    said = cli("render", "a.yaml", "-o", "out/a.png", "--set", "output.dark=ember").stderr
    assert "a.png is up to date" in said
    assert "a-dark.png is up to date" not in said


def test_a_stills_graph_shows_the_run_up_to_it():
    config = load_config({"colony": sorted(oracle.ARTICLE)}, start=150, graph=True)
    (panel,) = plan_still(config).panels
    assert [point.high for point in panel.graph_points] == [
        *map(len, oracle.history(oracle.ARTICLE, 151))
    ]
