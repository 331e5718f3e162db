from datetime import date

from desks import DAM, FOG, ONION, days_ago, entry, saved
from support import claimdesk, records, refusal

from claimdesk import FactCheck, Post

BREAD = "ارتفع سعر الخبز في المدينة بنسبة 40٪ خلال أسبوع واحد"


def copies(text, count, day, **fields):
    return [Post(0, text, f"{day}-{n}", date=days_ago(2 - day), **fields) for n in range(count)]


def test_a_new_rumour_and_a_leap_in_reach_are_signed_and_followed_over_days(workspace):
    steady = copies(FOG, 3, 1, reach=500)
    saved(workspace, [*steady, *copies(DAM, 1, 1, reach=100)])
    tuesday = [*steady, *copies(FOG, 3, 2, reach=500), *copies(DAM, 1, 1, reach=2_000_000)]
    number = saved(
        workspace, [*tuesday, *copies(BREAD, 30, 2, author="@Ivo_B"), *copies(ONION, 2, 2)]
    )
    signs = {
        word: entry(workspace, number, word).badges for word in ("الخبز", "dam", "fog", "onion")
    }
    assert signs == {
        "الخبز": ["First seen", "Growing"],
        "dam": ["Growing"],
        "fog": [],
        "onion": ["First seen"],
    }
    bread = entry(workspace, number, "الخبز")
    assert bread.growth > 0.8
    assert len(workspace.queue(number).listed(badges=["Growing"])) == 2

    spreading = workspace.spreading(days=3)
    assert spreading.days == [days_ago(2), days_ago(1), days_ago(0)]
    courses = {claim.text: spreading.course(claim) for claim in spreading.trends()}
    assert [(text, course.posts, course.reach) for text, course in courses.items()] == [
        (DAM, [0, 1, 0], [0, 100, 1_999_900]),
        (BREAD, [0, 0, 30], None),
        (FOG, [0, 3, 3], [0, 1500, 1500]),
        (ONION, [0, 0, 2], None),
    ]
    assert [r["claim"] for r in records("spreading", "--by", "posts", "--top", 2)] == [BREAD, FOG]
    assert [r["claim"] for r in records("spreading", "--language", "ar")] == [BREAD]
    subject = bread.subject
    assert {t.subject for t in spreading.trends(subjects=[subject])} == {subject}
    assert "is no subject" in refusal("spreading", "--subject", "Gossip")
    assert "from 2 to 90 days" in refusal("spreading", "--days", 900)

    dam = entry(workspace, number, "dam").key
    for kind, what in (("word", "Onions"), ("word", "onion"), ("word", "خبز"), ("word", "harbou")):
        assert claimdesk("watch", "add", kind, what).returncode == 0
    workspace.watches().add("person", "@ivo_b")
    workspace.watches().add("claim", dam)
    claimdesk("watch", "remove", "word", "onions")
    watched = {record["label"]: record["posts"] for record in records("watch", "list")}
    assert watched == {"onion": 2, "خبز": 30, "harbou": 0, "@ivo_b": 30, DAM: 1}
    assert "is watched" in refusal("watch", "remove", "word", "onions")
    assert "Give a word" in refusal("watch", "add", "word", "!!")


def test_a_claim_that_is_finished_today_is_back_only_with_a_later_post(workspace):
    saved(workspace, [Post(0, ONION, "1")])
    today = saved(workspace, [Post(0, ONION, "2")])
    check = FactCheck(ONION, verdict="False", date=str(date.today()))
    workspace.finish(entry(workspace, today, "onion").key, check, workspace.decisions())
    again = saved(workspace, [Post(0, ONION, "2"), Post(0, ONION, "old", date="2020-01-01")])
    later = saved(workspace, [Post(0, ONION, "3")])
    signs = [entry(workspace, number, "onion").badges for number in (today, again, later)]
    assert signs == [[], [], ["Debunked, back"]]


def test_a_debunked_claim_that_is_back_is_not_first_seen(workspace):
    workspace.desk.add([FactCheck(ONION, verdict="False", date="2020-01-01")], "ours")
    assert entry(workspace, saved(workspace, [ONION]), "onion").badges == ["Debunked, back"]


def test_a_reach_that_is_not_known_is_not_zero(workspace):
    posts = [*copies(DAM, 2, 2), *copies(ONION, 2, 2, reach=0), *copies(FOG, 2, 2, reach=4)]
    saved(workspace, posts)
    found = {r["claim"]: (r["reach"], r["reach_by_day"]) for r in records("spreading", "--days", 2)}
    assert found == {DAM: (None, None), ONION: (0, "0 0"), FOG: (8, "0 8")}
    for word in ("dam", "onion"):
        workspace.watches().add("word", word)
    assert {r["what"]: r["reach"] for r in records("watch", "list")} == {"dam": None, "onion": 0}
    assert b"reach 0" not in workspace.brief(saved(workspace, copies(BREAD, 2, 2)))
