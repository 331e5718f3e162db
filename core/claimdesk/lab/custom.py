"""A combination of the user's own, trained and tested as the shown runs were."""

from claimdesk.lab.experiments import rank_test_tweets
from claimdesk.lab.models import digest
from claimdesk.lab.runs import find_runs
from claimdesk.lab.studies.changes import Change
from claimdesk.lab.studies.charts import switched
from claimdesk.lab.studies.english import Years
from claimdesk.lab.studies.measurements import Measurement, measurements, places_of
from claimdesk.lab.studies.years import measure_years
from claimdesk.lab.switches import BASELINE
from claimdesk.lab.trained import trained_path
from claimdesk.lab.worthiness.features import Features
from claimdesk.lab.worthiness.model import Model, Task, train_model
from claimdesk.lab.worthiness.svm import STEADY_GRID
from claimdesk.progress import Progress, silent


def _arabic(name: str, features: Features, task: Task) -> tuple[Model, Measurement]:
    ranked = rank_test_tweets(name, features, task)
    measured = Measurement.of(ranked.outcome)
    measured.arrays["places"] = places_of(ranked.scores, [tweet.topic for tweet in ranked.tweets])
    return ranked.model, measured


def train_custom(features: Features, progress: Progress = silent) -> Change:
    """The new run against Run-1. It is kept for `claimdesk rank --model`, under the `code`."""
    task, name = Task(features.language, progress), f"custom-{digest(features.key)[:6]}"
    if task.language == "en":
        model = train_model(features, task, STEADY_GRID)
        model.save(trained_path(3, name))
        after = measure_years(name, Years(progress).scores(model), model.models)
        return Change(switched(features), measurements()["english", BASELINE.key], after, name)
    model, after = _arabic(name, features, task)
    model.save(trained_path(4, name))
    # Table 4 does not keep each tweet's place, so its Run-1 is trained here too.
    (primary,) = find_runs("4/Run-1")
    assert isinstance(primary.method, Features)
    before = _arabic(primary.name, primary.method, task)[1]
    return Change(switched(features, primary.method), before, after, name)
