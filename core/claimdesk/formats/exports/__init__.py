"""Results and fact-checks as files."""

from claimdesk.moved import package_name


def __getattr__(name: str) -> object:
    return package_name(__name__, name)
