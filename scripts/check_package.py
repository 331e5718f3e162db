"""Install Claimdesk in a new environment outside the checkout, and use it as a newcomer would.

With no source it builds and installs a wheel. pip chooses the dependencies, as it does for a user.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

from loopback import free_port
from packaging.requirements import Requirement
from playwright.sync_api import expect, sync_playwright
from prepare_tests import installed_browser

from claimdesk import locations
from claimdesk.cli.terminal import say

_PAGES = ("Checks", "Spreading", "Tip line", "Report", "Decisions", "Library")
_LAB_PAGES = ("Explain", "Map", "Ablations")


def lowest_versions(checkout: Path) -> list[str]:
    """Each dependency, pinned to the least that pyproject.toml allows."""
    project = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = []
    for requirement in map(Requirement, project["dependencies"]):
        (floor,) = (bound.version for bound in requirement.specifier if bound.operator == ">=")
        pins.append(f"{requirement.name}=={floor}")
    return pins


def install(source: str | None, folder: Path, lowest: bool) -> Path:
    checkout = locations.bundle()
    if source is None:
        build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, checkout]
        subprocess.run(list(map(str, build)), check=True, capture_output=True)
        source = str(next(folder.glob("*.whl")))
    venv.create(folder / "venv", with_pip=True)
    pip = [str(folder / "venv/bin/pip"), "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, source, *(lowest_versions(checkout) if lowest else [])], check=True)
    say("Installed: " + " ".join(subprocess.check_output([pip[0], "freeze"], text=True).split()))
    return folder / "venv/bin/claimdesk"


def check_commands(command: Path) -> None:
    subprocess.run([command, "setup"], check=True)
    subprocess.run([command, "doctor"], check=True)
    posts = "Good morning, all\nThe Orrin dam cost 40 million, twice what the mayor said\n"
    line = [str(command), "rank", "-", "--input-format=lines", "--format=jsonl"]
    ranked = subprocess.check_output(line, input=posts, text=True)
    if [json.loads(record)["row"] for record in ranked.splitlines()] != [2, 1]:
        raise SystemExit(f"The claim was not ranked first:\n{ranked}")


def check_files(command: Path) -> None:
    """Between them, these commands use the readers and writers that have a library of their own."""
    sample = locations.artifacts() / "sample"
    subprocess.run([command, "library", "add", sample / "fact-checks.csv"], check=True)
    triage = ["triage", str(sample / "posts.csv"), "-o", "out.xlsx", "--brief", "brief.html"]
    subprocess.run([command, *triage], check=True)
    back = subprocess.check_output([command, "preview", "out.xlsx", "--format=jsonl"])
    statuses = {json.loads(record)["extra"]["status"] for record in back.splitlines()}
    if not statuses >= {"new", "checked"} or b"<article>" not in Path("brief.html").read_bytes():
        raise SystemExit(f"The sample's triage or its brief is wrong. Its statuses: {statuses}")
    arabic = "ارتفعت أسعار الوقود في المدينة"
    read = subprocess.check_output([command, "preview", "-"], input=arabic.encode("cp1256"))
    if arabic.encode() not in read:
        raise SystemExit(f"Arabic from Windows was misread:\n{read.decode()}")


def check_pages(command: Path, log: Path) -> None:
    port = free_port()
    line = [str(command), "app", "--no-browser", f"--port={port}"]
    with (
        log.open("wb") as errors,
        subprocess.Popen(line, stdout=subprocess.PIPE, stderr=errors, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            next(said for said in server.stdout or () if "URL" in said)
            page = playwright.chromium.launch(executable_path=installed_browser()).new_page()
            page.set_default_timeout(120_000)
            page.goto(f"http://127.0.0.1:{port}")
            page.get_by_role("button", name="Try the sample").click()
            page.get_by_text("Post ranked 1").wait_for()
            page.locator(".row").first.wait_for()
            for name in (*_PAGES, *_LAB_PAGES):
                if name in _LAB_PAGES:
                    page.get_by_test_id("stTopNavSection").click()
                link = "stTopNavDropdownLink" if name in _LAB_PAGES else "stTopNavLink"
                page.get_by_test_id(link).filter(has_text=re.compile(f"{name}$")).first.click()
                page.get_by_role("heading", name=name, exact=True).wait_for()
                page.wait_for_selector("[data-test-script-state=notRunning]")
                expect(page.get_by_test_id("stException")).to_have_count(0)
        finally:
            server.kill()
            if "Traceback" in (said := log.read_text()):
                raise SystemExit(said)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", help="such as git+file:///path/to/checkout")
    parser.add_argument("--lowest", action="store_true", help="take the oldest versions allowed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ.pop("PYTHONPATH", None)
        command = install(arguments.source, folder, arguments.lowest)
        # With a cache of its own, these versions must compile the models too.
        os.environ["CLAIMDESK_CACHE"] = str(folder / "cache")
        os.environ["CLAIMDESK_HOME"] = str(folder / "home")
        os.environ["PYTHONUNBUFFERED"] = "1"
        os.chdir(folder)
        check_commands(command)
        check_files(command)
        check_pages(command, folder / "server.log")
    say("The installed package works.")


if __name__ == "__main__":
    main()
