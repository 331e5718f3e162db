"""Teaching the judge of groups: each labelled post beside the earlier ones nearest to it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, combinations
from random import Random

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.datasets import checkthat
from claimdesk.datasets.cases import ADDITION
from claimdesk.datasets.graded import WRITTEN
from claimdesk.datasets.holdout import is_test, trainable
from claimdesk.datasets.streams import TRAINING_STREAMS, judged_twins, labelled_stretches
from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.grouping.grouper import REPRESENTATIVES, VERIFIED
from claimdesk.grouping.protocol import Earlier
from claimdesk.grouping.signatures import grouping_vectors
from claimdesk.grouping.space import Space
from claimdesk.matching.comparison import Candidate, candidates
from claimdesk.matching.judge import RELATED, SAME, Judge
from claimdesk.progress import Progress, silent
from claimdesk.records import Post
from claimdesk.results import Relation, group_key
from claimdesk.text.cleaning import without_byline
from claimdesk.training.cards import terms_of, write_card
from claimdesk.training.judges import Example, fit_judge, unseen_probabilities
from claimdesk.training.match_judges import other_pairs
from claimdesk.training.vectors import saving_encoders
from claimdesk.training.verifier_data import held_out_cases

RETRIEVAL = "retrieval"
_NEARLY_A_COPY, _WORTH_LEARNING = 0.7, 0.067
_BETWEEN_POSTS_A_CLAIM, _BYSTANDERS = 3, 3000
# Chosen with whole streams held out. Trees alone learn the training streams too well.
_OF_A_STREAM, _LINEAR_SHARE = 3, 0.5


def _as_examples(source: str, pair: Candidate, same: float) -> list[Example]:
    """`same` is the share of its readings that found one claim. Readings that differ share it."""
    only_a_number = pair.evidence["numbers differ"] and pair.evidence["spelling"] >= _NEARLY_A_COPY
    shares: dict[Relation, float] = {"same": same}
    shares["variant" if only_a_number else "related"] = 1 - same
    return [
        Example(source, pair.evidence, pair.question, relation, share)
        for relation, share in shares.items()
        if share
    ]


def _replayed(source: str, posts: Sequence[tuple[Post, str, str]]) -> Iterator[list[Example]]:
    """Each post's pairs, if all before it had been grouped rightly. It has two readings' claims."""
    chunk = EncodedChunk([post.text for post, *_ in posts], saving_encoders())
    spaces: dict[str, Space] = defaultdict(Space)
    seen, by_text = set(), {each[0].text: each for each in reversed(posts)}
    twins = judged_twins(source)
    for row, (encoder, vector) in sorted(grouping_vectors(chunk).items()):
        (post, claim, second), space = posts[row], spaces[encoder]
        if (key := group_key(post.text)) in seen or is_test(post.text):
            continue
        seen.add(key)
        placed = Earlier(claim, post.text, encoder, vector, date=post.date)
        around, own = space.around(placed, np.arange(len(space.vectors))), []
        for each in candidates(encoder, post.text, around.neighbours, around.crowd):
            other, their_claim, their_second = by_text[around.neighbours[each.place].text]
            readings = [their_claim == claim, their_second == second]
            if (pair := frozenset((post.row, other.row))) in twins:
                readings.append(twins[pair])
            own += _as_examples(source, each, float(np.mean(readings)))
        yield own
        if space.counts[claim] < REPRESENTATIVES:
            space.add(placed)


def _of_batches() -> Iterator[list[Example]]:
    for name in TRAINING_STREAMS:
        for stretch in labelled_stretches(name):
            yield from _replayed(
                name, [(p.post, str(p.claim), str(p.second_claim)) for p in stretch]
            )
    # Tweets about many subjects, to which people gave one fact-check.
    for queries in (checkthat.train_queries_2021(), checkthat.arabic_queries("train")):
        answered = (query for query in trainable(queries) if query.answers)
        posts = [
            (Post(0, without_byline(q.text)), min(q.answers), min(q.answers)) for q in answered
        ]
        yield from _replayed(RETRIEVAL, posts)


def _related_pairs() -> Iterator[tuple[str, str, str, Relation]]:
    """A post relates to one that makes a claim as it does to the claim.

    Additions are left out, as `Comparison` finds them by their clauses.
    """
    additions = {case.pair for case in held_out_cases() if case.kind == ADDITION}
    by_claim: dict[tuple[str, str], list[tuple[str, Relation]]] = defaultdict(list)
    for pair in other_pairs():
        if pair not in additions:
            source = WRITTEN if pair.source == WRITTEN else RETRIEVAL
            by_claim[source, pair.claim].append((pair.text, pair.relation))
    for (source, claim), posts in by_claim.items():
        if source == WRITTEN:
            yield from ((source, claim, text, relation) for text, relation in posts)
        between = [
            (source, one, other, relation if first == "same" else first)
            for (one, first), (other, relation) in combinations(posts, 2)
            if "same" in (first, relation)
        ]
        yield from Random(claim).sample(between, min(len(between), _BETWEEN_POSTS_A_CLAIM))


def _of_pairs() -> Iterator[list[Example]]:
    """Half stand among other posts, so that a crowd does not mark a pair as a stream's."""
    pairs, random = list(_related_pairs()), Random(0)
    texts = list(dict.fromkeys(text for pair in pairs for text in pair[1:3]))
    others = [each.post.text for name in TRAINING_STREAMS for each in labelled_stretches(name)[0]]
    others = [text for text in random.sample(others, _BYSTANDERS) if not is_test(text)]
    placed = grouping_vectors(EncodedChunk(others + texts, saving_encoders()))
    posts = {text: Earlier(text, text, *placed[row]) for row, text in enumerate(others + texts)}
    spaces: dict[str, Space] = defaultdict(Space)
    for text in others:
        spaces[posts[text].encoder].add(posts[text])
    crowds = {encoder: len(space.vectors) for encoder, space in spaces.items()}
    for source, one, other, relation in pairs:
        if (encoder := posts[one].encoder) != posts[other].encoder:
            continue
        # A rumour may come back at any time.
        space, day = (
            spaces[encoder],
            random.choice((None, "2020-01-31", "2020-01-30", "2020-01-01")),
        )
        space.add(posts[other]._replace(group=str(len(space.vectors)), date=day))
        rows = np.r_[: crowds[encoder] * random.randrange(2), len(space.vectors) - 1]
        around = space.around(posts[one]._replace(date="2020-01-31"), rows)
        yield [
            Example(source, each.evidence, each.question, relation)
            for each in candidates(encoder, one, around.neighbours, around.crowd)
            if around.neighbours[each.place].text == other
        ]


