"""Install Claimdesk in a new environment outside the checkout, and use it as a newcomer would.

With no argument it builds and installs a wheel. Otherwise it installs what the argument names,
such as git+file:///path/to/checkout.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from loopback import free_port
from playwright.sync_api import expect, sync_playwright
from prepare_tests import installed_browser

from claimdesk import locations
from claimdesk.cli.terminal import say

_PAGES = ("Decisions", "Library", "Explain", "Map", "Ablations")


def install(source: str | None, folder: Path) -> Path:
    checkout = locations.bundle()
    if source is None:
        build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, checkout]
        subprocess.run(list(map(str, build)), check=True, capture_output=True)
        source = str(next(folder.glob("*.whl")))
    venv.create(folder / "venv", with_pip=True)
    pip = [str(folder / "venv/bin/pip"), "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, "--constraint", str(checkout / "requirements.txt"), source], check=True)
    return folder / "venv/bin/claimdesk"


def check_commands(command: Path) -> None:
    subprocess.run([command, "setup"], check=True)
    subprocess.run([command, "doctor"], check=True)
    posts = "Good morning, all\nThe Orrin dam cost 40 million, twice what the mayor said\n"
    line = [str(command), "rank", "-", "--input-format=lines", "--format=jsonl"]
    ranked = subprocess.check_output(line, input=posts, text=True)
    if [json.loads(record)["row"] for record in ranked.splitlines()] != [2, 1]:
        raise SystemExit(f"The claim was not ranked first:\n{ranked}")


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
            for name in _PAGES:
                page.get_by_role("link", name=re.compile(f"{name}$")).first.click()
                page.get_by_role("heading", name=name, exact=True).wait_for()
                page.wait_for_selector("[data-test-script-state=notRunning]")
                expect(page.get_by_test_id("stException")).to_have_count(0)
        finally:
            server.kill()
            if "Traceback" in (said := log.read_text()):
                raise SystemExit(said)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ.pop("PYTHONPATH", None)
        command = install(sys.argv[1] if sys.argv[1:] else None, folder)
        os.environ |= {"CLAIMDESK_HOME": str(folder / "home"), "PYTHONUNBUFFERED": "1"}
        os.chdir(folder)
        check_commands(command)
        check_pages(command, folder / "server.log")
    say("The installed package works.")


if __name__ == "__main__":
    main()
