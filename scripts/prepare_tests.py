"""Get what the tests need beyond the desk's models: a browser and spaCy's English parser."""

import os
import shutil
import subprocess
import sys

from claimdesk.cli.terminal import say
from claimdesk.errors import ModelError
from claimdesk.lab.text.spacy_models import fetch_spacy_model


def installed_browser() -> str | None:
    names = [
        os.environ.get("CLAIMDESK_BROWSER", ""),
        "chromium",
        "chromium-browser",
        "google-chrome",
    ]
    return next(filter(None, map(shutil.which, names)), None)


def main() -> int:
    say("Checking for spaCy's English parser and for Chromium")
    try:
        fetch_spacy_model("en_core_web_sm")
    except ModelError as error:
        say(str(error))
        return 2
    install = [sys.executable, "-m", "playwright", "install", "chromium"]
    if not installed_browser() and subprocess.run(install, check=False).returncode:
        say("The tests need Chromium. Install it, or set CLAIMDESK_BROWSER to its path.")
        return 2
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
