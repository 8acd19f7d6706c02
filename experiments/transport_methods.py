"""Measure the transport methods with their defaults, beside the source model and `ot`.

python experiments/transport_methods.py DATA
"""

import sys
from pathlib import Path

from public_data import accuracies, show, task_groups

METHODS = ("ot", "ot-map", "ot-class", "ot-unbalanced", "jdot")


def main(data):
    methods = [(name, {}) for name in METHODS]
    show(("source only", *METHODS), task_groups(data), lambda *task: accuracies(*task, methods))


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
