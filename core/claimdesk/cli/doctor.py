"""What is installed, what is missing, and the command that fixes it. It downloads nothing."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import metadata
from typing import Literal

from claimdesk import locations
from claimdesk.errors import ClaimdeskError
from claimdesk.installing.extras import EXTRAS, LAB, Extra, command, desk_lacks, own_environment
from claimdesk.plurals import plural

State = Literal["ok", "optional", "warning", "missing"]
_REINSTALL = "pip install --force-reinstall ."
_SET = "set" if sys.platform == "win32" else "export"
_FOR_TROUBLE = {
    "damaged": ("Stored data", command("restore FILE")),
    "full": ("Disk space", command("batches delete ID")),
    "read-only": ("Permissions", f"{_SET} CLAIMDESK_HOME=FOLDER"),
}


@dataclass(frozen=True)
class Finding:
    part: str
    state: State
    """`optional` is absent too, but the desk works without it. A `warning` is a risk."""
    detail: str
    fix: str | None = None


def _finding(part: str, ok: object, detail: str, fix: str, otherwise: State = "missing") -> Finding:
    return Finding(part, "ok", detail) if ok else Finding(part, otherwise, detail, fix)


def _python() -> str:
    """This Python, as the user types it in the checkout or in an environment of their own."""
    own = own_environment()
    return str(own.program("python").relative_to(own.checkout)) if own else "python"


def _libraries() -> Finding:
    absent = desk_lacks()
    detail = f"lacks {', '.join(absent)}" if absent else "its libraries are installed"
    fix = command("setup") if own_environment() else "pip install ."
    return _finding(f"Claimdesk {metadata.version('claimdesk')}", not absent, detail, fix)


def _extra(extra: Extra) -> Finding:
    part = f"Extra: {extra.name}"
    if extra.obstacle():
        return Finding(part, "optional", "is not made for this computer")
    if absent := extra.lacking():
        return Finding(part, "optional", f"lacks {', '.join(absent)}", extra.fix)
    if never := extra.unavailable():
        return Finding(part, "ok", f"installed, but {', '.join(never)} is not made for this Python")
    return Finding(part, "ok", "its libraries are installed")


def _folders() -> Iterator[Finding]:
    for setting, folder in (("HOME", locations.home()), ("CACHE", locations.cache())):
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        usable = nearest.is_dir() and os.access(nearest, os.W_OK)
        detail = f"{folder}{'' if usable else ' is read-only, or not a folder'}"
        yield _finding(setting.capitalize(), usable, detail, f"{_SET} CLAIMDESK_{setting}=FOLDER")


def _shipped() -> Iterator[Finding]:
    from claimdesk.models import load_arrays
    from claimdesk.store.results import SHIPPED_MODELS

    for name in SHIPPED_MODELS:
        load_arrays(name)
    whole = all((locations.bundle() / name).exists() for name in ("app.py", "pages"))
    yield _finding("Pages and heads", whole, str(locations.bundle()), _REINSTALL)


def _encoders() -> Iterator[Finding]:
    from claimdesk.desk.desk import Desk
    from claimdesk.encoders.devices import gpu_session, wants_gpu
    from claimdesk.encoders.pairs import PAIR_SPECS, SECOND_READER, PairEncoder, SecondReader

    desk = Desk.open()
    models = {f"Encoder: {key}": encoder for key, encoder in desk.encoders.items()}
    verifiers = {f"Verifier: {k.partition('-')[0]}": PairEncoder(s) for k, s in PAIR_SPECS.items()}
    reader = {"Second reader: Arabic": SecondReader(SECOND_READER)}
    for part, model in {**models, **verifiers, **reader}.items():
        intact = model.compiled().is_intact()
        problem = "is damaged" if model.compiled().exists() else "is not compiled"
        detail = f"{model.spec.model.source} {'is ready' if intact else problem}"
        yield _finding(part, intact, detail, command("setup"))
    graph = desk.encoders["english"].compiled().graph
    used = wants_gpu() and graph.is_file() and gpu_session(graph) is not None
    pip = f"{_python()} -m pip"
    fix = f'{pip} uninstall onnxruntime && {pip} install "onnxruntime-gpu[cuda,cudnn]"'
    yield _finding("NVIDIA GPU", used, "in use" if used else "not in use", fix, "optional")


def _stores() -> Iterator[Finding]:
    from claimdesk.desk.workspace import Workspace

    workspace = Workspace.open()
    library = workspace.desk.library
    if troubles := workspace.troubles():
        for trouble in troubles:
            part, fix = _FOR_TROUBLE[trouble.cause]
            yield Finding(part, "missing", trouble.detail, fix)
        return
    checks = len(library) if library.database.exists else 0
    batches = len(workspace.batches.listed()) if workspace.exists else 0
    yield Finding("Saved batches", "ok", f"{batches:,}")
    fix = command("library add checkthat2020")
    yield _finding("Library", checks, plural(checks, "fact-check"), fix, "optional")


def _sqlite() -> Iterator[Finding]:
    from claimdesk.store.connection import sqlite_version

    yield Finding("SQLite", "ok", f"{sqlite_version()}, installed with Claimdesk")


def _tesseract() -> Iterator[Finding]:
    from claimdesk.formats.documents import tesseract

    lacking = tesseract.lacking() or tesseract.lacking_language()
    detail = lacking or "reads pictures in English and Arabic"
    yield _finding("Tesseract", not lacking, detail, tesseract.INSTALL, "optional")


def _lab() -> Iterator[Finding]:
    from claimdesk.lab.text.parsers import has_parser

    yield from map(_extra, EXTRAS.values())
    parts = [("English parser", has_parser("en"), command("setup"))]
    if not (LAB.obstacle() or LAB.lacking()):
        from claimdesk.lab.trained import has_paper_model

        parts.append(("Stanza's parser", has_parser("ar"), LAB.fix))
        parts.append(("Paper's encoder", has_paper_model("en"), LAB.fix))
    for part, there, fix in parts:
        yield _finding(part, there, "here" if there else "not fetched", fix, "optional")


def examine() -> Iterator[Finding]:
    yield (libraries := _libraries())
    yield from _folders()
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "Pages and heads": _shipped,
        "Encoders": _encoders,
        "Stored data": _stores,
        "SQLite": _sqlite,
        "Tesseract": _tesseract,
        "Lab": _lab,
    }
    for part, check in checks.items() if libraries.state == "ok" else ():
        try:
            yield from check()
        except ClaimdeskError as error:
            yield Finding(part, "optional" if check is _lab else "missing", str(error))
