"""What a worker does: one cell, as a pure function of its inputs. It gets no target label."""

import base64
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dacli.batch.seeds import without_seed
from dacli.core.arrays import Array
from dacli.core.errors import DacliError
from dacli.core.parallel import use_jobs
from dacli.methods import Method
from dacli.methods.none import NoAdaptation
from dacli.pipeline.features import featurizer
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import Predictor, Solution, solve

Inputs = Mapping[str, Any]
"""Arrays by names that stand for their content, so that a worker needs each only once."""


@dataclass(frozen=True)
class Job:
    sources: Mapping[str, tuple[str, str]]
    """The names of each source's samples and labels among the inputs."""
    target: str
    source_fit: str | None
    features: Mapping[str, Any]
    settings: ModelSettings
    method: Method
    needs_seed: bool = False
    """Whether that is known already, from the source model or from another seed."""
    threads: int = 1
    time_limit: float | None = None

    def solve(self, inputs: Inputs) -> Solution:
        return solve(
            {name: (inputs[x], inputs[y]) for name, (x, y) in self.sources.items()},
            inputs[self.target],
            self.settings,
            self.method,
            featurizer(self.features),
            Predictor.unpack(inputs[self.source_fit]) if self.source_fit else None,
        )


@dataclass(frozen=True)
class Finished:
    used_seed: bool
    record: dict[str, Any]
    arrays: dict[str, Array]


@dataclass(frozen=True)
class Failed:
    reason: str


Outcome = Finished | Failed


def run_job(job: Job, inputs: Inputs) -> Outcome:
    def finish(seed: int, used_seed: bool = False) -> Finished:
        started = time.perf_counter()
        solution = replace(job, settings=replace(job.settings, seed=seed)).solve(inputs)
        record = _record(job, solution, time.perf_counter() - started)
        arrays = solution.predictor.pack() if isinstance(job.method, NoAdaptation) else {}
        arrays["classes"] = np.array(solution.classes)
        arrays["probabilities"] = solution.adapted.probabilities
        return Finished(used_seed, record, arrays)

    try:
        with use_jobs(job.threads):
            for_all_seeds = None if job.needs_seed else without_seed(finish)
            return for_all_seeds or finish(job.settings.seed, used_seed=True)
    except DacliError as error:
        return Failed(str(error))
    except MemoryError:
        return Failed("out of memory; use fewer --jobs, samples or features")
    except Exception as error:
        return Failed(f"unexpected {type(error).__name__}: {error}".partition("\n")[0])


def recorded_codes(record: Mapping[str, Any]) -> Array:
    """Return each target sample's predicted position in the record's classes."""
    return np.frombuffer(base64.b64decode(record["codes"]), _code_type(len(record["classes"])))


def _record(job: Job, solution: Solution, seconds: float) -> dict[str, Any]:
    adapted = solution.adapted
    codes = adapted.probabilities.argmax(axis=1).astype(_code_type(len(solution.classes)))
    record = {
        "classes": solution.classes,
        "codes": base64.b64encode(codes.tobytes()).decode(),
        "features": job.features,
        "chosen": dict(adapted.chosen),
        "details": dict(adapted.details),
        "notes": solution.notes,
        "seconds": seconds,
    }
    # As it will be read back, so that a first call and a repeat print the same.
    return json.loads(json.dumps(record, allow_nan=False))


def _code_type(classes: int) -> str:
    return "u1" if classes <= 256 else "<u4"
