import ir_measures
import numpy as np
import pytest
from sklearn.metrics import average_precision_score, precision_recall_curve

from claimdesk.evaluation import metrics


@pytest.mark.parametrize("seed", range(5))
def test_ranking_measures_agree_with_scikit_learn_and_ir_measures(seed):
    random = np.random.default_rng(seed)
    labels, scores = random.integers(2, size=150), random.random(150)
    topics = [f"topic{row % 3}" for row in range(150)]
    assert metrics.average_precision(labels, scores) == pytest.approx(
        average_precision_score(labels, scores)
    )

    qrels = [
        ir_measures.Qrel(topic, str(row), int(labels[row])) for row, topic in enumerate(topics)
    ]
    run = [ir_measures.ScoredDoc(topic, str(row), scores[row]) for row, topic in enumerate(topics)]
    for name, measure in (
        ("MAP", ir_measures.AP),
        ("P@5", ir_measures.P @ 5),
        ("P@30", ir_measures.P @ 30),
    ):
        expected = ir_measures.calc_aggregate([measure], qrels, run)[measure]
        assert metrics.ranking_measure(
            name, labels, scores, metrics.topic_rows(topics)
        ) == pytest.approx(expected)

    precisions, recalls, _ = precision_recall_curve(labels, scores)
    assert (
        metrics.precisions_at_recalls(labels, scores, np.array([1.0]))
        == precisions[recalls == 1].max()
    )


@pytest.mark.parametrize("depth", [1, 3, 5, 10])
def test_map_at_a_depth_agrees_with_ir_measures(depth):
    random = np.random.default_rng(depth)
    for _ in range(30):
        retrieved = [str(key) for key in random.permutation(12)]
        answers = {str(key) for key in random.integers(15, size=random.integers(1, 4))}
        qrels, run = (
            {"q": dict.fromkeys(answers, 1)},
            {"q": {key: -float(n) for n, key in enumerate(retrieved)}},
        )
        (expected,) = ir_measures.calc_aggregate([ir_measures.AP @ depth], qrels, run).values()
        assert metrics.average_precision_at(retrieved, answers, depth) == pytest.approx(expected)


def test_an_interval_has_the_width_that_the_standard_error_predicts():
    values = np.random.default_rng(1).normal(size=400)
    low, high = metrics.interval(metrics.mean_replicates(values))
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)


def test_calibration_error_is_the_gap_between_promise_and_outcome():
    assert metrics.calibration_error(np.array([1, 0, 0, 0]), np.full(4, 0.75)) == pytest.approx(0.5)
