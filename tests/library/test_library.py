import json
from dataclasses import replace

import pytest
from desks import DAM, FOG, ONION, entry, saved
from support import claimdesk, records

from claimdesk import ClaimdeskError, FactCheck, ReadOptions, read_fact_checks


@pytest.fixture
def add(desk, tmp_path):
    """Add a sheet of claims and verdicts from the command line, and return what it said."""

    def add_sheet(name, **verdicts):
        claims = {"dam": DAM, "fog": FOG, "onion": ONION}
        rows = (f'"{claims[word]}",{verdict}' for word, verdict in verdicts.items())
        (tmp_path / name).write_text("\n".join(["claim,verdict", *rows]))
        done = claimdesk("library", "add", tmp_path / name)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return add_sheet


def verdicts(desk):
    return [check.verdict for check in desk.library.fact_checks()]


def test_a_fact_check_stays_while_any_source_holds_it(desk, add):
    add("short.csv", dam="False", onion="False")
    add("long.csv", dam="False", fog="True")
    assert desk.library.sources() == {"short.csv": 2, "long.csv": 2}
    assert "Removed 1 fact-check. Kept 1" in claimdesk("library", "remove", "short.csv").stderr
    listed = [(check["claim"], check["source"]) for check in records("library", "list")]
    assert listed == [(DAM, "long.csv"), (FOG, "long.csv")]


def test_two_files_of_one_name_are_two_sources_and_each_can_grow(desk, add):
    add("export.csv", dam="False")
    assert "from export.csv (2)" in add("export.csv", onion="False")
    add("export.csv", onion="False", fog="True")
    add("export.csv", dam="False")
    assert desk.library.sources() == {"export.csv": 1, "export.csv (2)": 2}


@pytest.mark.parametrize("name", ["sheet.csv", "sheet, corrected.csv"])
def test_a_corrected_sheet_replaces_the_verdict_and_keeps_the_old_one(name, desk, add):
    add("sheet.csv", dam="False", onion="False")
    assert "Corrected 1" in add(name, dam="True", onion="False")
    assert verdicts(desk) == ["True", "False"]
    reviews = json.loads(claimdesk("library", "export", "--source", name).stdout)
    assert [review["reviewRating"]["alternateName"] for review in reviews] == ["True", "False"]
    (old,) = records("library", "history")
    assert (old["verdict"], old["by"], old["changes"]) == ("False", name, ["verdict: False → True"])
    assert "Corrected" not in add(name, dam="True", onion="False")


def test_a_sheet_can_take_a_correction_back_but_an_old_copy_cannot(desk, add):
    add("sheet.csv", dam="False", onion="False")
    add("sheet.csv", dam="True", onion="False")
    assert "keeps a later correction" in add("old copy.csv", dam="False", onion="False")
    assert verdicts(desk) == ["True", "False"]
    add("sheet.csv", dam="False", onion="False")
    assert (verdicts(desk), len(desk.library.corrections())) == (["False", "False"], 2)


FIRST = FactCheck(DAM, "1", None, "False", "https://example.org/1", "Us")


@pytest.mark.parametrize(
    ("changes", "corrects"),
    [
        ({"claim": DAM.replace("2009", "2008")}, True),
        ({"id": "7", "verdict": "True"}, True),
        ({"url": "https://example.org/moved"}, True),
        ({"publisher": "Them", "url": "https://example.org/theirs"}, False),
        ({"claim": ONION, "url": "https://example.org/2"}, False),
        ({"claim": ONION, "id": "2"}, False),
    ],
)
def test_only_the_same_fact_check_is_taken_for_a_correction(changes, corrects, desk):
    desk.add([FIRST], "ours")
    added = desk.add([replace(FIRST, **changes)], "ours")
    assert (added.corrected, added.new, len(desk.library)) == ((1, 0, 1) if corrects else (0, 1, 2))


def test_another_sources_verdict_on_the_same_claim_corrects_nothing(desk, add):
    add("ours.csv", dam="False")
    add("theirs.csv", dam="True")
    assert verdicts(desk) == ["False", "True"]


def test_judged_matches_survive_corrections_and_a_removal(workspace, add):
    add("sheet.csv", dam="False", onion="False")
    number, library = saved(workspace, [DAM, ONION]), workspace.desk.library
    for word, check, right in zip(
        ("dam", "onion"), library.fact_checks(), (True, False), strict=True
    ):
        workspace.decisions().judge_match(entry(workspace, number, word).key, [check.key], right)
    for _ in range(2):
        add("sheet.csv", dam="True", onion="Misleading")
        workspace.work(number)
        firsts = (entry(workspace, number, word).matches[0] for word in ("dam", "onion"))
        assert [(match.fact_check.verdict, match.judgement) for match in firsts] == [
            ("True", "confirmed"),
            ("Misleading", "rejected"),
        ]
        library.remove(["sheet.csv"])


def test_one_fact_check_is_corrected_by_its_key_and_its_sheet_does_not_undo_that(desk, add):
    add("sheet.csv", dam="False")
    (check,) = desk.library.fact_checks()
    corrected = desk.correct(check.key, FactCheck(ONION, verdict="True"), "A")
    assert (corrected.key, corrected.source) == (check.key, "sheet.csv")
    add("sheet.csv", dam="False")
    assert [match.fact_check for match in desk.search(ONION)] == [corrected]
    with pytest.raises(ClaimdeskError, match="no key"):
        desk.correct("unknown", check, "A")


