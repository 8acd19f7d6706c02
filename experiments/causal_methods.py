"""Measure CIP, DIP and CIRM beside the source model, all with their defaults.

    python experiments/causal_methods.py DATA

Each domain is the target in turn, with all others as its sources.
"""

import sys
from pathlib import Path

from public_data import GOOD, ILL, accuracies, read, show

GROUPS = {
    "Office-Caltech SURF": ("table", "office_caltech_surf", {}),
    "Office GoogleNet": ("table", "office_caltech_googlenet", {}),
    "reviews": ("table", "amazon_reviews", {}),
    "heart": ("table", "heart_disease", ILL),
    "wine": ("table", "wine_quality", GOOD),
    "gas": ("table", "gas_drift", {}),
    "PACS, LBP": ("lbp", "pacs", {}),
}
METHODS = {
    "least squares": ("cip", {"penalty": 0}),
    "cip": ("cip", {}),
    "dip": ("dip", {}),
    "cirm": ("cirm", {}),
    "dip, weighted": ("dip", {"sources": "weighted"}),
    "cirm, weighted": ("cirm", {"sources": "weighted"}),
}


def each_left_out(domains):
    return [([each for each in domains if each is not target], target) for target in domains]


def main(data):
    groups = {
        name: (kind, each_left_out(read(data / folder, **options)))
        for name, (kind, folder, options) in GROUPS.items()
    }
    show(("source only", *METHODS), groups, lambda *task: accuracies(*task, METHODS.values()))


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
