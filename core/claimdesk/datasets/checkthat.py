"""The labelled public data sets, read as their publishers wrote them."""

import csv
import gzip
import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from claimdesk.formats.factchecks import read_fact_checks
from claimdesk.sources.downloads import dataset_file
from claimdesk.text.cleaning import unescape

Split = Literal["train", "dev", "test"]
LANGUAGES_2022 = ("english", "arabic", "spanish", "dutch", "bulgarian", "turkish")
_LABEL_COLUMNS = ("check_worthiness", "claim_worthiness", "class_label")


@dataclass(frozen=True)
class Tweet:
    id: str
    text: str
    topic: str
    label: int


@dataclass(frozen=True)
class Query:
    """A tweet, and the ids of the claims that it repeats."""

    id: str
    text: str
    answers: frozenset[str]


@dataclass(frozen=True)
class Claim:
    id: str
    text: str
    title: str
    date: str | None = None


def _read(name: str, member: str | None = None) -> str:
    path = dataset_file(name)
    if member is None:
        return path.read_bytes().decode("utf-8")
    with zipfile.ZipFile(path) as archive:
        return archive.read(member).decode("utf-8")


def _rows(content: str, quoted: bool = True) -> list[list[str]]:
    lines = io.StringIO(content, newline="")
    rows = csv.reader(
        lines, delimiter="\t", quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    )
    return [row for row in rows if row]


def _tweets(content: str, quoted: bool = True) -> list[Tweet]:
    header, *rows = _rows(content, quoted)
    label = next(header.index(name) for name in _LABEL_COLUMNS if name in header)
    identifier, text = header.index("tweet_id"), header.index("tweet_text")
    return [Tweet(row[identifier], unescape(row[text]), row[0], int(row[label])) for row in rows]


@cache
def english_2020(split: Split) -> list[Tweet]:
    archive, member = {
        "train": ("v2.zip", "v2/training_v2.tsv"),
        "dev": ("v2.zip", "v2/dev_v2.tsv"),
        "test": ("test-input.zip", "test-input/test-gold.tsv"),
    }[split]
    return _tweets(_read(f"checkthat2020-task1/{archive}", member))


@cache
def arabic_2020() -> list[Tweet]:
    """The paper's 1,500 training tweets, on three topics."""
    with gzip.open(dataset_file("checkthat2020-arabic/CT20-AR-Train-T1-Tweets.gz")) as file:
        texts = {post["id_str"]: post["full_text"] for post in map(json.loads, file)}
    labels = _rows(_read("checkthat2020-arabic/CT20-AR-Train-T1-Labels.txt"))
    return [Tweet(key, unescape(texts[key]), topic, int(label)) for topic, key, label in labels]


@cache
def arabic_2021(split: Split) -> list[Tweet]:
    name = f"checkthat2021-arabic/CT21-AR-{split.title()}-T1-Labels.tsv"
    return _tweets(_read(name), quoted=False)


def arabic_12_topics() -> list[Tweet]:
    """The topics of the paper's Arabic test set, though not its 6,000 tweets."""
    return arabic_2021("train") + arabic_2021("dev")


@cache
def checkthat_2022(language: str, split: Split) -> list[Tweet]:
    """`test` is the lab's dev_test file. The topic is the language: each file has just one."""
    part = "dev_test" if split == "test" else split
    content = _read(f"checkthat2022/CT22_{language}_1A_checkworthy_{part}.tsv")
    return [replace(tweet, topic=f"2022-{language}") for tweet in _tweets(content)]


@cache
def claimbuster() -> list[Tweet]:
    """Debate sentences; the topic is the debate."""
    return [
        Tweet(f"cb-{row['Sentence_id']}", row["Text"], row["File_id"], int(row["Verdict"] == "1"))
        for name in ("groundtruth", "crowdsourced")
        for row in csv.DictReader(io.StringIO(_read(f"claimbuster/{name}.csv"), newline=""))
    ]


def _queries(tweets: Iterable[list[str]], qrels: str) -> list[Query]:
    answers = defaultdict(set)
    for tweet, _, claim, _ in _rows(qrels):
        answers[tweet].add(claim)
    return [Query(key, text, frozenset(answers[key])) for key, text in tweets]


@cache
def claims_2020() -> list[Claim]:
    content = _read("checkthat2020-task2/v3.zip", "v3.0/verified_claims.docs.tsv")
    return [Claim(*row) for row in _rows(content)[1:]]


@cache
def queries_2020(split: Split) -> list[Query]:
    """One test tweet has no answer."""
    archive, folder = ("test-input.zip", "") if split == "test" else ("v3.zip", f"v3.0/{split}/")
    tweets, qrels = (
        _read(f"checkthat2020-task2/{archive}", folder + name)
        for name in ("tweets.queries.tsv", "tweet-vclaim-pairs.qrels")
    )
    return _queries(_rows(tweets)[1:], qrels)


@cache
def test_queries_2021() -> list[Query]:
    tweets = _rows(_read("checkthat2021-retrieval/tweets-test.tsv"))[1:]
    return _queries(tweets, _read("checkthat2021-retrieval/qrels-test.tsv"))


@cache
def train_queries_2021() -> list[Query]:
    """The lab's dev tweets are left out: they are the 2020 test set."""
    tweets = _rows(_read("checkthat2021-retrieval/tweets-train-dev.tsv"))
    queries = _queries(tweets, _read("checkthat2021-retrieval/qrels-train.tsv"))
    return [query for query in queries if query.answers]


@cache
def claims_2021() -> list[Claim]:
    read = read_fact_checks(dataset_file("checkthat2021-retrieval/vclaims.zip"))
    return [Claim(str(c.id), c.claim, c.title or "", c.date) for c in read.checks]
