"""The desk with one part taken away at a time. No encoder is trained again."""

from claimdesk.desk.desk import Desk
from claimdesk.lab.studies.desk_matching import matching_ablations
from claimdesk.lab.studies.desk_ranking import desk_on_the_years, ranking_ablations
from claimdesk.lab.studies.measurements import save_measurements
from claimdesk.progress import Progress, silent


def run_desk_ablations(progress: Progress = silent) -> None:
    desk = Desk.open()
    studies = (ranking_ablations, matching_ablations, desk_on_the_years)
    save_measurements("desk-ablations", [m for study in studies for m in study(desk, progress)])
