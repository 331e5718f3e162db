"""Measuring what "Already checked" means: on posts with no planted answer, and on near misses."""

from collections import defaultdict
from collections.abc import Iterator

from claimdesk.datasets import checkthat, social
from claimdesk.datasets.examples import Claim, Pair, Query
from claimdesk.datasets.graded import graded_posts, written_posts
from claimdesk.datasets.holdout import digest
from claimdesk.datasets.pairs import graded_pairs, part_of, written_pairs
from claimdesk.datasets.reading import own_rows
from claimdesk.desk.desk import Desk
from claimdesk.evaluation import figures
from claimdesk.evaluation.figures import Figure
from claimdesk.evaluation.libraries import entries_of
from claimdesk.evaluation.trials import Trial
from claimdesk.matching.matcher import ShippedMatcher
from claimdesk.progress import Progress
from claimdesk.results import Match
from claimdesk.text.language import is_right_to_left

SETTLED = ("same", "denies")


def unplanted_pairs(language: str) -> list[Pair]:
    pairs = (p for p in graded_pairs() if not p.planted and part_of(p.fact_check) == "test")
    return [pair for pair in pairs if is_right_to_left(pair.claim) == (language == "ar")]


def unplanted_posts(language: str) -> list[str]:
    """Real test posts that were not chosen for having a fact-check."""
    posts = (p for p in graded_posts("test") if p.language == language)
    texts = [post.text for post in posts if "retrieval" not in post.source]
    texts += [pair.text for pair in unplanted_pairs(language)]
    if language == "ar":
        texts += [post for post, _ in checkthat.normalised_2025("ara", "dev")]
    else:
        texts += social.x_claim("test")
    return list({digest(text): text for text in texts}.values())


def unplanted_matches(language: str, desk: Desk, progress: Progress) -> dict[str, list[Match]]:
    distinct = unplanted_posts(language)
    library = checkthat.arabic_pool() if language == "ar" else checkthat.claims_2021()
    trial = Trial(desk, (Query("", text, frozenset()) for text in distinct), progress)
    return dict(zip(distinct, trial.against(entries_of(library)), strict=True))


def judgements() -> dict[tuple[str, str], str]:
    """The model-labelled relation for a post's digest and a fact-check's id."""
    rows = own_rows("evaluation/judged-matches.csv")
    found = {(row["digest"], row["fact_check"]): row["relation"] for row in rows}
    return found | {(digest(pair.text), pair.fact_check): pair.relation for pair in graded_pairs()}


def unplanted(language: str, desk: Desk, progress: Progress) -> Iterator[Figure]:
    """A first match that no one has judged counts as wrong."""
    found = {digest(text): own for text, own in unplanted_matches(language, desk, progress).items()}
    judged, relations = judgements(), defaultdict(list)
    for post, matches in found.items():
        if matches and matches[0].status != "new":
            known = (judged.get((post, key)) for key in figures.ids_of(matches[:1]))
            relations[matches[0].status].append(next(filter(None, known), None))
    for status in ("checked", "possible"):
        yield figures.share(f"{status} is right", [each in SETTLED for each in relations[status]])
    yield figures.share("not judged", [r is None for own in relations.values() for r in own])
    true = [pair for pair in unplanted_pairs(language) if pair.relation in SETTLED]
    matched = [found[digest(pair.text)] for pair in true]
    yield from figures.true_match_figures(matched, [{pair.fact_check} for pair in true])


def near_misses(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """Invented claims in one library, each with rewordings, denials, variants and other posts."""
    pairs, outcomes = written_pairs("evaluation/near-misses.csv"), defaultdict(list)
    library = entries_of({Claim(pair.fact_check, pair.claim, "") for pair in pairs})
    trial = Trial(desk, (Query("", pair.text, frozenset()) for pair in pairs), progress)
    for pair, matches in zip(pairs, trial.against(library), strict=True):
        own = next((m for m in matches if m.fact_check.id == pair.fact_check), None)
        said = own.relation if own else "related"
        scripts = {is_right_to_left(pair.text), is_right_to_left(pair.claim)}
        kind = "across" if len(scripts) > 1 else "Arabic" if True in scripts else "English"
        name = "rewordings called same" if pair.relation == "same" else "near misses called same"
        outcomes[name].append(said == "same")
        outcomes[f"{name}: {kind}"].append(said == "same")
        if pair.relation in ("denies", "variant"):
            outcomes[f"{pair.relation} called so"].append(said == pair.relation)
        if pair.relation in ("variant", "related"):
            outcomes["variants and others checked"].append(
                own is not None and own.status == "checked"
            )
    return (figures.share(name, flags) for name, flags in sorted(outcomes.items()))


def grouped_near_misses(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """Whether each of those posts joins its claim, when the claim came first as a post."""
    pairs = written_pairs("evaluation/near-misses.csv")
    pairs = [p for p in pairs if is_right_to_left(p.text) == is_right_to_left(p.claim)]
    texts = list(dict.fromkeys([*(pair.claim for pair in pairs), *(pair.text for pair in pairs)]))
    results = {
        r.text: r for r in desk.using(matcher=ShippedMatcher([], desk.encoders)).stream(texts)
    }
    for relation in ("same", "denies", "variant", "related"):
        own = [(results[p.text], results[p.claim]) for p in pairs if p.relation == relation]
        yield figures.share(f"{relation}: one group", [a.group == b.group for a, b in own])
        yield figures.share(f"{relation}: one story", [a.story == b.story for a, b in own])


def arabic_to_english(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """Invented Arabic rumours, whose English versions are planted among the Snopes claims."""
    rumours = [post for post in written_posts("evaluation/plain-posts.csv") if post.wanted]
    planted = [Claim(post.family, post.text, "") for post in rumours if post.language == "en"]
    arabic = [
        Query("", p.text, frozenset([p.family])) for p in rumours if p.language.startswith("ar")
    ]
    return Trial(desk, arabic, progress).with_and_without(
        entries_of([*checkthat.claims_2021(), *planted])
    )
