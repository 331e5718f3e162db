import pytest
from support import dashboard


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    """One dashboard, with no data sets, for the tests that do not mind what its desk holds."""
    folder = tmp_path_factory.mktemp("dashboard")
    with dashboard(folder, env={"CLAIMDESK_DATASETS": str(folder)}) as address:
        yield address
