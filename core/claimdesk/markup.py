"""HTML comes from templates, which escape every value that is put into them."""

from pathlib import Path

import jinja2

from claimdesk.plurals import duration, plural
from claimdesk.records import web_address
from claimdesk.text.language import is_right_to_left


def templates_beside(module_file: str) -> jinja2.Environment:
    """The templates in the folder `templates` beside a module."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(module_file).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "direction": lambda text: "rtl" if is_right_to_left(text) else "ltr",
        "duration": duration,
        "number": "{:,}".format,
        "percent": "{:.0%}".format,
        "plural": plural,
        "shortened": lambda text, most: text if len(text) <= most else text[: most - 1] + "…",
    }
    environment.tests["web_address"] = lambda url: bool(url and web_address(url))
    return environment
