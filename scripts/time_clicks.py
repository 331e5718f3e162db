"""How long the dashboard takes to answer, as a browser sees it. Part of the benchmark."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright
from prepare_tests import installed_browser

_SEARCHES = ("vaccine", "tax", "china", "school", "war")
_SHOWN = "document.querySelector('.cd-post')?.textContent"
_IDLE = "document.querySelector('[data-test-script-state=notRunning]')"


@contextmanager
def _serving(home: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "claimdesk", "app", "--no-browser", f"--port={port}"]
    settings = os.environ | {"CLAIMDESK_HOME": str(home)}
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stdout or () if "URL" in line)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def _answer_seconds(page: Page, action: Callable[[], object]) -> float:
    """Until the card has changed and the page has stopped running."""
    page.wait_for_timeout(700)
    before = page.evaluate(_SHOWN)
    start = time.perf_counter()
    action()
    page.wait_for_function(f"old => {_SHOWN} && {_SHOWN} != old && {_IDLE}", arg=before)
    return time.perf_counter() - start


def _five(page: Page, action: Callable[[int], object]) -> dict[str, float]:
    times = [_answer_seconds(page, lambda n=n: action(n)) for n in range(5)]  # type: ignore[misc]
    return {"median": median(times), "slowest": max(times)}


def click_seconds(home: Path, batch: int) -> dict[str, object]:
    with _serving(home) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed_browser())
        page = browser.new_page(viewport={"width": 1440, "height": 1200})

        def search(number: int) -> None:
            page.get_by_role("textbox", name="Search").fill(_SEARCHES[number])
            page.keyboard.press("Enter")

        def select(number: int) -> None:
            table = page.get_by_test_id("stDataFrame").last
            table.click(position={"x": 300, "y": (130, 200, 270)[number % 3]})

        figures: dict[str, object] = {
            "open": _answer_seconds(page, lambda: page.goto(f"{url}/?batch={batch}")),
            "decide": _five(page, lambda _: page.keyboard.press("s")),
            "select a claim": _five(page, select),
            "filter claims": _five(page, search),
        }
        _answer_seconds(page, page.get_by_text("Posts", exact=True).first.click)
        figures |= {"select a post": _five(page, select), "filter posts": _five(page, search)}

        page.goto(f"{url}/ablations")
        page.get_by_role("tab", name="Switches").click()
        page.get_by_text("Run-1's settings").wait_for()
        return figures | {
            "switch": _five(page, lambda _: page.get_by_text("Keep stop words").click())
        }
