import json
from hashlib import sha1
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from analyst import Analyst
from support import dashboard, serving

from claimdesk import Desk, Workspace
from claimdesk.lab.models import COMMITS
from claimdesk.lab.stock_heads import stock_encoders
from claimdesk.lab.trained import paper_model


def as_hub(request, files, commit):
    """Hugging Face's replies about a model that has these files, by their paths in it."""
    name = unquote(request.path.partition("?")[0]).partition(f"/resolve/{commit}/")[2]
    if "/tree/" in request.path:
        listed = [
            {"type": "file", "path": each, "size": path.stat().st_size, "oid": commit}
            for each, path in files.items()
        ]
        return 200, json.dumps(listed).encode()
    if "/api/" in request.path:
        return 200, json.dumps({"id": "a/model", "sha": commit}).encode()
    if name not in files:
        return 404, b"", {"X-Error-Code": "EntryNotFound"}
    headers = {"X-Repo-Commit": commit, "ETag": sha1(name.encode()).hexdigest()}
    return 200, files[name].read_bytes(), headers


@pytest.fixture(scope="session")
def lab(tmp_path_factory, models, small_sentence_model):
    """A dashboard with no data sets or lab models, whose publishers are one local server."""
    # These are compiled from the desk's own downloads, which the dashboard below does not see.
    for encoder in stock_encoders().values():
        encoder.prepare()
    folder = tmp_path_factory.mktemp("lab")
    (arabic,) = paper_model("ar").sources
    model = small_sentence_model
    files = {p.relative_to(model).as_posix(): p for p in model.rglob("*") if p.is_file()}

    def publishers(request):
        if arabic in request.path:
            return as_hub(request, files, commit=COMMITS[arabic])
        return (503 if "resources_" in request.path else 404), b""

    with serving(publishers) as publisher:
        env = {
            "CLAIMDESK_DATASETS": str(folder / "datasets"),
            "CLAIMDESK_LAB_STAND_INS": "",
            "HF_HUB_CACHE": str(folder / "hub"),
            "HF_ENDPOINT": publisher,
            "STANZA_RESOURCES_URL": publisher,
        }
        with dashboard(folder, env=env) as url:
            desk = Desk(Desk.open(folder / "home").library, models.encoders, models.ranker)
            yield SimpleNamespace(url=url, workspace=Workspace(desk))


@pytest.fixture
def analyst(new_page):
    return Analyst(new_page(1280, 720))
