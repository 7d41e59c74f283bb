"""Real Sphinx and MkDocs sites, and a notebook's HTML."""

import re
import shutil
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import pytest

import lifegen
from tests.helpers import needs_chromium, run, seconds_of, write
from tests.plugins.helpers import MARKDOWN, MKDOCS, RST, SPHINX, mkdocs, sphinx
from tests.sound import write_tones

FILM = "{scenes: [{colony: toad, duration: 1}, {card: End, duration: 1}], output: {size: 60}}"
NARRATED = "{scenes: [{colony: toad, voice: voice.wav, says: A <b> & a toad.}], output: {size: 60}}"
FIGURE = """\
:orphan:

.. lifegen:: toad
   :width: 120
   :align: right
   :caption: A *toad*
   :name: the-toad
   :class: framed
   :target: https://example.org/?a=1&b

.. lifegen:: toad
   :width: 25%
   :target: `home`_

See :ref:`the-toad`.

.. _home: https://example.org/home
"""
FENCES = """\
```lifegen title="A <toad>"
colony: toad
```

> Quoted:
>
> ``` { .lifegen }
> colony:
>   name: beacon
> ```

--8<-- "part.md"

```lifegen
--8<-- "part.yaml"
```
"""
DESCRIBE_VIDEO = """async (video) => {
    const track = video.querySelector("track");
    if (track.readyState < 2) await new Promise((loaded) => (track.onload = loaded));
    const words = [...track.track.cues].map((cue) => cue.getCueAsHTML().textContent);
    return [video.controls, video.paused, video.muted, video.loop, track.track.mode, words];
}"""


class Site(NamedTuple):
    """Holds a site that was built, and built again after `row.rle` had changed."""

    folder: Path
    address: str  # of a page, with `{}` for its name
    cached: dict[Path, int]  # when each picture in the first build's cache was written

    def page(self, name, build="site"):
        return self.folder / build / self.address.format(name)


def build_twice(folder, build, address, files):
    with chdir(folder):
        for name, text in (files | {"docs/deep/row.rle": "#N Row\n3o!"}).items():
            write(name, text)
        write_tones("docs/deep/voice.wav", (440, 1))
        build()
        shutil.copytree("site", "first")
        pictures = [*folder.glob("*cache/lifegen/*.gif"), *folder.glob("*cache/lifegen/*.mp4")]
        cached = {path: path.stat().st_mtime_ns for path in pictures}
        write("docs/deep/row.rle", "#N Row\n2o$2o!")
        build()
    return Site(folder, address, cached)


@pytest.fixture(scope="module")
def sphinx_site(tmp_path_factory):
    files = {
        "docs/deep/plain.rst": RST,
        "docs/deep/figure.rst": FIGURE,
        "docs/deep/film.rst": f":orphan:\n\n.. lifegen::\n\n   {FILM}\n",
        "docs/deep/narrated.rst": f":orphan:\n\n.. lifegen::\n\n   {NARRATED}\n",
    }
    return build_twice(tmp_path_factory.mktemp("sphinx"), sphinx, "deep/{}.html", files)


@pytest.fixture(scope="module")
def mkdocs_site(tmp_path_factory):
    files = {
        "docs/deep/fences.md": FENCES,
        "part.md": "```lifegen\ncolony: block\n```",
        "part.yaml": "colony: boat",
        "docs/deep/film.md": f"```lifegen\n{FILM}\n```",
        "docs/deep/narrated.md": f"```lifegen\n{NARRATED}\n```",
    }
    return build_twice(tmp_path_factory.mktemp("mkdocs"), mkdocs, "deep/{}/index.html", files)


@pytest.fixture(params=["sphinx", "mkdocs"])
def site(request):
    return request.getfixturevalue(f"{request.param}_site")


def pictures(page):
    return page.locator(".lifegen img:visible").evaluate_all(
        "images => images.map(i => [i.alt, i.currentSrc.split('/').pop(), i.naturalWidth])"
    )


@needs_chromium
@pytest.mark.lowest
def test_a_built_page(site, visit):
    page = visit(site.page("guide", "first"))
    light = pictures(page)
    assert [width for _, _, width in light] == [480, 60, 60]
    assert light[0][0].startswith("Row: a period 2 oscillator")
    assert light[1][0] == 'A "ship" <b> `*a*` [b](c) \\_'
    page.emulate_media(color_scheme="dark")
    dark = pictures(page)
    assert [a == b for a, b in zip(light, dark, strict=True)] == [True, False, True]
    assert all(file.endswith(".gif") for _, file, _ in light + dark)
    page.emulate_media(color_scheme="light", reduced_motion="reduce")
    page.reload()
    calm = [(file[-4:], width) for _, file, width in pictures(page)]
    assert calm == [(".png", 480), (".png", 60), (".png", 60)]

    rebuilt = pictures(visit(site.page("guide")))
    assert rebuilt[0][0].startswith("Row: a still life")
    assert rebuilt[1:] == light[1:]
    assert len(site.cached) > 4
    assert site.cached == {path: path.stat().st_mtime_ns for path in site.cached}


