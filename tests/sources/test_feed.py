import json

import pytest
from desks import DAM, FOG, ONION
from support import claimdesk, records, refusal, serving

from claimdesk import ClaimdeskError, read_fact_checks


def record(claim, publisher="Ledger", site="ledger.example"):
    review = {"claimReviewed": claim, "author": {"name": publisher}, "url": f"https://{site}/1"}
    return json.dumps({"@type": "DataFeedItem", "item": [review]}, ensure_ascii=False)


def feed(*items):
    return f'{{"@type": "DataFeed", "dataFeedElement": [\n{", ".join(items)}\n]}}'.encode()


BAD = {
    "a bare quote": record("X").replace("X", 'He said "no'),
    "a bad escape": record("X").replace("X", r"\q"),
    "no end": record("X")[:-2],
    "too deep": record("X").replace('"X"', "[" * 200 + "]" * 200),
    "far too deep": record("X").replace('"X"', "[" * 50_000 + "]" * 50_000),
    "a long number": record("X").replace('"X"', "9" * 5000),
    "too long": record("X" * 13_000_000),
    "an error": '{"error": {"code": 500}}',
    "null": "null",
}


# A last record with no end looks just like a feed that is cut short.
PLACES = [(fault, place) for fault in BAD for place in range(2 if fault == "no end" else 3)]


@pytest.mark.parametrize(("fault", "place"), PLACES)
def test_one_bad_record_is_skipped_and_reported(fault, place):
    items = [record(DAM), record(ONION)]
    items.insert(place, BAD[fault])
    read = read_fact_checks(feed(*items))
    assert [check.claim for check in read.checks] == [DAM, ONION]
    assert [row.line for row in read.report.skipped] == [place + 1]


def test_a_long_feed_loses_no_record_between_reads():
    items = (record(f"Claim {n}")[:-1] + f', "more": "{"x" * 9000}"}}' for n in range(2000))
    read = read_fact_checks(feed(*items))
    assert [check.claim for check in read.checks] == [f"Claim {n}" for n in range(2000)]


@pytest.mark.parametrize("lost", [2, 3, 4, 30])
def test_a_feed_with_no_end_is_refused(lost):
    with pytest.raises(ClaimdeskError, match="cut short"):
        read_fact_checks(feed(record(DAM), record(ONION))[:-lost])


def test_records_that_cannot_be_told_apart_are_not_lost_in_silence():
    items = ['{"url": "x", ' + item[1:] for item in (record(DAM), BAD["no end"], record(ONION))]
    with pytest.raises(ClaimdeskError, match="broken"):
        read_fact_checks(feed(*items))


@pytest.fixture
def live(desk, monkeypatch):
    content = feed(
        record(DAM),
        record(ONION, "Ledger", "spam.example"),
        BAD["a bad escape"],
        record("سينهار السد في الربيع", "مِرصد", "www.marsad.example"),
        record(f"{FOG} BYTE", "Fog", "fog.example"),
    ).replace(b"BYTE", b"\xff")
    with serving(lambda request: (200, content)) as url:
        monkeypatch.setenv("CLAIMDESK_FEED_URL", url)
        yield


def sites(desk):
    return [check.url.split("/")[2] for check in desk.library.fact_checks()]


def test_publishers_are_listed_chosen_and_remembered(desk, live):
    assert len(records("library", "publishers", "--refresh")) == 4
    assert "Did you mean “ledger”" in refusal("library", "publishers", "--only", "Leger")
    claimdesk("library", "publishers", "--only", "https://ledger.example/", "مرصد")
    said = claimdesk("library", "add", "datacommons").stderr
    assert "Left out 2 fact-checks" in said
    assert "record 3: not valid JSON" in said
    assert sites(desk) == ["ledger.example", "www.marsad.example"]
    taken = [each["site"] for each in records("library", "publishers") if each["taken"]]
    assert taken == ["ledger.example", "marsad.example"]
    claimdesk("library", "publishers", "--all")
    assert "Nobody vets" in claimdesk("library", "add", "datacommons").stderr
    assert len(desk.library) == 4


def test_a_choice_removes_what_only_the_feed_brought_from_others(desk, live):
    desk.fetch("datacommons")
    desk.add(desk.library.fact_checks()[-1:], "ours")
    assert "Removed 1 fact-check" in claimdesk("library", "publishers", "--only", "ledger").stderr
    assert sites(desk) == ["ledger.example", "spam.example", "fog.example"]
    assert desk.library.sources() == {"datacommons": 2, "ours": 1}


def test_a_feed_without_the_chosen_publishers_adds_nothing(desk, live):
    claimdesk("library", "publishers", "--only", "Nobody")
    assert "nothing from Nobody" in refusal("library", "add", "datacommons")
    assert len(desk.library) == 0
