import pytest
from desks import DAM, DAM_AGAIN, ONION, saved

from claimdesk import Post


@pytest.fixture
def dam(workspace):
    """The claim of three posts, of which the second is the earliest."""
    posts = [
        Post(0, DAM, author="ivo", date="2024-03-02", link="https://x.com/ivo/status/2"),
        Post(0, DAM, author="mira", date="2024-03-01", link="https://www.facebook.com/mira/1"),
        Post(0, DAM_AGAIN, author="tom", date="2024-03-03", link="https://x.com/tom/status/3"),
        Post(0, ONION),
    ]
    keys = [claim.key for claim in workspace.queue(saved(workspace, posts)).listed(search="dam")]
    if len(keys) > 1:
        workspace.decisions().merge(keys)
    return keys[0]


@pytest.fixture
def rana(workspace):
    return workspace.publishing(workspace.decisions("Rana"))
