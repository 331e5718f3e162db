"""A JSON card beside each shipped model: its data, its terms, and how it was chosen."""

import json
from pathlib import Path
from typing import Any

from claimdesk.files.atomic import replacing
from claimdesk.models import model_path

RESEARCH_TERMS = (
    "CLEF CheckThat! data, labelled by the lab's annotators: free for general research use"
)


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 4) if isinstance(value, float) else value


def write_json(path: Path, content: Any, indent: int | None = 1) -> None:
    with replacing(path) as scratch:
        text = json.dumps(_rounded(content), indent=indent, ensure_ascii=False)
        scratch.write_text(text + "\n", encoding="utf-8")


def write_card(model: str, card: dict[str, Any]) -> None:
    write_json(model_path(model).with_suffix(".json"), card)
