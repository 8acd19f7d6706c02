"""Time and peak memory of each stage on 2,000 and on 20,000 pictures.

    python benchmarks/growth.py

Each stage is a fresh process. The pictures are 200 rendered donuts, each shifted sideways by a
different number of pixels in each of its copies.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageChops

from dacli.report.tables import Table
from dacli.samples import write_sample_set

COUNTS = (2_000, 20_000)
RENDERED = 200


def write_copies(rendered, folder, copies):
    for file in rendered.glob("*/*/*"):
        place = folder / file.parent.relative_to(rendered)
        place.mkdir(parents=True, exist_ok=True)
        with Image.open(file) as picture:
            for shift in range(copies):
                ImageChops.offset(picture, shift, 0).save(place / f"{shift}_{file.name}")


def measure(arguments):
    started = time.perf_counter()
    command = [sys.executable, "-m", "dacli", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    seconds = time.perf_counter() - started
    return (
        f"{seconds:.1f}",
        f"{usage.ru_utime + usage.ru_stime:.1f}",
        f"{usage.ru_maxrss / 977:.0f}",
    )


def main():
    rows = []
    with tempfile.TemporaryDirectory() as name:
        rendered = Path(name, "rendered")
        write_sample_set("donuts", rendered, size=RENDERED // 2)
        for count in COUNTS:
            data, work = Path(name, f"data{count}"), Path(name, f"work{count}")
            write_copies(rendered, data, count // RENDERED)
            for stage in (
                ["preprocess", data, "--target", "painting"],
                ["lbp"],
                ["fit"],
                ["evaluate"],
            ):
                rows.append([f"{count:,}", stage[0], *measure([*stage, "-w", work])])
    print(Table(("pictures", "stage", "seconds", "CPU seconds", "MB"), rows, "rlrrr").markdown())


if __name__ == "__main__":
    main()
