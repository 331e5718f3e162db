"""pip's extras: what of one is installed, and adding the rest to a desk that may be running."""

import importlib
import platform
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from claimdesk import locations
from claimdesk.errors import InstallError, ModelError
from claimdesk.installing.environment import Environment
from claimdesk.installing.pip import Pip
from claimdesk.installing.turns import turn
from claimdesk.progress import Progress, silent


def own_environment() -> Environment | None:
    """The checkout's `.venv`, if this process runs in it."""
    environment = Environment(locations.bundle())
    return environment if environment.folder == Path(sys.prefix).resolve() else None


def command(words: str) -> str:
    """One of Claimdesk's commands, as this user types it."""
    return f"python run.py {words}" if own_environment() else f"claimdesk {words}"


def _version(name: str) -> str | None:
    return next((each.version for each in metadata.distributions(name=name)), None)


def _declared(package: str) -> list[Requirement]:
    return [Requirement(line) for line in metadata.requires(package) or ()]


def _applies(requirement: Requirement, extras: Iterable[str] = ()) -> bool:
    marker = requirement.marker
    return not marker or any(marker.evaluate({"extra": extra}) for extra in ("", *extras))


def _unmet(requirements: Iterable[Requirement]) -> list[str]:
    names = []
    for each in requirements:
        version = _version(each.name) or _version(f"{each.name}-gpu")
        if version is None or not each.specifier.contains(version, prereleases=True):
            names.append(each.name)
    return names


def desk_lacks() -> list[str]:
    """The desk's own libraries that are missing, or of a version that it cannot use."""
    return _unmet(filter(_applies, _declared("claimdesk")))


def _desk_versions() -> dict[str, str]:
    """Every installed package that the desk may load, directly or through another."""
    versions: dict[str, str] = {}
    waiting = [each for each in _declared("claimdesk") if _applies(each)]
    seen = set()
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        asked = name, frozenset(requirement.extras)
        if asked not in seen and (version := _version(name)):
            versions[name] = version
            waiting += [each for each in _declared(name) if _applies(each, requirement.extras)]
        seen.add(asked)
    return versions


def constraints() -> Iterator[str]:
    """The desk's packages stay as they are. In a checkout, the others come as they are pinned."""
    held = _desk_versions()
    yield from (f"{name}=={version}" for name, version in held.items())
    if environment := own_environment():
        for line in environment.pins():
            if canonicalize_name(Requirement(line).name) not in held:
                yield line


@dataclass(frozen=True)
class Extra:
    name: str
    what: str
    """As the user is told."""
    essential: str
    """Where this library is not made for the computer, the others are of no use."""

    def _requirements(self) -> list[Requirement]:
        named = f'extra == "{self.name}"'
        return [each for each in _declared("claimdesk") if named in str(each.marker)]

    def _for_this_computer(self) -> list[Requirement]:
        return [each for each in self._requirements() if _applies(each, [self.name])]

    def lacking(self) -> list[str]:
        """Its libraries that `install` would add."""
        return _unmet(self._for_this_computer())

    def unavailable(self) -> list[str]:
        """Its libraries that are not made for this system and Python."""
        possible = {each.name for each in self._for_this_computer()}
        others = {each.name for each in self._requirements()} - possible
        return sorted(name for name in others if not _version(name))

    def obstacle(self, *libraries: str) -> str | None:
        """Why it, or one of the libraries named, can never be installed on this computer."""
        names = [name for name in self.unavailable() if name in (self.essential, *libraries)]
        if not names:
            return None
        system = platform.system().replace("Darwin", "macOS")
        python = "{}.{}".format(*sys.version_info)
        return (
            f"This needs {' and '.join(names)}, which is not made for Python {python} on {system} "
            f"({platform.machine()}). docs/install.md lists what runs where."
        )

    @property
    def fix(self) -> str:
        """The command that installs it."""
        return command(f"setup --with {self.name}")

    def require(self, *libraries: str) -> None:
        """Refuse with ModelError if it is not installed, or if a library named cannot be."""
        if obstacle := self.obstacle(*libraries):
            raise ModelError(obstacle)
        if self.lacking():
            raise ModelError(f"This needs {self.what}. Install them with: {self.fix}")

    def install(self, progress: Progress = silent) -> None:
        """Add its libraries, and change none that the desk uses. It may raise InstallError."""
        if obstacle := self.obstacle():
            raise InstallError(obstacle)
        wanted = self._for_this_computer()
        for requirement in wanted:
            requirement.marker = None
        site = Path(sysconfig.get_path("purelib"))
        with ExitStack() as stack:
            if environment := own_environment():
                stack.enter_context(turn(environment.folder, progress))
            pip = Pip(Path(sys.executable), site, self.what, progress)
            pip.install([str(requirement) for requirement in wanted], constraints())
        importlib.invalidate_caches()


LAB = Extra("lab", "the lab's libraries", "torch")
CLUSTER = Extra("cluster", "Ray's libraries", "ray")
THUNDERSVM = Extra("thundersvm", "ThunderSVM's libraries", "thundersvm-cpu")
EXTRAS = {extra.name: extra for extra in (LAB, CLUSTER, THUNDERSVM)}
