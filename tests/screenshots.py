"""Takes the tutorial's screenshots again. Run it as `python -m tests.screenshots`."""

import re
import tempfile
from contextlib import chdir
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.helpers import CHROMIUM, ROOT, cli, write
from tests.preview.helpers import start_preview

TUTORIAL = (ROOT / "docs/tutorial.md").read_text("utf-8")
_, STYLED, FILM = re.findall(r"(?ms)^```yaml\n(.*?)^```", TUTORIAL)


def save_screenshot(page, address, name):
    page.goto(address)
    page.wait_for_timeout(3000)
    picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(128).save(ROOT / "docs/pictures" / name, optimize=True)


def main(page):
    with start_preview(write("mine.yaml", STYLED)) as preview:
        save_screenshot(page, preview.address + "#t=2", "preview.png")
    write("mine.yaml", FILM)
    cli("gallery", "mine.yaml", "glider", "pulsar", "-o", "site", "--title", "My patterns")
    save_screenshot(page, Path("site/index.html").resolve().as_uri(), "gallery.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        main(browser.new_page(viewport={"width": 1000, "height": 620}))
