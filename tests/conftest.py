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
    """Opens a file or an address in Chromium. A console error or outside request fails the test."""
    from playwright.sync_api import sync_playwright

    faults = []

    def open_page(place, may_miss_files=False, **options):
        address = place if isinstance(place, str) else place.resolve().as_uri()
        inside = "file:", "data:", "blob:", "/".join(address.split("/")[:3]) + "/"

        def note(message):
            is_forgiven = may_miss_files and "Failed to load resource" in message.text
            if message.type == "error" and not is_forgiven:
                faults.append(message.text)

        page = browser.new_context(**options).new_page()
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("request", lambda r: r.url.startswith(inside) or faults.append(r.url))
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.set_default_timeout(10_000)
        page.goto(address)
        return page

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        yield open_page
        browser.close()
    assert faults == []
