import atexit
import gc
import os
import shutil
import tempfile
from functools import cache

# As the command does. Idle BLAS threads would spin on the cores that other tests need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# The record of the files that lifegen wrote must not go into the user's own cache.
os.environ["LIFEGEN_CACHE_DIR"] = tempfile.mkdtemp(prefix="lifegen-tests-")

import pytest
from hypothesis import HealthCheck, settings

from tests.helpers import CHROMIUM, FIREFOX

gc.set_threshold(250_000)  # as the command does; imports leave no garbage to look for
atexit.register(shutil.rmtree, os.environ["LIFEGEN_CACHE_DIR"], ignore_errors=True)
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


@pytest.fixture(scope="module")
def new_context():
    """Gives a function that opens a fresh context in a browser. Browsers last for a module.

    They cannot last for the session, as Playwright's event loop would get in the way of asyncio.
    """
    from playwright.sync_api import sync_playwright

    @cache
    def launch_chromium():
        quiet = ["--disable-background-networking", "--disable-component-update"]
        return playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)

    @cache
    def launch_firefox(color_scheme, reduced_motion):
        # This channel drives a stock Firefox, over WebDriver BiDi. That cannot emulate media
        # features, so they are set as preferences.
        preferences = {
            "layout.css.prefers-color-scheme.content-override": int(color_scheme != "dark"),
            "ui.prefersReducedMotion": int(reduced_motion == "reduce"),
            # One process serves every page, as starting one for each test is slow.
            "fission.autostart": False,
            "dom.ipc.processCount": 1,
            "dom.ipc.keepProcessesAlive.web": 1,
            "dom.ipc.keepProcessesAlive.file": 1,
        }
        return playwright.firefox.launch(
            channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs=preferences
        )

    def open_context(browser_name, **options):
        if browser_name == "chromium":
            return launch_chromium().new_context(**options)
        media = options.pop("color_scheme", None), options.pop("reduced_motion", None)
        return launch_firefox(*media).new_context(**options)

    with sync_playwright() as playwright:
        yield open_context


@pytest.fixture
def browser_name():
    """Names the browser that `visit` uses, unless a test is marked `in_each_browser`."""
    return "chromium"


@pytest.fixture
def visit(new_context, browser_name):
    """Opens a file or an address. A console error or an outside request fails the test."""
    contexts = []
    faults = []

    def open_page(place, may_miss_files=False, **options):
        address = place if isinstance(place, str) else place.resolve().as_uri()
        inside = "file:", "data:", "blob:", "/".join(address.split("/")[:3]) + "/"

        def note(message):
            is_forgiven = may_miss_files and "Failed to load resource" in message.text
            if message.type == "error" and not is_forgiven:
                faults.append(message.text)

        contexts.append(new_context(browser_name, **options))
        page = contexts[-1].new_page()
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("request", lambda r: r.url.startswith(inside) or faults.append(r.url))
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.set_default_timeout(10_000)
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
