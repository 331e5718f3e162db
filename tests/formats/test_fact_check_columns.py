"""Verdicts and publishers are found wherever they are, and posts are not taken for checks."""

import html
import json

import pytest
from exports import CLINIC, FARE, document, sheet
from support import FILES

from claimdesk import ClaimdeskError, ReadOptions, read_fact_checks

LINK = "https://harbourfacts.example/"


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("rating,Our assessment", [1, "False"], [5, "True"]),
        ("label,Result", ["Health", "False"], ["Transport", "True"]),
        ("Status,Urteil", ["Done", "False"], ["Draft", "True"]),
        ("is_published,reviewRating/alternateName", ["true", "False"], ["true", "True"]),
        ("Imported?,Final rating", ["true", "False"], ["false", "True"]),
    ],
)
def test_the_verdict_is_the_column_that_holds_verdicts(header, first, second):
    read = read_fact_checks(sheet(f"claim,{header}", [FARE, *first], [CLINIC, *second]))
    assert [check.verdict for check in read.checks] == ["False", "True"]


@pytest.mark.parametrize(("name", "cell"), [("Status", "Published"), ("is_fake", "TRUE")])
def test_a_stage_of_work_or_a_flag_is_no_verdict(name, cell):
    assert read_fact_checks(sheet(f"claim,{name}", [FARE, cell])).checks[0].verdict is None


def test_a_code_block_around_a_sheet_is_no_claim():
    read = read_fact_checks(b"```csv\n" + sheet("claim,verdict", [FARE, "False"]) + b"```\n")
    assert [check.claim for check in read.checks] == [FARE]


def test_an_empty_column_of_claims_is_named():
    with pytest.raises(ClaimdeskError, match="“Claim” holds no words"):
        read_fact_checks(sheet("Claim,Verdict", ["", "False"]))


def test_two_columns_of_verdicts_that_disagree_are_named():
    read = read_fact_checks(sheet("claim,verdict,label", [FARE, "False", "True"]))
    assert "“label” could be it too" in read.report.warnings[0]


@pytest.mark.parametrize(
    ("name", "cells", "is_publisher"),
    [
        ("Fact-checking organisation", ["Desk", "Desk"], True),
        ("Source", ["Harbour Facts", "Harbour Facts"], True),
        ("Source", ["Facebook", "Facebook"], False),
        ("Author", ["Desk", "Desk"], True),
        ("Author", ["Ilsa Brandt", "Tomas Reel"], False),
    ],
)
def test_an_author_or_a_source_is_the_publisher_only_if_the_links_agree(name, cells, is_publisher):
    rows = [FARE, LINK + "a", cells[0]], [CLINIC, LINK + "b", cells[1]]
    checks = read_fact_checks(sheet(f"claim,url,{name}", *rows)).checks
    assert [check.publisher for check in checks] == (cells if is_publisher else [None, None])


DESK = {"@type": "Organization", "@id": "#desk", "name": "Harbour Facts"}
REPORTER = {"@type": "Person", "@id": "#ilsa", "name": "Ilsa Brandt"}
RATING = {"@type": "Rating", "@id": "#rating", "alternateName": "False"}
CLAIM = 'They said "no", see https://example.org/a; /* twice */, }'
REVIEW = {"@type": "ClaimReview", "claimReviewed": CLAIM, "author": DESK, "reviewRating": RATING}
SCRIPT = json.dumps(REVIEW, indent=1)


def page(*scripts, opening="<html>", kind="application/ld+json"):
    return (opening + "".join(f'<script type="{kind}">{s}</script>' for s in scripts)).encode()


