"""Time and peak memory of `dacli preprocess` on tables of growing length.

    python benchmarks/reading.py [FORM...]

A table has 20 columns of numbers, one of categories and a label; the svmlight file has 20 entries
a row among 10,000 features. Each command is a fresh process. `pandas` is the least that a script
would do with the same file: read it, encode the categories and save the arrays.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dacli.report.tables import Table

ROWS = {
    "csv": (100_000, 1_000_000),
    "parquet": (100_000, 1_000_000),
    "svm": (100_000, 1_000_000),
    "xlsx": (10_000, 100_000),
}
SCRIPT = """
import sys, numpy as np, pandas as pd
path, form = sys.argv[1:]
readers = {"csv": pd.read_csv, "parquet": pd.read_parquet}
frame = readers[form](path) if form in readers else pd.read_excel(path, engine="calamine")
y = frame.pop("label").to_numpy(str)
np.savez(path + ".npz", X=pd.get_dummies(frame).to_numpy(float), y=y)
"""


def write(path, count):
    import numpy as np
    import pandas as pd
    import pyarrow as pa
    from pyarrow import csv

    rng = np.random.default_rng(0)
    values, labels = rng.normal(size=(count, 20)).round(6), rng.choice(["ill", "well"], count)
    if path.suffix == ".svm":
        indices = rng.integers(1, 501, values.shape) + 500 * np.arange(20)
        line = "%s" + " %d:%s" * 20 + "\n"
        pairs = np.stack([indices, values], axis=2).reshape(count, -1)
        with path.open("w") as file:
            file.writelines(line % (y, *row.tolist()) for y, row in zip(labels, pairs, strict=True))
        return
    frame = pd.DataFrame(values).add_prefix("x")
    frame = frame.assign(colour=rng.choice(["red", "green", "blue"], count), label=labels)
    if path.suffix == ".csv":
        csv.write_csv(pa.table(frame), path, csv.WriteOptions(quoting_style="none"))
    else:
        (frame.to_excel if path.suffix == ".xlsx" else frame.to_parquet)(path, index=False)


def measure(*arguments):
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {arguments}")
    seconds, cpu = time.perf_counter() - started, used.ru_utime + used.ru_stime
    return f"{seconds:.1f}", f"{cpu:.1f}", f"{used.ru_maxrss / 977:,.0f}"


def main(forms):
    rows = []
    # Written elsewhere, since a child's peak memory starts from its parent's.
    with multiprocessing.get_context("spawn").Pool(1) as writer:
        for form, count in [(each, n) for each in forms or ROWS for n in ROWS[each]]:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"table.{form}")
                writer.apply(write, (path, count))
                ours = measure("-m", "dacli", "preprocess", path, "-w", Path(folder, "work"))
                peer = ("", "", "") if form == "svm" else measure("-c", SCRIPT, path, form)
                rows.append([form, f"{count:,}", f"{path.stat().st_size / 1e6:,.0f}", *ours, *peer])
    header = ("form", "rows", "file MB", "s", "CPU s", "MB", "pandas s", "CPU s", "MB")
    print(Table(header, rows, "lrrrrrrrr").markdown())


if __name__ == "__main__":
    main(sys.argv[1:])
