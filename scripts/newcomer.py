"""A first visit to an installed Claimdesk's dashboard, with no data sets and no network."""

import json
import os
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from loopback import free_port
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import Locator, Page, expect, sync_playwright
from prepare_tests import installed_browser

from claimdesk import locations
from claimdesk.console import say

# Only a hang should reach it. On a busy machine, opening the sample takes over a minute.
_TIMEOUT_SECONDS = 300
_POST = "Boiled onion peel cures diabetes in ten days"


@contextmanager
def _dashboard(command: Path) -> Iterator[str]:
    port, log = free_port(), Path("dashboard.log")
    url = f"http://127.0.0.1:{port}"
    line = [str(command), "app", "--no-browser", "--add-public", "--fetch-models", f"--port={port}"]
    with log.open("wb") as output, subprocess.Popen(line, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + _TIMEOUT_SECONDS
            while not _answers(f"{url}/_stcore/health"):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit("The dashboard did not start.")
                time.sleep(0.2)
            yield url
        except BaseException:
            print(log.read_text(encoding="utf-8", errors="replace"))
            raise
        finally:
            server.kill()


def _answers(url: str) -> bool:
    try:
        urllib.request.urlopen(url, timeout=5).close()
    except OSError:
        return False
    return True


def _settle(page: Page) -> None:
    page.wait_for_selector("[data-test-script-state=notRunning]")


def _press(page: Page, control: Locator) -> None:
    """The page is also at rest before its run begins, so the control must be there first.

    Until a run ends, the last run's copy of the control can stand beside it.
    """
    expect(control.first).to_be_visible()
    _settle(page)
    expect(control).to_have_count(1)
    control.click()


def _from_the_sample_to_a_library(page: Page) -> None:
    expect(page.get_by_text("The public ones could not be downloaded")).to_be_visible()
    _press(page, page.get_by_role("button", name="Open the sample"))
    expect(page.get_by_text("Post ranked 1")).to_be_visible()

    _press(page, page.get_by_role("button", name="Triage your own posts"))
    expect(page.get_by_text("1. See it work").locator("..")).to_contain_text("Done")
    _settle(page)
    Path("mine.csv").write_text(f"text\n{_POST}\n", encoding="utf-8")
    page.get_by_role("tab", name="Upload a file").click()
    expect(page.get_by_test_id("stFileUploaderDropzone")).to_be_visible()
    _settle(page)
    page.locator("input[type=file]").set_input_files(Path("mine.csv").resolve())
    _press(page, page.get_by_role("button", name="Triage 1 post"))
    expect(page.locator(".cd-post")).to_contain_text(_POST)

    _press(page, page.get_by_role("link", name="Add fact-checks"))
    expect(page.get_by_text("checkthat2020 could not be added")).to_be_visible()
    _settle(page)
    fact_checks = locations.artifacts() / "sample" / "fact-checks.csv"
    page.locator("input[type=file]").set_input_files(fact_checks)
    _press(page, page.get_by_role("button", name="Add 30 fact-checks"))
    _press(page, page.get_by_role("link", name="See which of your posts are checked already"))
    expect(page.locator(".cd-post")).to_contain_text("Already checked")


def _open_every_page(page: Page, url: str, query: str) -> None:
    """Each file in pages/ has its name for its path, but Triage, which is the first page."""
    names = {path.stem for path in (locations.bundle() / "pages").glob("[a-z]*.py")}
    for name in ["", *sorted(names - {"triage"})]:
        page.goto(f"{url}/{name}{query}")
        heading = page.get_by_role("heading", level=1).first
        expect(heading).to_be_visible()
        _settle(page)
        if page.get_by_test_id("stException").count():
            raise SystemExit(f"The page /{name}{query} failed.")
        say(f"Opened {heading.inner_text()}")


def _explain_in_arabic(page: Page, url: str) -> None:
    """Its parser ships, so this needs no download."""
    page.goto(f"{url}/explain")
    explain = page.get_by_role("button", name="Explain", exact=True)
    expect(explain).to_be_visible()
    _settle(page)
    page.get_by_role("textbox").fill("ارتفعت أسعار الوقود في المدينة")
    _press(page, explain)
    expect(page.get_by_text("There is no chart of entities")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(2)


def _ask_the_api(command: Path, url: str) -> None:
    token = subprocess.check_output([command, "tokens", "add", "newcomer"], text=True).strip()
    request = urllib.request.Request(
        f"{url}/api/v1/triage",
        json.dumps({"posts": [{"text": _POST}]}).encode(),
        {"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as reply:
        (record,) = json.load(reply)["results"]
    if record["status"] != "checked":
        raise SystemExit(f"The API did not find the fact-check: {record}")


def visit(command: Path) -> None:
    """On an empty desk. It raises if any step fails."""
    os.environ["CLAIMDESK_HOME"] = os.path.abspath("visit")
    expect.set_options(timeout=_TIMEOUT_SECONDS * 1000)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with _dashboard(command) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed_browser(), args=quiet)
        page = browser.new_page(viewport={"width": 1440, "height": 1200})
        page.set_default_timeout(_TIMEOUT_SECONDS * 1000)
        page.goto(url)
        try:
            _from_the_sample_to_a_library(page)
            _open_every_page(page, url, "?batch=1")
            _explain_in_arabic(page, url)
        except (BrowserError, AssertionError):
            say(f"{page.url} shows: {page.inner_text('body')[:1000]}")
            raise
        _ask_the_api(command, url)
