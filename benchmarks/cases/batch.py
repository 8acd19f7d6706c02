"""`dacli batch` beside a plain skada loop and beside one worker, and its overhead."""

import json
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.checks import Verdict, beats_guessing, no_less_accurate, printed
from benchmarks.comparing import Case, Target
from benchmarks.measuring import command, script
from benchmarks.problems import Drawn, spurious

SEEDS, TINY_CELLS = 3, 10_000
# With settings as near to those of `peers/grid.py` as both sides allow.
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


class Grid:
    def __init__(self, work, files, **keys):
        self.work, self.file = work, work.with_suffix(".yaml")
        self.file.write_text(
            json.dumps({"data": list(map(str, files)), "tasks": "all-pairs"} | keys)
        )

    def from_nothing(self, *flags):
        arguments = "batch", self.file, "-w", self.work, "--format", "json", *flags
        return command(*arguments, fresh=self.work)

    def again(self, title):
        """Follows a case that has run the grid."""
        ours = command("batch", self.file, "-w", self.work)
        return Case(f"{title}, again", ours, partial(printed, "Gain"), None, Target())


def accuracies(output):
    return [cell["accuracy"] for cell in json.loads(output)["cells"]]


def of_cells(check, output, *theirs):
    return check(float(np.mean(accuracies(output))), *map(float, theirs))


def same_cells(ours, theirs):
    return Verdict(accuracies(ours) == accuracies(theirs), "same accuracy in every cell")


def office_cases(setting):
    files = sorted(setting.data.glob("office_caltech_surf/*.mat"))
    keys = {"methods": METHODS, "normalize": "l1,domain-zscore", "seeds": list(range(SEEDS))}
    grid = Grid(setting.folder / "office", files, **keys)
    title = f"dacli batch, {len(METHODS)} methods, {SEEDS} seeds, 12 pairs of SURF"
    loop = script("skada loop", "grid", ",".join(METHODS), SEEDS, *files)
    yield Case(title, grid.from_nothing(), partial(of_cells, no_less_accurate), loop, Target(3))
    yield grid.again(title)
    two, one = grid.from_nothing("--jobs", 2), grid.from_nothing("--jobs", 1)
    yield Case(f"{title}, two workers", two, same_cells, replace(one, name="one"), Target(1.6))


def cases(setting):
    if setting.data:
        yield from office_cases(setting)
    files = Drawn(spurious, 40, 2, setting.seed).write(setting.folder)

    def tiny(count):
        methods = {"coral": {"reg": (np.arange(1, count // 2 + 1) / 1000).tolist()}}
        return Grid(setting.folder / f"tiny{count}", files, methods=methods, normalize="none")

    count, check = setting.size(TINY_CELLS), partial(of_cells, partial(beats_guessing, 2))
    title, grid = f"dacli batch, {count:,} tiny cells", tiny(count)
    yield Case(title, grid.from_nothing(), check, None, Target(), tiny(count // 10).from_nothing())
    yield grid.again(title)
