"""`dacli batch` beside a plain skada loop, and its overhead on tiny cells."""

import json
from functools import partial

import numpy as np

from benchmarks.checks import beats_guessing, no_less_accurate
from benchmarks.comparing import Case, Target
from benchmarks.measuring import command, script
from benchmarks.problems import Drawn, spurious

TINY_CELLS = 3000
# With settings as near to those of `peers/grid.py` as both sides allow.
METHODS = {
    "none": {},
    "coral": {"reg": 1},
    "sa": {"dim": 50},
    "importance": {"model": "linear"},
    "ot": {"reg": 0, "propagate": "labels"},
    "ot-map": {"reg": 0, "spread": 0},
    "ot-linear": {"reg": 1},
}


def batch(folder, name, files, methods, normalize):
    grid = {"data": list(map(str, files)), "tasks": "all-pairs", "methods": methods}
    (folder / f"{name}.yaml").write_text(json.dumps(grid | {"normalize": normalize}))
    arguments = "batch", folder / f"{name}.yaml", "-w", folder / name, "--format", "json"
    return command(*arguments, fresh=folder / name)


def of_cells(check, output, *theirs):
    ours = np.mean([cell["accuracy"] for cell in json.loads(output)["cells"]])
    return check(float(ours), *map(float, theirs))


def cases(setting):
    if setting.data:
        files = sorted(setting.data.glob("office_caltech_surf/*.mat"))
        yield Case(
            f"dacli batch, {len(METHODS)} methods on 12 pairs of Office-Caltech SURF",
            batch(setting.folder, "office", files, METHODS, "l1,domain-zscore"),
            partial(of_cells, no_less_accurate),
            script("skada loop", "grid", ",".join(METHODS), *files),
        )

    files = Drawn(spurious, 40, 2, setting.seed).write(setting.folder)

    def tiny(count):
        methods = {"coral": {"reg": (np.arange(1, count // 2 + 1) / 1000).tolist()}}
        return batch(setting.folder, f"tiny{count}", files, methods, "none")

    count, check = setting.size(TINY_CELLS), partial(of_cells, partial(beats_guessing, 2))
    title = f"dacli batch, {count:,} tiny cells"
    yield Case(title, tiny(count), check, None, Target(), tiny(count // 10))
