"""Measure the default normalisation and the default `reg` against their alternatives.

python experiments/defaults.py DATA
"""

import sys
from pathlib import Path

from public_data import accuracies, show, task_groups

NORMALISATIONS = ("none", "zscore", "safe-zscore")
REGS = ("0", "0.005", "0.01", "0.02", "0.05", "0.1", "auto")


def main(data):
    groups = task_groups(data)
    show(
        NORMALISATIONS,
        {name: group for name, group in groups.items() if group[0] == "table"},
        lambda *task: [accuracies(*task, [], steps)[0] for steps in NORMALISATIONS],
    )
    methods = [("ot", {"reg": reg}) for reg in REGS]
    show(("source only", *REGS), groups, lambda *task: accuracies(*task, methods))


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
