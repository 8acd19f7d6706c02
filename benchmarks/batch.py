"""Time `dacli batch`: beside a plain skada loop, on one and two workers, idle, and on tiny cells.

    python benchmarks/batch.py DATA [--parts workers skada tiny] [--methods NAME...]

Times are of whole processes. The grid is the twelve Office-Caltech SURF pairs, the methods that
skada has too with settings as near as both allow, logistic regression, and three seeds.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from dacli.report.tables import Table

SEEDS, TINY_CELLS = 3, 10_000
METHODS = {
    "none": {},
    "coral": {"reg": 1},
    "sa": {"dim": 50},
    "tca": {"dim": 30, "kernel": "linear"},
    "importance": {"model": "linear"},
    "kmm": {},
    "ot": {"reg": 0, "propagate": "labels"},
    "ot-map": {"reg": 0, "spread": 0},
    "ot-class": {"reg": 0.05},
    "ot-linear": {"reg": 1},
    "jdot": {"reg": 0, "rounds": 3},
}


def timed(*arguments):
    started = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    return time.perf_counter() - started, done.stdout


def batch(folder, grid, work, *flags):
    (folder / "grid.yaml").write_text(json.dumps(grid))
    return timed("-m", "dacli", "batch", folder / "grid.yaml", "-w", folder / work, *flags)


def own_seconds(cells):
    """Return the time inside the cells that were really run."""
    return sum(cell["seconds"] for cell in cells if cell["used_seed"] or cell["seed"] == 0)


def office_rows(folder, options):
    files = sorted(str(file.absolute()) for file in options.data.glob("office_caltech_surf/*.mat"))
    grid = {"data": files, "tasks": "all-pairs", "normalize": "l1,domain-zscore"}
    grid |= {"methods": {name: METHODS[name] for name in options.methods}}
    grid |= {"seeds": list(range(SEEDS))}
    two, output = batch(folder, grid, "two", "--jobs", 2, "--format", "json")
    yield "dacli, two workers", f"{two:.1f} s"
    yield "a repeat with nothing to do", f"{batch(folder, grid, 'two')[0]:.2f} s"
    if "workers" in options.parts:
        one, _ = batch(folder, grid, "one", "--jobs", 1)
        yield "dacli, one worker", f"{one:.1f} s ({one / two:.2f} times as long)"
    if "skada" in options.parts:
        peer = Path(__file__).parent / "peers" / "grid.py"
        loop, theirs = timed(peer, ",".join(options.methods), SEEDS, *files)
        yield "skada loop", f"{loop:.1f} s ({loop / two:.1f} times as long)"
        for name, (accuracy, seconds) in json.loads(theirs).items():
            cells = [cell for cell in json.loads(output)["cells"] if cell["method"] == name]
            ours = f"{own_seconds(cells):.1f} s, {np.mean([c['accuracy'] for c in cells]):.1f}%"
            yield f"{name}: dacli / skada", f"{ours} / {seconds:.1f} s, {accuracy:.1f}%"


def tiny_rows(folder):
    random, labels = np.random.default_rng(0), np.arange(20) % 2
    for name in "ab":
        np.savez(folder / name, X=random.normal(labels[:, None], size=(20, 2)), y=labels)
    regs = (np.arange(1, TINY_CELLS // 2 + 1) / 1000).tolist()
    grid = {"data": ["a.npz", "b.npz"], "tasks": "all-pairs", "methods": {"coral": {"reg": regs}}}
    whole, _ = batch(folder, grid, "tiny", "--jobs", 1)
    cells = json.loads(batch(folder, grid, "tiny", "--format", "json")[1])["cells"]
    overhead = 1000 * (whole - own_seconds(cells)) / len(cells)
    yield (
        f"{len(cells):,} tiny cells, one worker",
        f"{whole:.1f} s; {overhead:.1f} ms overhead each",
    )
    yield "their table", f"{batch(folder, grid, 'tiny')[0]:.2f} s"


def main():
    parts = ("workers", "skada", "tiny")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = list(tiny_rows(Path(folder))) if "tiny" in options.parts else []
        if set(options.parts) - {"tiny"}:
            rows += office_rows(Path(folder), options)
    print(Table(("what", "time"), rows, "ll").markdown())


if __name__ == "__main__":
    main()
