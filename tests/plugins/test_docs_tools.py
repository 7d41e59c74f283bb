"""Real Sphinx and MkDocs builds."""

import re
from pathlib import Path

import pytest

import lifegen
from tests.helpers import needs_chromium, run, seconds_of, write
from tests.plugins.helpers import MARKDOWN, MKDOCS, RST, SPHINX, mkdocs, sphinx
from tests.sound import write_tones


def pictures(page):
    return page.locator(".lifegen img:visible").evaluate_all(
        "images => images.map(i => [i.alt, i.currentSrc.split('/').pop(), i.naturalWidth])"
    )


@needs_chromium
@pytest.mark.parametrize("build", [sphinx, mkdocs])
@pytest.mark.lowest
def test_a_built_page(build, visit):
    write("docs/deep/row.rle", "#N Row\n3o!")
    _, path = build()
    light, dark = (pictures(visit(path, color_scheme=scheme)) for scheme in ("light", "dark"))
    assert [width for _, _, width in light] == [480, 60, 60]
    assert light[0][0].startswith("Row: a period 2 oscillator")
    assert light[1][0] == 'A "ship" <b> `*a*` [b](c) \\_'
    assert [a == b for a, b in zip(light, dark, strict=True)] == [True, False, True]
    assert all(file.endswith(".gif") for _, file, _ in light + dark)
    calm = pictures(visit(path, reduced_motion="reduce"))
    assert [(file[-4:], width) for _, file, width in calm] == [
        (".png", 480),
        (".png", 60),
        (".png", 60),
    ]

    cached = {gif: gif.stat().st_mtime_ns for gif in Path().glob("*cache/lifegen/*.gif")}
    write("docs/deep/row.rle", "#N Row\n2o$2o!")
    rebuilt = pictures(visit(build()[1]))
    assert rebuilt[0][0].startswith("Row: a still life")
    assert rebuilt[1:] == light[1:]
    assert len(cached) == 4
    assert cached == {gif: gif.stat().st_mtime_ns for gif in cached}


@pytest.mark.parametrize(
    ("build", "text", "place"),
    [(sphinx, RST, "guide.rst:12:12"), (mkdocs, MARKDOWN, "guide.md:12:13")],
)
def test_a_bad_block_fails_a_strict_build_at_its_line(build, text, place):
    write("docs/deep/row.rle", "3o!")
    done, _ = build(status=1, text=text.replace("glider", "glidr"))
    assert f"{place}: colony: no pattern is called 'glidr'" in done.stderr


def test_other_sphinx_builders_get_a_still():
    write("docs/conf.py", 'extensions = ["lifegen.sphinx"]\nproject = "book"')
    write("docs/index.rst", "Home\n====\n\n.. lifegen:: pulsar\n")
    run(*SPHINX, "latex", "-b", "latex")
    (still,) = Path("latex").glob("pulsar-*.png")
    assert still.stem in Path("latex/book.tex").read_text()


FILM = "scenes: [{colony: toad, duration: 1}, {card: End, duration: 1}]"


@pytest.mark.parametrize(
    ("build", "text"),
    [(sphinx, f":orphan:\n\n.. lifegen::\n\n   {FILM}\n"), (mkdocs, f"```lifegen\n{FILM}\n```")],
)
def test_a_page_can_hold_a_film(build, text):
    build(text=text)
    (gif,) = Path("site").rglob("*.gif")
    assert seconds_of(gif) == 2


NARRATED = "scenes: [{colony: toad, voice: voice.wav, says: A <b> & a toad.}]"
DESCRIBE_VIDEO = """async (video) => {
    const track = video.querySelector("track");
    if (track.readyState < 2) await new Promise((loaded) => (track.onload = loaded));
    const words = [...track.track.cues].map((cue) => cue.getCueAsHTML().textContent);
    return [video.controls, video.paused, video.muted, video.loop, track.track.mode, words];
}"""


def notebook(text):
    write("docs/deep/film.yaml", text)
    result = lifegen.render("docs/deep/film.yaml", ["a.gif", "a.mp4"], size=64)
    return result, write("notebook.html", result._repr_html_())


def notebook_with_no_path(text):
    scenes = lifegen.load_config({"extends": write("docs/deep/film.yaml", text)})
    result = lifegen.render(scenes, size=64)
    assert not result.paths
    return result, write("notebook.html", result._repr_html_())


@needs_chromium
@pytest.mark.parametrize(
    ("build", "text"),
    [
        (sphinx, f":orphan:\n\n.. lifegen::\n\n   {NARRATED}\n"),
        (mkdocs, f"```lifegen\n{NARRATED}\n```"),
        (notebook, NARRATED),
        (notebook_with_no_path, NARRATED),
    ],
    ids=["sphinx", "mkdocs", "notebook", "no path"],
)
def test_a_narrated_film_waits_to_be_played_and_has_its_subtitles(build, text, visit):
    Path("docs/deep").mkdir(parents=True)
    write_tones("docs/deep/voice.wav", (440, 1))
    _, path = build(text=text)
    if build is mkdocs:  # This build finds everything in the cache.
        build(text=text)
    video = visit(path, reduced_motion="reduce").locator("video:visible")
    described = video.evaluate(DESCRIBE_VIDEO)
    assert described == [True, True, False, False, "showing", ["A <b> & a toad."]]


@needs_chromium
def test_a_theme_with_no_dark_mode_keeps_its_light_pictures(visit):
    write("docs/deep/row.rle", "3o!")
    _, path = sphinx(head="")
    assert pictures(visit(path, color_scheme="dark")) == pictures(visit(path))
    assert path.read_text("utf-8").count('class="dark-light"') == 2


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


@needs_chromium
@pytest.mark.lowest
def test_sphinx_takes_a_figures_options(visit):
    page = visit(sphinx(text=FIGURE)[1])
    figure = page.locator("figure#the-toad.align-right")
    assert figure.locator("figcaption em").inner_text() == "toad"
    assert figure.locator("img.framed").bounding_box()["width"] == 120
    links = page.locator(".lifegen a").evaluate_all("links => links.map(a => a.href)")
    assert links == ["https://example.org/?a=1&b", "https://example.org/home"]
    plain = page.locator(".lifegen").last
    widths = [part.bounding_box()["width"] for part in (plain.locator("img"), plain)]
    assert widths[0] == pytest.approx(widths[1] / 4, abs=1)
    assert page.locator("a[href='#the-toad'] .std-ref").inner_text() == "A toad"
    run(*SPHINX, "latex", "-b", "latex")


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


def test_mkdocs_finds_a_fence_wherever_it_stands():
    write("part.md", "```lifegen\ncolony: block\n```")
    write("part.yaml", "colony: boat")
    page = mkdocs(text=FENCES)[1].read_text("utf-8")
    assert re.findall(r'alt="(\w+):', page) == ["Toad", "Beacon", "Block", "Boat"]
    assert "<figcaption>A &lt;toad&gt;</figcaption>" in page
    assert "Beacon" in page.partition("<blockquote>")[2].partition("</blockquote>")[0]
    write("part.md", "```lifegen\ncolony: blok\n```")
    done, _ = mkdocs(status=1, text=FENCES.replace("beacon", "beecon"))
    assert "guide.md:9:11: " in done.stderr
    assert [done.stderr.count(f"called '{name}'") for name in ("beecon", "blok")] == [1, 1]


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
