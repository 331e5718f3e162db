"""The module paths of earlier releases, which keep importing."""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

MOVED: dict[str, tuple[str, ...]] = {
    "atomic": ("files.atomic",),
    "database": ("store.database",),
    "desk.background": ("sources.background", "desk.shared"),
    "desk.backup": ("store.backup",),
    "desk.batch": ("results",),
    "desk.brief": ("queue.brief",),
    "desk.decisions": ("queue.decisions",),
    "desk.front": ("desk.desk",),
    "desk.google": ("sources.google",),
    "desk.grouping": ("grouping.grouper", "grouping.protocol"),
    "desk.imports": ("sources.collections",),
    "desk.learning": ("queue.learning",),
    "desk.misses": ("queue.misses",),
    "desk.queue": ("queue.claims",),
    "desk.schema": ("store.schema",),
    "desk.sightings": ("queue.sightings",),
    "desk.store": ("store.batches",),
    "desk.stored": ("store.results",),
    "desk.stored_groups": ("store.groups",),
    "desk.work": ("desk.pipeline", "desk.saving"),
    "doctor": ("cli.doctor",),
    "downloads": ("sources.downloads",),
    "formats.archive": ("formats.exports.archive",),
    "formats.claimreview": ("formats.exports.claimreview",),
    "formats.columns": ("formats.tables.columns", "formats.tables.roles"),
    "formats.containers": ("files.containers",),
    "formats.decoding": ("files.decoding",),
    "formats.delimited": ("formats.tables.delimited",),
    "formats.exports": ("formats.exports.records",),
    "formats.header": ("formats.tables.header",),
    "formats.json_values": ("formats.tables.json_values",),
    "formats.limits": ("files.limits",),
    "formats.platforms": ("formats.posts.platforms", "formats.posts.nesting"),
    "formats.post_rows": ("formats.posts.rows",),
    "formats.posts": ("formats.posts.reader",),
    "formats.recognition": ("formats.tables.recognition",),
    "formats.sheets": ("formats.tables.sheets",),
    "formats.table": ("formats.tables.table",),
    "formats.values": ("formats.tables.values", "formats.tables.dates", "formats.tables.counts"),
    "formats.x_archive": ("formats.posts.x_archive",),
    "matching.library": ("store.library",),
    "matching.results": ("results", "matching.protocol"),
    "sharing": ("access",),
    "shipped": ("models",),
    "training.datasets": ("datasets.checkthat", "datasets.examples"),
    "training.evaluation": ("evaluation.measures", "training.published"),
    "training.figures": ("evaluation.figures",),
    "training.holdout": ("datasets.holdout",),
    "training.labelled": ("evaluation.labelled",),
    "training.metrics": ("evaluation.metrics",),
    "training.simulation": ("evaluation.simulation",),
    "training.trials": ("evaluation.trials",),
}
"""Each old path under `claimdesk`, and the modules that hold its names now."""

_PREFIX = "claimdesk."


def moved_name(old_module: str, name: str) -> object:
    """What `old_module.name` is now. Raises AttributeError if there is no such thing."""
    paths = MOVED[old_module.removeprefix(_PREFIX)]
    modules = (import_module(_PREFIX + path) for path in paths)
    if name == "__all__":
        return [each for module in modules for each in vars(module) if not each.startswith("_")]
    if not name.startswith("_"):
        for module in modules:
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module {old_module!r} has no attribute {name!r}")


def package_name(package: str, name: str) -> object:
    """The same, for an old module whose path is now a package's."""
    # `from package import submodule` asks for the attribute first, and must not load the rest.
    if find_spec(f"{package}.{name}"):
        return import_module(f"{package}.{name}")
    return moved_name(package, name)


class _Importer:
    """Asked only when no real module has the path."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        known = name.startswith(_PREFIX) and name.removeprefix(_PREFIX) in MOVED
        return ModuleSpec(name, self) if known else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(moved_name, module.__name__)


def keep_old_paths() -> None:
    sys.meta_path.append(_Importer())