def test_a_page_can_hold_a_film(site):
    page = site.page("film")
    (address,) = re.findall(r'src="([^"]*\.gif)"', page.read_text("utf-8"))
    assert seconds_of(page.parent / address) == 2


def check_narrated_page(page):
    described = page.locator("video:visible").evaluate(DESCRIBE_VIDEO)
    assert described == [True, True, False, False, "showing", ["A <b> & a toad."]]


@needs_chromium
def test_a_narrated_film_waits_to_be_played_and_has_its_subtitles(site, visit):
    check_narrated_page(visit(site.page("narrated"), reduced_motion="reduce"))


@needs_chromium
@pytest.mark.parametrize("paths", [["a.gif", "a.mp4"], None])
def test_so_does_one_in_a_notebook(paths, visit):
    write_tones("voice.wav", (440, 1))
    result = lifegen.render({"extends": write("film.yaml", NARRATED)}, paths)
    assert bool(result.paths) == bool(paths)
    check_narrated_page(visit(write("notebook.html", result._repr_html_())))


@needs_chromium
def test_a_theme_with_no_dark_mode_keeps_its_light_pictures(sphinx_site, visit):
    path = sphinx_site.page("plain")
    page = visit(path)
    light = pictures(page)
    page.emulate_media(color_scheme="dark")
    assert pictures(page) == light
    assert path.read_text("utf-8").count('class="dark-light"') == 2


@needs_chromium
@pytest.mark.lowest
def test_sphinx_takes_a_figures_options(sphinx_site, visit):
    page = visit(sphinx_site.page("figure"))
    figure = page.locator("figure#the-toad.align-right")
    assert figure.locator("figcaption em").inner_text() == "toad"
    assert figure.locator("img.framed").bounding_box()["width"] == 120
    links = page.locator(".lifegen a").evaluate_all("links => links.map(a => a.href)")
    assert links == ["https://example.org/?a=1&b", "https://example.org/home"]
    plain = page.locator(".lifegen").last
    widths = [part.bounding_box()["width"] for part in (plain.locator("img"), plain)]
    assert widths[0] == pytest.approx(widths[1] / 4, abs=1)
    assert page.locator("a[href='#the-toad'] .std-ref").inner_text() == "A toad"


def test_other_sphinx_builders_get_a_still(sphinx_site):
    shutil.copytree(sphinx_site.folder / "cache/lifegen", "cache/lifegen")  # It has the pictures.
    write("docs/conf.py", 'extensions = ["lifegen.sphinx"]\nproject = "book"')
    write("docs/index.rst", FIGURE)
    run(*SPHINX, "latex", "-b", "latex", "-d", "cache")
    (still,) = Path("latex").glob("toad-*.png")
    assert still.stem in Path("latex/book.tex").read_text()


def test_mkdocs_finds_a_fence_wherever_it_stands(mkdocs_site):
    page = mkdocs_site.page("fences").read_text("utf-8")
    assert re.findall(r'alt="(\w+):', page) == ["Toad", "Beacon", "Block", "Boat"]
    assert "<figcaption>A &lt;toad&gt;</figcaption>" in page
    assert "Beacon" in page.partition("<blockquote>")[2].partition("</blockquote>")[0]


def misspell(text):
    """Spoil every pattern's name, so that nothing is drawn."""
    return re.sub("glider|toad|beacon", lambda name: name[0] + "x", text)


def test_a_bad_block_fails_a_strict_sphinx_build_at_its_line():
    editors_format = "\n.. lifegen:: block\n\n   output: {format: mov}\n"
    done, _ = sphinx(status=1, text=misspell(RST) + editors_format)
    assert "guide.rst:12:12: colony: no pattern is called 'gliderx'" in done.stderr
    assert "a page cannot show this as mov" in done.stderr


def test_a_bad_block_fails_a_strict_mkdocs_build_once_and_at_its_line():
    write("docs/deep/fences.md", misspell(FENCES))
    write("part.md", "```lifegen\ncolony: blok\n```")
    write("part.yaml", "colony: bote")
    done, _ = mkdocs(status=1, text=misspell(MARKDOWN))
    assert "guide.md:12:13: colony: no pattern is called 'gliderx'" in done.stderr
    assert "fences.md:9:11: " in done.stderr
    counts = [done.stderr.count(f"called '{name}'") for name in ("beaconx", "blok", "bote")]
    assert counts == [1, 1, 1]


def test_an_excerpt_in_a_material_blog_finds_its_picture():
    write("mkdocs.yml", "{site_name: A, theme: material, plugins: [blog, lifegen]}")
    write("docs/blog/index.md", "# Blog")
    write("docs/blog/posts/row.rle", "3o!")
    post = "---\ndate: 2020-01-02\n---\n# A\n\n```lifegen\nsource: row.rle\n```\n\n<!-- more -->\n"
    write("docs/blog/posts/a.md", post)
    run(*MKDOCS)
    files = [
        page.parent / address
        for page in Path("site").rglob("*.html")
        for address in re.findall(r'src="([^"]*\.gif)"', page.read_text("utf-8"))
    ]
    assert len(files) == 3  # the post, the blog and the archive
    assert all(file.is_file() for file in files)
