from types import SimpleNamespace

import numpy as np
import pytest

from claimdesk.datasets.examples import Pair
from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.encoders.pairs import ENGLISH_PAIRS, PAIR_SPECS
from claimdesk.evaluation.streams import grouping_figures
from claimdesk.grouping.signatures import grouping_vectors, meaning_of
from claimdesk.grouping.vectors import as_floats
from claimdesk.lab.outcomes import DESK
from claimdesk.lab.studies import verdict_cases
from claimdesk.lab.studies.stream_grouping import (
    grouping_ablations,
    pair_measurements,
    without_spelling,
)
from claimdesk.lab.studies.stream_parts import OneWayVerifier, without_assertion
from claimdesk.lab.studies.variants import NO_JUDGES, NO_LIMITS, NO_SPELLING, NO_STREAM_TUNING
from claimdesk.matching.assertion import LEVELS
from claimdesk.matching.judge import SAME, shipped_group_judge, shipped_judges
from claimdesk.matching.verifier import Question, shared_verifier
from claimdesk.models import load_arrays
from claimdesk.results import status_of


def labelled(claims):
    return [SimpleNamespace(claim=claim, second_claim=claim) for claim in claims]


def test_pairs_are_counted_as_the_desks_own_evaluation_counts_them():
    random = np.random.default_rng(0)
    claims, groups = (
        random.integers(9, size=60).tolist(),
        random.choice(list("abcdefg"), 60).tolist(),
    )
    expected = grouping_figures(labelled(claims), groups)
    for ours, theirs in zip(pair_measurements("en", DESK, claims, groups), expected, strict=True):
        assert (ours.measured, ours.figures["pairs"]) == (
            pytest.approx(100 * theirs.value),
            theirs.posts,
        )
        assert ours.interval[0] < ours.measured < ours.interval[1]


def test_every_variant_of_grouping_joins_copies_and_leaves_another_subject_apart(models):
    texts = ["The ferry sank with 80 aboard."] * 2 + ["Boiled onion peel cures diabetes."]
    chunk = EncodedChunk(texts, models.encoders)
    found = list(grouping_ablations(models, "en", labelled([1, 1, 2]), chunk))
    assert {each.variant for each in found} >= {DESK, NO_JUDGES, NO_SPELLING, NO_STREAM_TUNING}
    assert all(each.arrays["places"].tolist() == [2, 2, 1] for each in found)


def test_without_spelling_two_posts_are_as_near_as_their_meanings(models):
    chunk = EncodedChunk(["The ferry sank at dawn.", "A boat went down early."], models.encoders)
    signatures = [as_floats(signature) for _, signature in grouping_vectors(chunk).values()]
    one, other = map(without_spelling, signatures)
    assert one @ other == pytest.approx(meaning_of(signatures[0]) @ meaning_of(signatures[1]))
    assert meaning_of(one) == pytest.approx(meaning_of(signatures[0]))


def test_a_judge_without_assertion_ignores_how_much_a_post_asserts(models):
    chunk, random = EncodedChunk(["The ferry sank."], models.encoders), np.random.default_rng(0)
    for judge in (shipped_group_judge(), shipped_judges().full):
        names = judge.names.tolist()
        pairs = [dict(zip(names, random.random(len(names)), strict=True)) for _ in range(20)]
        silent = [pair | {n: 0.0 for n in names if n.endswith(LEVELS)} for pair in pairs]
        unaware = without_assertion(judge, chunk)
        assert not np.array_equal(judge.probabilities(pairs), judge.probabilities(silent))
        assert np.array_equal(unaware.probabilities(pairs), unaware.probabilities(silent))


def test_a_one_way_verifier_agrees_with_whatever_it_does_not_read(models):
    verifier = shared_verifier(models.encoders["english"].threads)
    texts = "The ferry sank with 80 aboard.", "Boiled onion peel cures diabetes."
    forward, reverse = (Question(ENGLISH_PAIRS.key, *pair) for pair in (texts, texts[::-1]))
    answers = OneWayVerifier(verifier, lambda each: each == forward).read([reverse, forward])
    assert np.array_equal(answers[1:], verifier.read([forward]))
    assert (answers.argmax(axis=1) == SAME).tolist() == [True, False]


def test_every_variant_of_matching_gives_a_copy_its_verdict(models, monkeypatch):
    # The earlier verifier would have to be compiled.
    monkeypatch.setattr(verdict_cases, "verifier_before_streams", verdict_cases.SavingVerifier)
    claim = "Boiled onion peel cures diabetes in ten days."
    found = verdict_cases.matches_by_variant(models, [Pair(claim, claim, "", "same", "", "1")])
    assert {DESK, NO_LIMITS} < set(found)
    assert {status_of(matches) for (matches,) in found.values()} == {"checked"}


@pytest.mark.parametrize("spec", PAIR_SPECS.values(), ids=PAIR_SPECS)
def test_the_tuning_before_streams_is_an_earlier_state_of_the_shipped_one(spec):
    shipped, before = load_arrays(spec.tuning), load_arrays(f"{spec.tuning}-before-streams")
    assert shipped.keys() == before.keys()
    now, then = (
        np.concatenate([own[name].ravel() for name in shipped]) for own in (shipped, before)
    )
    assert 0.5 < np.corrcoef(now, then)[0, 1] < 0.9999
