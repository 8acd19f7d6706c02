"""From a cell to the job that computes it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dacli.batch.data import GridData
from dacli.batch.job import Job
from dacli.batch.plan import Cell
from dacli.features.embedding.models import EMBEDDED
from dacli.store.index import DomainEntry


def job_of(data: GridData, cell: Cell) -> tuple[Job, dict[str, Callable[[], Any]]]:
    """Return the job, and the functions that read its inputs. The features are made if need be."""
    task = cell.problem.task
    features = data.features(cell.problem.features, task)
    loaders: dict[str, Callable[[], Any]] = {}

    def samples(domain: DomainEntry) -> str:
        embedding = features.file if features.settings["kind"] in EMBEDDED else ""
        name = f"{domain['samples']} {embedding}"
        loaders[name] = partial(features.samples, domain)
        return name

    sources = {source["name"]: (samples(source), source["labels"]) for source in task.sources}
    job = Job(sources, samples(task.target), None, features.settings, cell.settings, cell.method)
    return job, loaders | {file: partial(data.labels, file) for file in task.label_files}
