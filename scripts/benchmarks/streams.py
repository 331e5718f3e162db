"""`triage` on real streams, beside a peer that only encodes the same posts in the same run."""

from functools import partial
from pathlib import Path

from benchmarks.texts import ENGLISH_STREAMS
from benchmarks.timing import Figures, seconds
from claimdesk.datasets.streams import stream
from claimdesk.desk.desk import Desk
from claimdesk.evaluation.libraries import two_languages

_WARMING, _POSTS = 100, 1000
_PEERS = {
    "sentence-transformers/all-MiniLM-L6-v2": ENGLISH_STREAMS,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "ar-kuwait-floods-2018",
        "ar-breaking-2022",
    ),
}


def streams(folder: Path) -> Figures:
    """A stream's first posts load the models. The peer runs half before `triage` and half after."""
    from sentence_transformers import SentenceTransformer

    desk, figures = Desk.open(folder), {}
    desk.prepare()
    desk.add((check for check, _ in two_languages()), "two languages")
    # Any stream may need the other language's models for a few posts.
    for name in ("en-primaries-2016", "ar-kuwait-floods-2018"):
        desk.triage(stream(name)[:_WARMING])
    for model, names in _PEERS.items():
        peer = SentenceTransformer(model, device="cpu")
        for name in names:
            first, posts = stream(name)[:_WARMING], stream(name)[_WARMING : _WARMING + _POSTS]
            texts = [post.text for post in posts]
            desk.triage(first)
            peer.encode([post.text for post in first])
            theirs = seconds(partial(peer.encode, texts[::2]))
            ours = seconds(partial(desk.triage, posts))
            theirs += seconds(partial(peer.encode, texts[1::2]))
            figures[name] = {"a_second": len(posts) / ours, "peer_a_second": len(posts) / theirs}
    return {"rates": figures}
