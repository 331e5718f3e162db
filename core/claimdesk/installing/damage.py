"""Finding installed files that were lost or cut short."""

import csv
import os
from collections import defaultdict
from pathlib import Path


def damaged_file(site: Path) -> str | None:
    """The first file in `site-packages` that is missing, or not of the size that pip wrote."""
    # Now and then two packages write the same file, and either may have been the last.
    sizes: dict[str, set[str]] = defaultdict(set)
    for record in site.glob("*.dist-info/RECORD"):
        with record.open(encoding="utf-8", errors="replace", newline="") as file:
            for row in csv.reader(file):
                if len(row) != 3:
                    return f"{record.parent.name}/{record.name}"
                if row[2] and not row[0].endswith((".pth", ".pyc")):
                    sizes[row[0]].add(row[2])
    for name, allowed in sizes.items():
        try:
            size = os.stat(os.path.join(site, name)).st_size
        except OSError:
            return name
        if str(size) not in allowed:
            return name
    return None
