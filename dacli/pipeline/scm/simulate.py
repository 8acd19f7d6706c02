"""Write a model's environments as tables that `preprocess` and `scm estimate` read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from dacli.core.arrays import Array
from dacli.core.memory import require_memory
from dacli.core.parallel import serial_blas
from dacli.core.version import __version__
from dacli.ingest.description import DESCRIPTION_NAMES
from dacli.pipeline.scm.draws import Draw
from dacli.pipeline.scm.model_file import model_record, read_model_file
from dacli.samples.folder import SampleFolder
from dacli.scm.model import TARGET, CausalModel
from dacli.store.artifact import digest

# As a number and as text.
_BYTES_PER_VALUE = 40


@dataclass(frozen=True)
class Simulated:
    model: CausalModel
    samples: int
    files: dict[str, str]
    """By the environment's name."""
    notes: list[str]
    unchanged: bool


def simulate(
    path: Path,
    folder: Path,
    table_bytes: Callable[[Sequence[str], Array], bytes],
    *,
    samples: int,
    signs: bool,
    seed: int,
    force: bool,
) -> Simulated:
    """Write `samples` rows per environment, each table as `table_bytes(header, rows)`."""
    draw = Draw.of(read_model_file(path), seed)
    model = draw.model
    files = {each.name: f"{each.name}.csv" for each in model.environments}
    settings = {"scm": digest(model_record(model), samples, signs, seed, __version__)}
    destination = SampleFolder.open(folder)
    if not force and destination.holds(settings):
        return Simulated(model, samples, files, [], unchanged=True)

    size = _BYTES_PER_VALUE * samples * len(model.variables) * len(files)
    require_memory(size, f"writing {samples:,} rows per environment", "lower --samples")
    with serial_blas():
        drawn = draw.samples(samples, signs)
    contents = {
        files[name]: table_bytes(model.variables, np.hstack(rows)) for name, rows in drawn.items()
    }
    roles = {"source": [source.name for source in model.sources], "target": TARGET}
    contents[DESCRIPTION_NAMES[0]] = yaml.safe_dump(roles, allow_unicode=True).encode()
    destination.replace(contents, settings)
    notes = [
        f"every label in {name} is {y[0, 0]:g}" for name, (_, y) in drawn.items() if np.ptp(y) == 0
    ]
    return Simulated(model, samples, files, notes, unchanged=False)