ROWS = [FactCheck(DAM, verdict="False"), FactCheck(ONION, verdict="False"), FactCheck(FOG)]
LINK = "https://example.org/dam"


def again(desk, name="sheet", **changes):
    """Add the sheet with its first row changed."""
    return desk.add([replace(ROWS[0], **changes), *ROWS[1:]], name)


@pytest.fixture
def dam(desk):
    desk.add(ROWS, "sheet")
    return desk.library.fact_checks()[0]


@pytest.mark.parametrize("name", ["sheet", "sheet, second version"])
@pytest.mark.parametrize("correction", [{"verdict": "True"}, {"claim": "The ferry is free"}])
def test_a_correction_stays_while_the_sheet_fills_in_other_fields(correction, name, desk, dam):
    desk.correct(dam.key, replace(dam, **correction), "Ana")
    assert again(desk, name, url=LINK).corrected == 1
    assert again(desk, name, url=LINK).corrected == 0
    added = again(desk, name, url=LINK, title="No")
    assert (added.new, added.corrected, added.disputed, added.missing) == (0, 1, [], [])
    assert again(desk, "an old copy", url=LINK).corrected == 0
    assert desk.library.fact_check(dam.key) == replace(dam, url=LINK, title="No", **correction)
    assert len(desk.library) == 3


def test_a_sheet_that_contradicts_a_correction_is_told_until_it_has_agreed_once(desk, dam):
    desk.correct(dam.key, replace(dam, verdict="True"), "Ana")
    assert f"contradicts an analyst's correction of “{DAM[:30]}" in str(again(desk, verdict="Old"))
    assert verdicts(desk)[0] == "True"
    again(desk, verdict="True")
    assert again(desk, verdict="Misleading").corrected == 1
    assert verdicts(desk)[0] == "Misleading"


def test_a_correction_outlasts_removing_the_whole_collection(desk, dam):
    desk.correct(dam.key, replace(dam, verdict="True"), "Ana")
    desk.remove(["sheet"])
    assert again(desk).new == 3
    assert desk.library.fact_check(dam.key).verdict == "True"


@pytest.mark.parametrize("name", ["sheet", "renamed"])
def test_a_removed_fact_check_stays_removed_until_it_is_brought_back(name, desk, dam):
    desk.remove([dam.key], "Ana")
    for changes in ({}, {"url": LINK}, {"url": LINK, "verdict": "True"}):
        added = again(desk, name, **changes)
        assert ([check.key for check in added.left_out], added.missing) == ([dam.key], [])
        assert (added.new, added.already_there, len(desk.library)) == (0, 2, 2)
    assert desk.library.has_all([replace(ROWS[0], **changes)], name)
    assert [(r["key"], r["by"]) for r in records("library", "removed")] == [(dam.key, "Ana")]
    assert claimdesk("library", "bring-back", dam.key).returncode == 0
    assert (desk.library.fact_check(dam.key), desk.library.removals()) == (dam, [])
    with pytest.raises(ClaimdeskError, match="No removed fact-check"):
        desk.library.bring_back(dam.key)


def test_the_only_row_of_a_file_stays_removed(desk, add):
    add("sheet.csv", dam="False")
    desk.remove(list(desk.library.keys()))
    assert "Left out, as removed earlier" in add("sheet.csv", dam="True")
    assert len(desk.library) == 0


def test_a_row_that_is_missing_from_its_sheet_is_told_and_kept(desk, add):
    add("sheet.csv", dam="False", onion="False", fog="True")
    assert "Missing" not in add("sheet.csv", dam="True", onion="False", fog="True")
    for name in ("sheet.csv", "renamed.csv"):
        said = add(name, dam="True", fog="True")
        assert f"until you remove it: “{ONION}” (key {desk.library.fact_checks()[1].key})" in said
    assert len(desk.library) == 3


@pytest.mark.parametrize("first", ["Remark", "Where"])
def test_a_sheet_with_no_link_or_title_is_known_by_its_other_columns(desk, first):
    def add_sheet(claims, column, verdict="False"):
        rows = (f'"{claim}",Ask about {claim[:20]},Seen on WhatsApp,{verdict}' for claim in claims)
        sheet = "\n".join(["Heard,Remark,Where,verdict", *rows]).encode()
        desk.add_file(read_fact_checks(sheet, ReadOptions(columns={"claim": column}), "odd.csv"))

    add_sheet([DAM, ONION], first, "FALSE")
    add_sheet([DAM, ONION], "Heard")
    assert [check.claim for check in desk.library.fact_checks()] == [DAM, ONION]
    add_sheet([FOG], "Heard")
    assert desk.library.sources() == {"odd.csv": 2, "odd.csv (2)": 1}


@pytest.mark.parametrize("first", [{}, {"claim": "Remark"}])
def test_a_sheet_added_again_with_its_claim_column_is_held_once(desk, first):
    sheet = (
        "Heard,Remark,Headline,url\n"
        f'"{DAM}",Ask the engineers again,The dam is sound,https://checks.example/1\n'
        f'"{ONION}",Seen in many groups,Onions cure nothing,https://checks.example/2\n'
    ).encode()
    for columns in (first, {"claim": "Heard"}, {}):
        desk.add_file(read_fact_checks(sheet, ReadOptions(columns=columns), "odd.csv"))
    assert desk.library.sources() == {"odd.csv": 2}
    assert [check.claim for check in desk.library.fact_checks()] == [DAM, ONION]
