"""From a draft, past an editor, to a complete ClaimReview and an article."""

import json
from datetime import date

import pytest
from desks import DAM, DAM_AGAIN, ONION, entry
from support import claimdesk, records, refusal

from claimdesk import FactCheck, access, read_fact_checks
from claimdesk.errors import ConflictError, InputError, NotEditorError
from claimdesk.library.correcting import correct_fields
from claimdesk.library.desk_profile import read_scale

SCALE = ["Hogwash = false", "Needs context", "Solid = true", "Satire"]
ARTICLE = "https://harbour.example/dam"
TODAY = str(date.today())


@pytest.fixture
def omar(workspace):
    """The editor."""
    publishing = workspace.publishing(workspace.decisions("Omar"))
    publishing.settings.change("Harbour Check", "harbour.example", SCALE, ["omar"])
    return publishing


def submit(publishing, group, **fields):
    return publishing.submit(group, publishing.draft(group).edited(**fields))


def answer(workspace, text):
    match = workspace.tip_line().reply(text).answers[0].match
    return match and match.fact_check.verdict


def test_a_draft_answers_no_one_until_an_editor_approves_it(workspace, dam, rana, omar):
    submit(rana, dam, claim=DAM, verdict="hogwash")
    assert (len(workspace.desk.library), answer(workspace, DAM)) == (0, None)
    assert [(c.key, c.standing.stage) for c in rana.checks.to_approve()] == [
        (dam, "With the editor")
    ]
    with pytest.raises(NotEditorError, match="Ask omar"):
        rana.approve(dam)

    omar.send_back(dam, "Name the engineers")
    assert (rana.draft(dam).editors_note, rana.checks.to_approve()) == ("Name the engineers", [])
    read = omar.draft(dam).version
    submit(rana, dam, summary="The water board inspected it in May.")
    with pytest.raises(ConflictError, match="Rana changed the draft"):
        omar.approve(dam, read)
    step = omar.approve(dam, omar.draft(dam).version)

    check = rana.checks.get(dam)
    assert (check.fact_check.rating, check.standing.owner) == ("false", "Rana")
    assert answer(workspace, DAM) == "Hogwash"
    assert [(s.who, s.what) for s in rana.decisions.history(dam)[:3]] == [
        ("Omar", "Approved the check that Rana wrote"),
        ("Rana", "Sent the verdict “Hogwash” to the editors"),
        ("Omar", "Sent the draft back (Name the engineers)"),
    ]
    omar.decisions.undo(step)
    assert (workspace.own_checks(), rana.checks.get(dam).awaits_approval) == ([], True)


def test_an_editor_undoes_each_publication_and_the_latest_draft_stays(workspace, dam, rana, omar):
    taken_out = rana.preview(dam, others={}).recipients[1].key
    submit(rana, dam, claim=DAM, verdict="Hogwash", left_out=[taken_out])
    finish = omar.approve(dam)
    submit(rana, dam, verdict="Solid", reason="We misread the log")
    omar.decisions.undo(omar.approve(dam))
    assert [check.verdict for check in workspace.own_checks()] == ["Hogwash"]
    omar.decisions.undo(finish)
    assert (workspace.own_checks(), rana.checks.get(dam).claim.total_posts) == ([], 3)

    omar.approve(dam)
    check = rana.checks.get(dam)
    assert (check.fact_check.verdict, check.claim.total_posts) == ("Solid", 2)
    assert rana.review(check.fact_check).notices == ()


def test_the_desks_own_checks_do_not_make_the_library_look_current(workspace, dam, rana):
    workspace.desk.add([FactCheck(ONION, date="2020-01-01")], "old")
    with workspace.store.database.writing() as db:
        db.execute("UPDATE library_changes SET at = '2020-02-02 00:00:00'")
    submit(rana, dam, claim=DAM, verdict="False")
    assert workspace.desk.library.freshness() == ("2020-01-01", "2020-02-02 00:00:00+00:00")


def test_no_other_way_leads_past_the_editors(workspace, dam, rana, omar):
    assert workspace.finish(dam, FactCheck(DAM, verdict="Any words"), rana.decisions).key == ""
    assert workspace.own_checks() == []
    step = omar.approve(dam)
    (check,) = workspace.own_checks()
    for way in (
        lambda: rana.decisions.undo(step),
        lambda: rana.settings.change(editors=[]),
        lambda: rana.decisions.undo(omar.settings.change(editors=["Omar", "Lina"])),
        lambda: correct_fields(workspace.desk, check.key, {"verdict": "Solid"}, "Rana"),
        lambda: workspace.desk.remove([check.key], "Rana"),
        lambda: workspace.desk.remove(["own checks"], "Rana"),
    ):
        with pytest.raises(NotEditorError):
            way()
    submit(rana, dam, verdict="Solid", reason="We misread the log")
    assert workspace.own_checks() == [check]
    onion = entry(workspace, 1, "onion").key
    rana.save(onion, rana.draft(onion))
    with pytest.raises(InputError, match="Discard the draft"):
        rana.decisions.merge([onion, dam])


