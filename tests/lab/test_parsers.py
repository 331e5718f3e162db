"""The parsers that Explain and Map use on a first visit, and how the English one comes."""

import io
import json
import tarfile
import zipfile
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from support import needs_datasets, serving

from claimdesk import ClaimdeskError
from claimdesk.files.containers import zstd
from claimdesk.lab import arabic_training
from claimdesk.lab.text import arabic
from claimdesk.lab.text.as_written import SMALL_ARABIC, parser_as_written
from claimdesk.lab.text.spacy_models import fetch_spacy_model
from claimdesk.lab.worthiness.syntax import features_of
from claimdesk.models import model_path


def arcs(language, text):
    (parse,) = parser_as_written(language).parse([text])
    return [(token.text, token.relation, parse[token.head].text) for token in parse]


@pytest.mark.parametrize("flash", ["", "BREAKING: ", "🚨 JUST IN - ", "RT @news: Urgent! "])
def test_a_news_flash_or_closing_hashtags_do_not_change_the_tree(flash):
    assert arcs("en", f"{flash}17 children died in Paris!!! #VaccineScandal #flu") == [
        ("17", "nummod", "children"),
        ("children", "nsubj", "died"),
        ("died", "ROOT", "died"),
        ("in", "prep", "died"),
        ("Paris", "pobj", "in"),
    ]


def test_the_small_arabic_parser_cuts_clitics_off_and_finds_the_pairs():
    parser = parser_as_written("ar")
    assert parser.about == SMALL_ARABIC
    (parse,) = parser.parse(["عاجل: ارتفع سعرُ الخبز بنسبة كبيرة @demo https://example.org"])
    assert [token.text for token in parse] == ["ارتفع", "سعر", "الخبز", "ب", "نسبة", "كبيرة"]
    assert features_of(parse, "pairs", False) == ["NOUN nsubj", "NOUN nmod", "NOUN obl", "ADJ amod"]


@pytest.mark.parametrize("language", ["en", "ar"])
def test_any_text_gets_a_tree_of_its_words(language):
    texts = ["", "؟!", "😀", "half \ud83d", "و", "9" * 4000, "قال الوزير " * 70]
    for text, parse in zip(texts, parser_as_written(language).parse(texts), strict=True):
        assert bool(parse) == any(map(str.isalnum, text))
        assert all(0 <= token.head < len(parse) for token in parse)


def is_a_flat_tree(heads):
    """One root, no circle, and no arcs that cross."""
    spans = [sorted(arc) for arc in enumerate(heads, start=1)]
    tops = list(heads)
    for _ in heads:
        tops = [top and heads[top - 1] for top in tops]
    crossing = any(a < c < b < d for (a, b), (c, d) in product(spans, spans))
    return heads.count(0) == 1 and not any(tops) and not crossing


@pytest.mark.parametrize("size", [1, 2, 5])
def test_the_best_tree_is_the_best_of_all_trees(size):
    trees = list(filter(is_a_flat_tree, product(range(size + 1), repeat=size)))
    for scores in np.random.default_rng(0).normal(size=(20, size, size + 1)):
        totals = scores[np.arange(size), np.array(trees)].sum(axis=1)
        assert tuple(arabic.best_tree(scores)) == trees[totals.argmax()]


@needs_datasets("ud-arabic-pud")
def test_the_arabic_parsers_card_gives_its_accuracy_on_documents_that_it_has_not_seen():
    train, test = arabic_training.treebank_splits()
    assert not {each.document for each in train} & {each.document for each in test}
    card = json.loads(model_path(arabic.FILE).with_suffix(".json").read_bytes())
    measured = arabic_training.accuracy(arabic.shipped_parser(), test)
    assert measured == pytest.approx(card["F1 from plain text"], abs=0.002)
    few = train[:12]
    assert arabic_training.accuracy(arabic_training.fit_parser(few), few)["heads (UAS)"] > 0.7


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def as_conda_package(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"site-packages/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return zipped({"metadata.json": b"{}", "pkg-model.tar.zst": zstd.compress(packed.getvalue())})


@pytest.mark.parametrize(("ending", "pack"), [(".whl", zipped), (".conda", as_conda_package)])
def test_spacys_model_comes_from_either_publisher_with_no_tool(ending, pack, tmp_path, monkeypatch):
    inside = "en_tiny/en_tiny-3.8.0"
    files = {f"{inside}/config.cfg": b"[nlp]", f"{inside}/ner/model": b"1", "en_tiny/run.py": b""}
    monkeypatch.setenv("CLAIMDESK_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    with serving(lambda r: (200, pack(files)) if r.path.endswith(ending) else (404, b"")) as url:
        monkeypatch.setenv("CLAIMDESK_SPACY_URL", url)
        folder = Path(fetch_spacy_model("en_tiny"))
    assert {path.name for path in folder.rglob("*")} == {"config.cfg", "ner", "model"}


def test_a_package_that_cannot_be_unpacked_is_refused_and_leaves_no_model(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_CACHE", str(tmp_path))
    with serving(lambda request: (200, b"<html>Sign in to this network</html>")) as url:
        monkeypatch.setenv("CLAIMDESK_SPACY_URL", url)
        with pytest.raises(ClaimdeskError, match=r"from spaCy \(.+ or from conda-forge \(.+"):
            fetch_spacy_model("en_tiny")
    assert not list(tmp_path.rglob("en_tiny"))


def test_a_failed_download_of_spacys_model_names_each_cause(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_CACHE", str(tmp_path))
    with serving(lambda r: (200, b"other") if r.path.endswith(".conda") else (404, b"")) as url:
        monkeypatch.setenv("CLAIMDESK_SPACY_URL", url)
        with pytest.raises(ClaimdeskError, match=r"spaCy .*404.*conda-forge .*damaged"):
            fetch_spacy_model("en_core_web_lg")
