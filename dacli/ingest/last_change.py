"""A quick look at whether files may have been edited, before the slow one at their content."""

import os
from contextlib import suppress
from pathlib import Path

from dacli.ingest.formats import has_picture_name


def last_change(path: Path) -> float:
    """Return when the file, or a folder or table below it, was last changed; 0 if it is gone.

    A file that is unpacked or moved into place keeps its time of writing, but not `st_ctime`.
    A picture that is moved to another label's folder shows in the time of the folders.
    """
    times, paths = [0.0], [path]
    for folder, _, names in os.walk(path):
        paths += (Path(folder, name) for name in (".", *names) if not has_picture_name(name))
    for each in paths:
        with suppress(OSError):
            found = each.stat()
            times += found.st_mtime, found.st_ctime
    return max(times)
