"""The manual's examples, links and generated parts."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import lifegen
from lifegen.config.themes import describe_themes
from tests.helpers import ENVIRONMENT, LIFEGEN, ROOT, run, stored_frames, write
from tests.key_tables import key_reference
from tests.plugins.helpers import mkdocs, sphinx
from tests.sound import write_tones

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    fences = re.findall(r"(?ms)^(`{3,})(\w+)\n(.*?)^\1$", page.read_text("utf-8"))
    return [body for _, its_language, body in fences if its_language == language]


def has_examples(page):
    return any(blocks(page, language) for language in ("sh", "python", "yaml"))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.stem)
def test_examples_run(page):
    for folder in ("configs", "docs"):
        shutil.copytree(ROOT / folder, folder)
    # The README's three jobs are not forked, so that they are also tested with nothing imported.
    options = {"env": ENVIRONMENT} if page.stem == "README" else {}
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line.partition(" > ")[0])
        command = [sys.executable, ROOT / arguments.pop(0)] if program == "python" else LIFEGEN
        assert "warning" not in run(*command, *arguments, **options).stderr
    exec("\n".join(blocks(page, "python")), {})
    for config in blocks(page, "yaml"):
        for sound in re.findall(r"\w+\.(?:wav|mp3)", config):
            write_tones(sound, (440, 2))
        assert lifegen.render(write("example.yaml", config), "example.png").warnings == []


@pytest.mark.parametrize(("build", "language"), [(sphinx, "rst"), (mkdocs, "markdown")])
def test_the_docs_tools_examples_build(build, language):
    (example,) = blocks(ROOT / "docs/docs-tools.md", language)
    _, page = build(text=f":orphan:\n\n{example}")
    assert 'class="lifegen-dark"' in page.read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


@pytest.mark.parametrize(
    "script", sorted(ROOT.glob("docs/examples/*.py")), ids=lambda path: path.stem
)
def test_a_script_makes_the_picture_that_the_manual_shows(script):
    run(sys.executable, script)
    (name,) = Path().glob(f"{script.stem.replace('_', '-')}.*")
    made, shown = (
        next(stored_frames(folder / name))[0] for folder in (Path(), ROOT / "docs/pictures")
    )
    assert made.shape == shown.shape
    assert np.abs(made.astype(int) - shown).mean() < 2


def test_the_key_reference_is_the_models_own():
    assert (ROOT / "docs/config.md").read_text("utf-8").endswith(key_reference())


def test_the_pictures_are_small_and_show_every_theme():
    assert sum(path.stat().st_size for path in ROOT.glob("docs/pictures/*")) < 3_000_000
    page = Path(ROOT, "docs/styling.md").read_text("utf-8")
    assert set(re.findall(r"theme-(\w+)\.png", page)) == set(describe_themes())


def test_the_tutorials_pictures_are_made_from_its_configs():
    pictures = sorted(ROOT.glob("docs/pictures/tutorial-*.yaml"))
    configs = [picture.read_text("utf-8").partition("output:")[0] for picture in pictures]
    assert configs == blocks(ROOT / "docs/tutorial.md", "yaml")


def test_the_tutorials_last_step_writes_what_it_says():
    page = ROOT / "docs/tutorial.md"
    write("mine.yaml", blocks(page, "yaml")[-1] + blocks(page, "yml")[0])
    for command in blocks(page, "console")[-2:]:
        run(*LIFEGEN, *shlex.split(command)[1:], "--set", "output.size=160")
    assert all(map(Path.exists, map(Path, ["mine.mp4", "mine.gif", "site/media/mine.gif"])))


def test_the_readmes_config_makes_the_picture_beside_it():
    write("gun.yaml", blocks(ROOT / "README.md", "yaml")[0])
    shutil.copy(ROOT / "docs/pictures/gun.gif", "gun.gif")
    run(*LIFEGEN, "render", "gun.yaml", "--check")