REVIEWS = {
    "references in a list": document(
        [REVIEW | {"author": {"@id": "#desk"}, "reviewRating": {"@id": "#rating"}}, DESK, RATING]
    ),
    "a reference as a string": document({"@graph": [REVIEW | {"author": "#desk"}, DESK]}),
    "a reporter": document(REVIEW | {"author": REPORTER, "publisher": DESK}),
    "a reporter first": document(REVIEW | {"author": [REPORTER, DESK]}),
    "an employer": document(REVIEW | {"author": REPORTER | {"worksFor": DESK}}),
    "inside an article": document({"@type": "NewsArticle", "about": REVIEW}),
    "a page of results": document({"count": 1, "results": [REVIEW]}),
    "flat fields": document(
        [{"claimReviewed": CLAIM, "alternateName": "False", "author": "Harbour Facts"}]
    ),
    "by column": document({"claim": [CLAIM], "verdict": ["False"], "publisher": ["Harbour Facts"]}),
    "another block": page(json.dumps(REVIEW | {"author": {"@id": "#desk"}}), json.dumps(DESK)),
    "CDATA in comments": page(f"/* <![CDATA[ */ {SCRIPT} /* ]]> */"),
    "CDATA on one line": page(f"//<![CDATA[{json.dumps(REVIEW)}//]]>"),
    "an HTML comment": page(f"<!--\n{SCRIPT};\n-->"),
    "a comma too many": page(SCRIPT[:-1] + ",}"),
    "numbered entities": page(SCRIPT.replace('"', "&#34;")),
    "entities in CDATA": page(f"<![CDATA[{html.escape(SCRIPT)}]]>"),
    "saved by a browser": page(
        SCRIPT, opening="<!-- saved from url=(0014) -->\n<html>", kind="application/ld&#x2B;json"
    ),
    "microdata": f"""<html><div itemscope itemtype="https://schema.org/ClaimReview">
        <p itemprop="claimReviewed">{html.escape(CLAIM)}</p>
        <p itemprop="author" itemscope><b itemprop="name">Harbour Facts</b></p>
        <p itemprop="reviewRating" itemscope><b itemprop="alternateName">False</b></p></div>
        """.encode(),
}


@pytest.mark.parametrize("layout", REVIEWS)
def test_a_review_is_whole_however_it_is_marked_up(layout):
    (check,) = read_fact_checks(REVIEWS[layout]).checks
    assert (check.claim, check.verdict, check.publisher) == (CLAIM, "False", "Harbour Facts")


@pytest.mark.parametrize(
    "name",
    [
        *("twarc2_pages.jsonl", "twarc_csv.csv", "api_v1_tweets.jsonl", "x_archive_tweets.js"),
        *("apify_tweets.json", "tags_sheet_damaged_ids.csv", "checkthat_task1.tsv"),
        *("fourcat_multiline.csv", "brandwatch_preamble.csv", "awkward_text.csv"),
        *("bluesky_feed.json", "excel_numeric_ids.xlsx", "meltwater_utf16_tabs.csv"),
    ],
)
def test_the_library_refuses_an_export_of_posts(name):
    with pytest.raises(ClaimdeskError, match="looks like tweets"):
        read_fact_checks(FILES / "posts" / name)


def test_posts_are_taken_with_a_warning_when_their_column_is_named_and_quietly_with_verdicts():
    rows = [[1, f"{FARE} #orlin", "fake"], [2, f"@gull {CLINIC}", "real"]]
    with pytest.raises(ClaimdeskError, match="hashtags"):
        read_fact_checks(sheet("id,text,x", *([*row[:2], ""] for row in rows)))
    bare = sheet("tweet_id,text", *(row[:2] for row in rows))
    read = read_fact_checks(bare, ReadOptions(columns={"claim": "text"}))
    assert len(read.checks) == 2
    assert "look like tweets" in read.report.warnings[0]
    read = read_fact_checks(sheet("tweet_id,text,label", *rows))
    assert ([check.rating for check in read.checks], read.report.warnings) == (
        ["false", "true"],
        [],
    )


@pytest.mark.parametrize(
    "header",
    ["Article,Source", "post_title,permalink", "عنوان المقال,رابط المقال", "Title,Article"],
)
def test_titles_and_links_under_less_usual_names(header):
    content = sheet(f"claim,verdict,{header}", [FARE, "False", "The fare did not double", LINK])
    (check,) = read_fact_checks(content).checks
    assert (check.title, check.url) == ("The fare did not double", LINK)


