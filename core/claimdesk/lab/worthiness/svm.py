"""PCA, then an RBF SVM, with all three settings chosen on held-out tweets."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn import config_context
from sklearn.decomposition import PCA
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.svm import SVC

from claimdesk.arrays import Floats, Ints, squared_distances
from claimdesk.encoders.devices import cores
from claimdesk.errors import ModelError
from claimdesk.evaluation.metrics import average_precision
from claimdesk.installing.extras import THUNDERSVM
from claimdesk.progress import Progress, silent


@dataclass(frozen=True)
class Grid:
    energies: tuple[int, ...]
    """Per cent of the variance that PCA keeps. At 100 the features are used as they are."""
    steps: int
    repeats: int = 0
    """Of cross-validation over the training and dev tweets. At 0 the dev tweets alone choose."""

    @property
    def values(self) -> Floats:
        """What C and gamma each range over."""
        return np.logspace(-3, 3, self.steps)

    def __str__(self) -> str:
        return f"{len(self.energies)} × {self.steps} × {self.steps}"


FULL_GRID = Grid((100, 99, 98, 97, 96, 95), 30)
STEADY_GRID = Grid((98,), 7, repeats=2)
FOLDS = 4

Decide = Callable[[float, Floats], list[Floats]]
"""For one gamma and each C, in rising order: the decision values on the dev tweets."""
Backend = Callable[[Floats, Ints, Floats], Decide]
"""Is given the training features, their labels and the dev features."""


def precomputed(train: Floats, labels: Ints, dev: Floats) -> Decide:
    """Every kernel of the grid comes from one matrix of distances."""
    within, across = squared_distances(train, train), squared_distances(dev, train)

    def decide(gamma: float, costs: Floats) -> list[Floats]:
        kernel, dev_kernel = np.exp(-gamma * within), np.exp(-gamma * across)
        decisions = []
        with config_context(assume_finite=True, skip_parameter_validation=True):
            for cost in costs:
                svm = SVC(C=cost, kernel="precomputed").fit(kernel, labels)
                weights = svm.dual_coef_[0]
                decisions.append(dev_kernel[:, svm.support_] @ weights + svm.intercept_[0])
                # Once no weight reaches the bound, every larger C has this same solution.
                if np.abs(weights).max() < cost:
                    break
        return decisions + decisions[-1:] * (len(costs) - len(decisions))

    return decide


def plain(train: Floats, labels: Ints, dev: Floats) -> Decide:
    return lambda gamma, costs: [
        SVC(C=cost, gamma=gamma).fit(train, labels).decision_function(dev) for cost in costs
    ]


def thunder(train: Floats, labels: Ints, dev: Floats) -> Decide:
    try:
        from thundersvm import SVC as ThunderSVC
    except (ImportError, OSError) as error:
        THUNDERSVM.require()
        raise ModelError(f"ThunderSVM does not load ({error}). Use another solver.") from error
    # Its decision values are positive for whichever label it meets first.
    sign = 1 if labels[0] == 1 else -1

    def decide(gamma: float, costs: Floats) -> list[Floats]:
        fits = (
            ThunderSVC(C=float(cost), gamma=float(gamma), n_jobs=cores()).fit(train, labels)
            for cost in costs
        )
        return [sign * svm.decision_function(dev).ravel() for svm in fits]

    return decide


BACKENDS: dict[str, Backend] = {"precomputed": precomputed, "sklearn": plain, "thundersvm": thunder}


@dataclass(frozen=True)
class Svm:
    mean: Floats
    components: Floats
    """Empty where the features are used as they are."""
    support: Floats
    weights: Floats
    bias: Floats
    setting: Floats
    """Energy, C and gamma."""
    dev_scores: Floats
    """Average precision over the grid: (energies, C, gamma)."""

    def decision(self, features: Floats) -> Floats:
        points = _projected(features, self.mean, self.components)
        values: Floats = (
            np.exp(-self.setting[2] * squared_distances(points, self.support)) @ self.weights
            + self.bias
        )
        return values


def _projected(features: Floats, mean: Floats, components: Floats) -> Floats:
    return (features - mean) @ components.T if len(components) else features - mean


def _splits(labels: Ints, training: int, repeats: int) -> list[tuple[Ints, Ints]]:
    """The rows to train on and to judge by. The first `training` rows are the training tweets."""
    if not repeats:
        return [(np.arange(training), np.arange(training, len(labels)))]
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=0)
    return list(folds.split(labels, labels))


def search_grid(
    train: Floats,
    labels: Ints,
    dev: Floats,
    dev_labels: Ints,
    grid: Grid = FULL_GRID,
    backend: str = "precomputed",
    progress: Progress = silent,
) -> Svm:
    """The SVM with the best held-out average precision. Ties go to more energy, then less C."""
    pca = PCA(svd_solver="full").fit(train)
    kept = np.cumsum(pca.explained_variance_ratio_)
    bases = [
        pca.components_[: 0 if energy == 100 else np.searchsorted(kept, energy / 100) + 1]
        for energy in grid.energies
    ]
    every, every_label = np.concatenate([train, dev]), np.concatenate([labels, dev_labels])
    splits = _splits(every_label, len(train), grid.repeats)
    scores = np.zeros((len(bases), grid.steps, grid.steps))
    done, total = 0, len(bases) * len(splits) * grid.steps
    # libsvm lets go of the interpreter lock. ThunderSVM has threads of its own.
    with ThreadPoolExecutor(1 if backend == "thundersvm" else cores()) as pool:
        for row, basis in enumerate(bases):
            points = _projected(every, pca.mean_, basis)
            for seen, held in splits:
                decide = BACKENDS[backend](points[seen], every_label[seen], points[held])
                found = pool.map(partial(_with_costs, decide, grid.values), grid.values)
                for column, decisions in enumerate(found):
                    scores[row, :, column] += [_quality(every_label[held], d) for d in decisions]
                    done += 1
                    progress("Searching the SVM grid", done, total)
    scores /= len(splits)

    row, at_cost, at_gamma = map(int, np.unravel_index(scores.argmax(), scores.shape))
    cost, gamma = grid.values[at_cost], grid.values[at_gamma]
    points = _projected(train, pca.mean_, bases[row])
    svm = SVC(C=cost, kernel="precomputed").fit(
        np.exp(-gamma * squared_distances(points, points)), labels
    )
    setting = np.array([grid.energies[row], cost, gamma])
    return Svm(
        pca.mean_,
        bases[row],
        points[svm.support_],
        svm.dual_coef_[0],
        svm.intercept_,
        setting,
        scores,
    )


def _with_costs(decide: Decide, costs: Floats, gamma: float) -> list[Floats]:
    return decide(gamma, costs)


def _quality(labels: Ints, decisions: Floats) -> float:
    """At a huge gamma every decision ties, and the file's order must not pass for skill."""
    order = np.argsort(labels, kind="stable")
    return average_precision(labels[order], decisions[order])
