"""A folder to run the program in, and a browser to open its pages."""

import atexit
import functools
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import ClassVar

from playwright.sync_api import Browser, Page, ViewportSize, expect, sync_playwright

PROGRAM = Path(os.environ.get("FILLRATE", Path(__file__).parents[2] / "target/debug/fillrate")).resolve()
DESKTOP: ViewportSize = {"width": 1280, "height": 900}
PHONE: ViewportSize = {"width": 360, "height": 740}
MAX_PAGE_BYTES = 10_000_000
# Patience for a busy machine. No test waits this long unless it fails.
TIMEOUT_MS = 30_000


@functools.cache
def browser() -> Browser:
    """One Chromium for all tests, with nothing to reach on the network."""
    executable = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if executable is None:
        raise RuntimeError("there is no Chromium: install it, or name it in CHROMIUM")
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    expect.set_options(timeout=TIMEOUT_MS)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    flags = [*quiet, "--disable-gpu", "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND"]
    return playwright.chromium.launch(executable_path=executable, args=flags)


class PageTest(unittest.TestCase):
    """Tests that share a folder. Every page that one opens must be small, load nothing and raise no error."""

    folder: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    @classmethod
    def fillrate(cls, arguments: str) -> str:
        """The standard output of a run in the folder, which must succeed."""
        run = subprocess.run([PROGRAM, *shlex.split(arguments)], cwd=cls.folder, capture_output=True, text=True)
        if run.returncode != 0:
            raise AssertionError(f"fillrate {arguments}: {run.stderr}")
        return run.stdout

    def open(self, name: str, viewport: ViewportSize = DESKTOP) -> Page:
        """A page of the folder, in a window of its own."""
        path = self.folder / name
        self.assertLess(path.stat().st_size, MAX_PAGE_BYTES)
        context = browser().new_context(viewport=viewport, offline=True)
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        faults: list[str] = []
        requests: set[str] = set()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
        page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
        self.addCleanup(lambda: self.assertEqual((faults, requests), ([], {path.as_uri()})))
        self.addCleanup(context.close)
        page.goto(path.as_uri())
        return page

    def assert_fits_window(self, page: Page) -> None:
        """The page as a whole does not scroll sideways."""
        self.assertEqual(
            page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth"), 0
        )


def leave_and_come_back(page: Page) -> None:
    """Goes to another page, and presses Back."""
    page.goto("about:blank")
    page.go_back()