def _has_kin(pairs: Sequence[Example]) -> bool:
    return any(each.relation != "related" or each.evidence["cosine"] > 0.45 for each in pairs)


@cache
def examples() -> list[list[Example]]:
    """Each post's pairs. One post in six is given without its date."""
    found = list(filter(None, [*_of_batches(), *_of_pairs()]))
    # Most posts have only plainly different neighbours, and a third of those teach as much.
    found = [
        own if _has_kin(own) else [replace(each, weight=3) for each in own]
        for at, own in enumerate(found)
        if _has_kin(own) or at % 3 == 0
    ]
    undated = {"dated": 0.0, "days apart": 0.0, "days apart, for an event": 0.0}
    for at in range(0, len(found), 6):
        found[at] = [replace(each, evidence=each.evidence | undated) for each in found[at]]
    return found


@cache
def _with_chances() -> list[tuple[list[Example], Floats]]:
    """Each post's pairs, with the probabilities of a quick judge that did not see them."""
    by_post = examples()
    chances = unseen_probabilities([each for own in by_post for each in own])
    return list(
        zip(by_post, np.split(chances, np.cumsum(list(map(len, by_post)))[:-1]), strict=True)
    )


def for_tuning() -> list[Example]:
    """Each post's likeliest pairs. It is a wider choice than the verifier will be asked about."""
    found = []
    for own, chances in _with_chances():
        order = np.argsort(-chances[:, SAME])
        order = order[1 - chances[order, RELATED] >= _WORTH_LEARNING]
        asked = list(dict.fromkeys(own[at].question for at in order))[: VERIFIED + 1]
        found += [each for each in own if each.question in asked]
    return found


def group_judge(without: str = "") -> Judge:
    weighted = [
        replace(e, weight=_OF_A_STREAM * e.weight) if e.source in TRAINING_STREAMS else e
        for e in chain.from_iterable(examples())
        if e.source != without
    ]
    return fit_judge(weighted, _LINEAR_SHARE)


def train_group_judge(progress: Progress = silent) -> None:
    progress("Fitting the judge of groups", 0, 1)
    group_judge().save("groups")
    write_card(
        "judge-groups",
        {
            "encoder": "The two encoders, whose cards name further data",
            "terms": terms_of(
                "streams",
                "artifacts/labels",
                "checkthat2021-retrieval",
                "checkthat2022-retrieval-arabic",
            ),
            "pairs_by_source": Counter(each.source for own in examples() for each in own),
            "known_failures": [
                "Two posts in wholly different words seldom share a group.",
                "A translation is linked only if both posts are flagged, and in one batch.",
            ],
        },
    )
