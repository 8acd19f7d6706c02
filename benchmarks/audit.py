"""Audit simulated targets 2,000 times each, and print how often the intervals hold the truth.

python -m benchmarks.audit
"""

import numpy as np

from dacli.report.tables import Table
from tests.audits import coverage, simulated

SIZE, REPEATS = 2000, 2000
# The class shares, how sure the model is, the budget, and the chance that a row is left blank.
CASES = {
    "2 even": ([0.5, 0.5], 1, 10),
    "2 even, nearly no error": ([0.5, 0.5], 3.3, 18),
    "2 even, nearly no error, more rows": ([0.5, 0.5], 3.3, 100),
    "90, 8 and 2%": ([0.9, 0.08, 0.02], 1.5, 40),
    "10 even": ([0.1] * 10, 2.5, 100),
    "2 even, 70% of the doubtful rows left blank": (
        *([0.5, 0.5], 1, 100),
        lambda confidence: 0.7 * (confidence < 0.75),
    ),
}


def main():
    rows = []
    for name, case in CASES.items():
        accuracy, balanced, scores = simulated(*case, repeats=REPEATS, size=SIZE)
        errors = np.array([score.accuracy for score in scores]) - accuracy
        intervals = [score.interval for score in scores]
        figures = (
            accuracy,
            errors.mean(),
            errors.std(),
            np.ptp(intervals, axis=1).mean() / 2,
            100 * coverage(accuracy, intervals),
            100 * coverage(balanced, (score.balanced_interval for score in scores)),
        )
        rows.append([name, str(case[2]), *(f"{figure:.1f}" for figure in figures)])
    header = ["classes", "budget", "accuracy", "bias", "standard error", "half-width"]
    print(Table([*header, "coverage", "of balanced"], rows, "lrrrrrrr").markdown())


if __name__ == "__main__":
    main()
