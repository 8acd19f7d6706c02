"""One domain's arrays as they were saved, and how messages describe them."""

from dataclasses import dataclass
from pathlib import Path

from dacli.core.arrays import Array
from dacli.core.errors import InputError


@dataclass(frozen=True)
class Stored:
    name: str
    path: Path
    key: str
    samples: Array
    labels: Array | None
    notes: tuple[str, ...]

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, {self.key} ({shape_text(self.samples)}): {problem}")


def is_vector(array: Array) -> bool:
    return sum(length != 1 for length in array.shape) <= 1


def type_text(array: Array) -> str:
    return "structures or objects" if array.dtype.kind in "VO" else f"{array.dtype.name} values"


def shape_text(array: Array) -> str:
    return " x ".join(map(str, array.shape)) or "one value"
