"""Time whole commands beside plain scripts that give the same accuracy.

    python benchmarks/commands.py

Each figure is the best of three fresh processes, start-up and storing included.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from dacli.report.tables import Table
from dacli.samples import write_sample_set

PEERS = Path(__file__).parent / "peers"
DACLI = [sys.executable, "-m", "dacli"]


def best_time(command, fresh=None):
    seconds = []
    for _ in range(3):
        if fresh:
            shutil.rmtree(fresh, ignore_errors=True)
        started = time.perf_counter()
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
        seconds.append(time.perf_counter() - started)
    return min(seconds), done.stdout


def compare(title, work, arguments, peer):
    ours, output = best_time([*DACLI, "run", *arguments, "-w", work, "--format", "json"], work)
    theirs, expected = best_time([sys.executable, PEERS / peer[0], *peer[1:]])
    accuracy = json.loads(output)["runs"][-1]["accuracy"]
    if abs(accuracy - float(expected)) > 0.3:
        sys.exit(f"{title}: dacli has {accuracy}% and the script {expected.strip()}%")
    return [title, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}"]


def picture_rows(folder):
    for count in (160, 1000):
        write_sample_set("donuts", folder / "donuts", seed=5, size=count)
        yield compare(
            f"{2 * count:,} pictures, LBP, template",
            folder / "work",
            [folder / "donuts", "--method", "none"],
            ["pictures.py", folder / "donuts/sketch", folder / "donuts/painting"],
        )


def table_rows(folder):
    files = folder / "source.npz", folder / "target.npz"
    for count in (800, 10_000):
        random = np.random.default_rng(count)
        means = random.normal(0, 0.4, (10, 64))
        for file, shift in zip(files, (0, random.normal(0, 0.3, 64)), strict=True):
            y = random.integers(10, size=count)
            np.savez(file, X=(means[y] + shift + random.normal(size=(count, 64))).astype("f4"), y=y)
        cases = [(name,) for name in ("logistic", "knn", "lda", "svm")]
        for classifier, *reg in [*cases, ("logistic", "0.01"), ("logistic", "0")]:
            method = ["ot", "-p", f"reg={reg[0]}"] if reg else ["none"]
            yield compare(
                f"{count:,} x 64 a side, {classifier}" + (f", ot with reg {reg[0]}" if reg else ""),
                folder / "work",
                [*files, "--normalize", "none", "--classifier", classifier, "--method", *method],
                ["tables.py", *files, classifier, *reg],
            )


def main():
    # An installed package comes with its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = [*picture_rows(folder), *table_rows(folder)]
        print(Table(["dacli run on", "dacli (s)", "script (s)", "ratio"], rows, "lrrr").markdown())

        work = ["-w", folder / "demo"]
        subprocess.run([*DACLI, "demo", *work], capture_output=True, check=True)
        commands = {
            "python -c 'import numpy'": [sys.executable, "-c", "import numpy"],
            "dacli --help": [*DACLI, "--help"],
            "dacli status": [*DACLI, "status", *work],
            "dacli evaluate": [*DACLI, "evaluate", *work],
        }
        rows = [[title, f"{best_time(command)[0]:.2f}"] for title, command in commands.items()]
        print("", Table(["start-up", "seconds"], rows, "lr").markdown(), sep="\n")


if __name__ == "__main__":
    main()
