import pytest
from support import dashboard

from claimdesk import Desk, Workspace


@pytest.fixture(scope="session")
def dashboard_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("dashboard")


@pytest.fixture(scope="session")
def url(dashboard_folder):
    """One dashboard, with no data sets, for the tests that do not mind what its desk holds."""
    with dashboard(dashboard_folder, env={"CLAIMDESK_DATASETS": str(dashboard_folder)}) as address:
        yield address


@pytest.fixture(scope="session")
def team(url, dashboard_folder, models):
    """That dashboard's desk, as a colleague's program has it."""
    return Workspace(
        Desk(Desk.open(dashboard_folder / "home").library, models.encoders, models.ranker)
    )
