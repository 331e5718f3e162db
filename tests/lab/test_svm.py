import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import average_precision_score
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from claimdesk.lab.worthiness import svm
from claimdesk.lab.worthiness.model import majority

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(200, 12)) * np.linspace(1, 0.05, 12)
LABELS = (np.hypot(POINTS[:, 0], POINTS[:, 1]) + RANDOM.normal(size=200) / 4 > 1.1).astype(int)
TRAIN, DEV = slice(140), slice(140, None)


@pytest.mark.parametrize("backend", ["precomputed", "thundersvm"])
@pytest.mark.parametrize("first_label", [0, 1])
def test_each_back_end_agrees_with_plain_scikit_learn(backend, first_label):
    if backend == "thundersvm":
        pytest.importorskip("thundersvm")
    labels = LABELS[TRAIN] if LABELS[0] == first_label else 1 - LABELS[TRAIN]
    costs = np.array([0.1, 10, 1000, 10_000][: 2 if backend == "thundersvm" else 4])
    ours, theirs = (
        svm.BACKENDS[name](POINTS[TRAIN], labels, POINTS[DEV])(0.3, costs)
        for name in (backend, "sklearn")
    )
    assert np.allclose(ours, theirs, atol=0.02)


def test_the_grid_picks_what_a_search_with_pipelines_picks():
    grid, scores = svm.Grid((100, 95), 5), {}
    for energy in grid.energies:
        for cost in grid.values:
            for gamma in grid.values[:4]:
                pipeline = make_pipeline(
                    PCA(energy / 100 if energy < 100 else None), SVC(C=cost, gamma=gamma)
                )
                decisions = pipeline.fit(POINTS[TRAIN], LABELS[TRAIN]).decision_function(
                    POINTS[DEV]
                )
                scores[energy, cost, gamma] = (
                    average_precision_score(LABELS[DEV], decisions),
                    decisions,
                )
    best = max(scores, key=lambda setting: scores[setting][0])
    found = svm.search_grid(POINTS[TRAIN], LABELS[TRAIN], POINTS[DEV], LABELS[DEV], grid)
    assert tuple(found.setting) == best
    assert np.allclose(found.decision(POINTS[DEV]), scores[best][1], atol=0.01)


def test_cross_validation_scores_each_setting_as_scikit_learn_does():
    grid = svm.Grid((100,), 3, repeats=2)
    found = svm.search_grid(POINTS[TRAIN], LABELS[TRAIN], POINTS[DEV], LABELS[DEV], grid)
    folds = RepeatedStratifiedKFold(n_splits=svm.FOLDS, n_repeats=2, random_state=0)
    theirs = cross_val_score(
        SVC(C=1, gamma=1), POINTS, LABELS, scoring="average_precision", cv=folds
    )
    assert found.dev_scores[0, 1, 1] == pytest.approx(theirs.mean(), abs=0.002)


def test_the_full_grid_is_the_papers():
    assert (str(svm.FULL_GRID), svm.FULL_GRID.energies[-1]) == ("6 × 30 × 30", 95)
    assert svm.FULL_GRID.values[[0, -1]] == pytest.approx([0.001, 1000])


def test_a_vote_can_differ_from_the_mean_decision_value():
    assert majority(np.array([[0.1, -0.1], [0.1, -0.1], [-5, 5]])).tolist() == [1, 0]