def test_a_link_to_the_post_that_was_checked_is_not_the_fact_checks():
    content = sheet("claim,verdict,Source", [FARE, "False", "https://www.facebook.com/p/1"])
    assert read_fact_checks(content).checks[0].url is None


def test_an_articles_body_is_not_its_claim():
    row = ["No, the fare has not doubled", f"{FARE} So says a post. We asked.", "False", LINK]
    read = read_fact_checks(sheet("title,text,label,url", row))
    assert (read.checks[0].claim, read.checks[0].title) == ("", row[0])
    assert "“text” holds whole articles" in read.report.warnings[0]


def test_a_page_completes_its_review_and_a_reporter_is_never_the_publisher():
    review = json.dumps(REVIEW | {"author": REPORTER, "url": "../fare"})
    head = f'<html><head><link rel="canonical" href="{LINK}checks/fare">'
    named = f'{head}<meta property="og:site_name" content="Harbour Facts">'
    for opening, publisher in ((named, "Harbour Facts"), (head, "harbourfacts.example")):
        (check,) = read_fact_checks(page(review, opening=opening)).checks
        assert (check.publisher, check.url) == (publisher, f"{LINK}fare")


def test_a_sheet_in_spanish_with_a_link_that_has_no_scheme():
    header = "Afirmación,Titular,Calificación,Enlace,Medio"
    read = read_fact_checks(sheet(header, [FARE, CLINIC, "Erróneo", "www.h.example/1", "Puerto"]))
    (check,) = read.checks
    assert (check.claim, check.title, check.rating) == (FARE, CLINIC, "false")
    assert (check.link, check.publisher) == ("https://www.h.example/1", "Puerto")


def test_one_sites_several_fact_checkers_are_reporters():
    rows = [[FARE, "False", f"{LINK}1", "Ilsa Brandt"], [CLINIC, "False", f"{LINK}2", "Edda Marsh"]]
    read = read_fact_checks(sheet("claim,verdict,url,factchecker", *rows))
    assert [check.publisher for check in read.checks] == [None, None]


@pytest.mark.parametrize("link", ["/1", "harbourfacts.example/1"])
@pytest.mark.parametrize(
    ("author", "in_the_head"),
    [
        ("Ilsa Brandt", '<meta name="author" content="Ilsa Brandt">'),
        ({"name": "Ilsa Brandt", "url": f"{LINK}author/ilsa"}, ""),
    ],
)
def test_a_reporter_with_no_type_is_not_the_publisher(author, in_the_head, link):
    review = {"@type": "ClaimReview", "claimReviewed": FARE, "url": link, "author": author}
    page = f"""<html><head>{in_the_head}<link rel="canonical" href="{LINK}1">
        <meta property="og:site_name" content="Harbour Facts">
        <script type="application/ld+json">{json.dumps(review)}</script></head></html>"""
    (check,) = read_fact_checks(page.encode()).checks
    assert (check.publisher, check.url) == ("Harbour Facts", f"{LINK}1")


def test_a_link_is_not_completed_from_a_reporters_account():
    author = {"@type": "Person", "name": "Ilsa Brandt", "url": "https://twitter.com/ilsa"}
    review = {"@type": "ClaimReview", "claimReviewed": FARE, "url": "/1", "author": author}
    read = read_fact_checks(json.dumps(review).encode())
    assert (read.checks[0].link, read.checks[0].publisher) == (None, None)
    assert "name no site" in read.report.warnings[0]


@pytest.mark.parametrize(
    "name",
    ["What was said", "What they claimed", "The allegation", "نص الشائعة", "الادعاء المتداول"],
)
def test_the_usual_headings_of_a_claim(name):
    read = read_fact_checks(sheet(f"{name},Headline,verdict", [FARE, CLINIC, "False"]))
    assert [(check.claim, check.title) for check in read.checks] == [(FARE, CLINIC)]


def test_with_no_claim_column_the_unused_ones_are_named():
    read = read_fact_checks(sheet("Desk,What we said,Headline", ["North", FARE, CLINIC]))
    assert read.checks[0].claim == ""
    assert "“What we said”, “Desk”. If one is the claim" in read.report.warnings[-1]
    assert "--claim-column" in read.report.warnings[-1]
