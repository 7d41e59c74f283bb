import pytest
from hypothesis import HealthCheck, settings

from tests.helpers import CHROMIUM

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def visit():
    """Opens a file in Chromium. Any console error or outside request fails the test."""
    from playwright.sync_api import sync_playwright

    faults = []

    def open_page(path, **options):
        page = browser.new_context(**options).new_page()
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(path.resolve().as_uri())
        return page

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        yield open_page
        browser.close()
    assert faults == []
