"""A quick look at whether files may have been edited, before the slow one at their content."""

import os
from contextlib import suppress
from pathlib import Path

from dacli.ingest.formats import has_picture_name


def last_change(path: Path) -> float:
    """Return when the file, or a folder or table below it, was last written; 0 if it is gone.

    A picture that is moved to another label's folder shows in the time of the folders.
    """
    times, paths = [0.0], [path]
    for folder, _, names in os.walk(path):
        paths += (Path(folder, name) for name in (".", *names) if not has_picture_name(name))
    for each in paths:
        with suppress(OSError):
            times.append(each.stat().st_mtime)
    return max(times)
