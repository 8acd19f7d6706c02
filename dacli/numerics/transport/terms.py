"""What a problem may have besides squared distances, in multiples of the cost's scale."""

from dataclasses import dataclass

from dacli.core.arrays import Array


@dataclass(frozen=True)
class Tolls:
    """Source row i pays amounts[classes[i], j] on top of its squared distance to target row j."""

    classes: Array
    amounts: Array
    """(classes, target rows)."""


@dataclass(frozen=True)
class Relaxation:
    """The penalty weight * KL(row sums | source weights), in place of fixed row sums."""

    weight: float
    row_costs: Array
    """What each source row pays for any move, which fixed row sums would make irrelevant."""

    def of_rows(self, rows: Array) -> "Relaxation":
        return Relaxation(self.weight, self.row_costs[rows])