def test_a_command_knows_the_editors_of_the_dashboards_sign_in_file(rana, tmp_path, monkeypatch):
    auth = dict.fromkeys(["redirect_uri", "client_id", "client_secret", "server_metadata_url"], "x")
    lines = [f'{name} = "{value}"' for name, value in (auth | {"cookie_secret": "x" * 32}).items()]
    path = tmp_path / "sign-in.toml"
    path.write_text("\n".join(['allowed = ["o@x.org"]', 'editors = ["o@x.org"]', "[auth]", *lines]))
    with monkeypatch.context() as dashboard:
        dashboard.setenv(access.SHARED, "1")
        dashboard.setenv(access.SETTING, str(path))
        access.mark_shared()
    assert (rana.settings.editors(), rana.settings.may_approve) == (["o@x.org"], False)


def test_the_claimreview_is_complete_and_carries_each_correction(workspace, dam, rana):
    rana.settings.change("Harbour Check", "harbour.example", SCALE)
    workspace.tip_line().reply(DAM)
    submit(rana, dam, claim=DAM, verdict="Hogwash", title="It was inspected", summary="In May.")
    assert rana.checks.get(dam).record()["claim_review_ready"] is False
    assert json.loads(workspace.claim_reviews(only_ready=True)) == []
    submit(rana, dam, url=ARTICLE)
    with pytest.raises(InputError, match="needs its reason"):
        submit(rana, dam, verdict="Needs context")
    submit(rana, dam, verdict="Needs context", reason="One gate was left out.")
    rana.decisions.undo(submit(rana, dam, verdict="Solid", reason="A slip"))

    links = ["https://www.facebook.com/mira/1", "https://x.com/ivo/status/2"]
    works = [
        {"@type": "CreativeWork", "url": url} for url in (*links, "https://x.com/tom/status/3")
    ]
    assert json.loads(workspace.claim_reviews(only_ready=True)) == [
        {
            "@context": "https://schema.org",
            "@type": "ClaimReview",
            "claimReviewed": DAM,
            "name": "It was inspected",
            "url": ARTICLE,
            "datePublished": TODAY,
            "dateModified": TODAY,
            "author": {
                "@type": "Organization",
                "name": "Harbour Check",
                "url": "https://harbour.example",
            },
            "itemReviewed": {
                "@type": "Claim",
                "author": {"@type": "Person", "name": "mira"},
                "datePublished": "2024-03-01",
                "name": "Facebook",
                "firstAppearance": works[0],
                "appearance": works,
            },
            "reviewRating": {
                "@type": "Rating",
                "alternateName": "Needs context",
                "ratingValue": 2,
                "worstRating": 1,
                "bestRating": 3,
                "ratingExplanation": "In May.",
            },
            "correction": [
                {
                    "@type": "CorrectionComment",
                    "text": "One gate was left out.",
                    "datePublished": TODAY,
                }
            ],
        }
    ]
    (check,) = workspace.own_checks()
    workspace.desk.add(read_fact_checks(workspace.claim_reviews()).checks, "our site")
    assert workspace.own_checks() == [check]
    correct_fields(workspace.desk, check.key, {"verdict": "Solid"}, "Omar")
    (review,) = rana.reviews()
    assert (review.check.rating, review.position) == ("true", (3, 3))
    assert review.notices[-1].text == "The verdict was changed from “Needs context” to “Solid”."


def test_posts_and_tips_that_are_taken_out_never_get_the_verdict(workspace, dam, rana):
    workspace.tip_line().reply(DAM_AGAIN)
    draft = rana.draft(dam).edited(claim=DAM, verdict="False", claimant="tom")
    preview = rana.preview(dam, draft)
    assert [(r.text, r.posts, r.tips) for r in preview.recipients] == [
        (DAM, 2, 0),
        (DAM_AGAIN, 1, 1),
    ]
    with pytest.raises(InputError, match="Leave at least one"):
        rana.submit(dam, draft.edited(left_out=[each.key for each in preview.recipients]))
    draft = draft.edited(left_out=[preview.recipients[1].key])
    preview = rana.preview(dam, draft)
    assert (preview.posts, preview.tips, len(preview.warnings)) == (2, 0, 1)

    step = rana.submit(dam, draft)
    workspace.work(1)
    statuses = {post.text: post.status for post in workspace.queue(1).batch}
    assert statuses == {DAM: "checked", DAM_AGAIN: "new", ONION: "new"}
    assert (answer(workspace, DAM), answer(workspace, DAM_AGAIN)) == ("False", None)
    assert "tom" not in workspace.own_checks()[0].claim_links
    rana.decisions.undo(step)
    assert entry(workspace, 1, "dam").posts == 3


