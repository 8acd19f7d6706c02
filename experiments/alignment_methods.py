"""Measure the alignment methods with every default, beside the source model.

python experiments/alignment_methods.py DATA
"""

import sys
from pathlib import Path

from public_data import accuracies, show, task_groups

NAMES = ("coral", "ot-linear", "sa", "gfk", "tca", "jda", "meda")


def main(data):
    methods = [(name, {}) for name in NAMES]
    show(("source only", *NAMES), task_groups(data), lambda *task: accuracies(*task, methods))


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