def test_the_preview_finds_other_claims_that_would_match(workspace, dam, rana):
    rana.decisions.split(dam, [DAM])
    other = entry(workspace, 1, "2009").key
    draft = rana.draft(dam).edited(claim=DAM, verdict="False")
    _, found = rana.preview(dam, draft).recipients
    assert (found.other_claim, found.text, found.posts) == (other, DAM, 2)
    rana.submit(dam, draft.edited(left_out=[found.key]))
    workspace.work(1)
    assert entry(workspace, 1, "2009").status == "new"


def test_a_tip_gives_a_draft_and_its_article_none_of_its_words(workspace, rana):
    group = workspace.tip_line().reply(f"{ONION}, call me on 555 0100").answers[0].claim.key
    assert rana.draft(group).check == FactCheck("")
    assert b"0100" not in rana.article(group)


def test_a_draft_does_not_overwrite_what_a_colleague_did_unseen(workspace, dam, rana):
    late = workspace.publishing(workspace.decisions("Lina", rana.decisions.last_step()))
    draft = late.draft(dam).edited(verdict="True")
    submit(rana, dam, verdict="False")
    for change in (late.save, late.submit):
        with pytest.raises(ConflictError, match="Rana changed this"):
            change(dam, draft)


def test_bad_fields_are_refused_with_their_cause(dam, rana, omar):
    before = rana.decisions.last_step()
    for fields, cause in (
        ({"verdict": "Fishy"}, "Choose one of: Hogwash, Needs context"),
        ({"claim": " "}, "needs a claim"),
        ({"claim_date": "2024-02-30"}, "not a date"),
        ({"claim_date": "2999-01-01"}, "still to come"),
        ({"claim_links": "javascript:alert(1)"}, "must start with http"),
        ({"claimant_kind": "robot"}, "person"),
        ({"summary": "a" * 25_001}, "Shorten it"),
        ({"left_out": ["nothing"]}, "No post or tip has the key"),
    ):
        with pytest.raises(InputError, match=cause):
            submit(rana, dam, **{"verdict": "Solid"} | fields)
    assert rana.decisions.last_step() == before


def test_a_scale_is_read_in_either_direction_and_each_rating_is_tied():
    scale = read_scale(["صحيح", "", "Half true", " Pants  on fire ", "Hogwash=FALSE"])
    assert list(map(str, scale)) == [
        "Hogwash = false",
        "Pants on fire = false",
        "Half true = misleading",
        "صحيح = true",
    ]
    for lines, cause in (
        (["Hogwash"], "Tie “Hogwash”"),
        (["Hogwash = bad"], "Tie “Hogwash”"),
        (["False", "false"], "twice"),
        (["False", "True", "Misleading"], "in order"),
    ):
        with pytest.raises(InputError, match=cause):
            read_scale(lines)


def test_the_commands_take_a_verdict_to_its_publication(workspace, dam, tmp_path):
    def run(*arguments):
        done = claimdesk(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode() + done.stderr

    assert "Hogwash = false" in run("desk", "--name", "Us", "--scale", *SCALE, "--editors", "Omar")
    (scan := tmp_path / "scan.png").write_bytes(b"\x89PNG\x00\x1b")
    run("evidence", "add", dam, scan, "--about", "The log")
    assert "scan.png" in run("evidence", "list", dam)
    run("evidence", "save", dam, "scan.png", "-o", tmp_path / "copy.png")
    assert (tmp_path / "copy.png").read_bytes() == scan.read_bytes()
    assert "to 3 posts and 0 tips" in run("verdict", "preview", dam, "--claim", "")
    run("verdict", "submit", dam, "--verdict", "Hogwash", "--by", "Rana")
    assert [check["draft"] for check in records("checks", "--to-approve")] == ["waiting"]
    assert "Only an editor" in refusal("verdict", "approve", dam, "--by", "Rana")
    assert "no claim “gone”" in refusal("verdict", "show", "gone")
    run("verdict", "send-back", dam, "Too harsh", "--by", "Omar")
    assert "Too harsh" in run("verdict", "show", dam)
    rana = workspace.publishing(workspace.decisions("Rana"))
    submit(rana, dam)
    assert "not ready for ClaimReview" in run("verdict", "approve", dam, "--by", "Omar")
    assert "has no link" in run("library", "export")
    assert '<img src="data:image/png' in run("verdict", "article", dam)
    run("evidence", "remove", dam, "scan.png")
    assert records("evidence", "list", dam) == []
    assert "Erased" in run("evidence", "erase", dam, "scan.png")


def test_an_arabic_check_gets_an_arabic_article(dam, rana):
    rana.save(dam, rana.draft(dam).edited(claim="لم يفحص سد أورين منذ عام 2009", verdict="زائف"))
    page = rana.article(dam).decode()
    assert '<html lang="ar" dir="rtl">' in page
    assert "حكمنا: <bdi>زائف</bdi>" in page
