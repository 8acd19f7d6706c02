"""Users' tables as a regression task."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.labels import UNLABELLED
from dacli.core.rows import Rows
from dacli.core.sparse import unpack_samples
from dacli.features.normalize import fill_missing
from dacli.ingest import ReadOptions
from dacli.pipeline.preprocess import preprocess
from dacli.pipeline.roles import current_roles
from dacli.scm.model import numbered
from dacli.store.index import DomainEntry, RoleFlags
from dacli.store.workdir import Workdir


@dataclass(frozen=True)
class NumericDomain:
    name: str
    ids: Array
    x: Array
    y: Array
    """(n, 1), NaN where there is no label."""

    @property
    def labelled(self) -> tuple[Array, Array]:
        known = ~np.isnan(self.y[:, 0])
        return self.x[known], self.y[known]


@dataclass(frozen=True)
class Regression:
    features: tuple[str, ...]
    sources: list[NumericDomain]
    target: NumericDomain
    notes: list[str]


def read_regression(paths: Sequence[str], options: ReadOptions, flags: RoleFlags) -> Regression:
    """Read the files and settle their roles exactly as `preprocess` does."""
    # A work directory that is never saved holds its artifacts in memory.
    with TemporaryDirectory() as nowhere:
        work = Workdir(Path(nowhere))
        done = preprocess(work, paths, replace(options, continuous_label=True), flags)
    if len(done.dataset["shape"]) > 1:
        raise InputError("scm estimate takes tables; for pictures use `dacli run --method dip`")
    if len(done.dataset["domains"]) == 1:
        raise InputError(
            f"{done.dataset['domains'][0]['name']} is the only domain; give a source and a "
            "target, or the column that splits the table with --domain"
        )
    roles = current_roles(work)
    notes = done.notes + [
        f"{source['name']}: only the {source['labelled']:,} of {source['count']:,} rows that have "
        "a label were used"
        for source in roles.sources
        if source["labelled"] < source["count"]
    ]
    domains = [_numeric(work, entry) for entry in (*roles.sources, roles.target)]
    if missing := sum(np.count_nonzero(np.isnan(domain.x)) for domain in domains):
        notes.append(f"missing values ({missing:,}) were filled with their column's source mean")
        fill = fill_missing([Rows.of(domain.x) for domain in domains])
        domains = [replace(each, x=fill.apply(Rows.of(each.x), 0).dense()) for each in domains]
    features = tuple(done.columns) or numbered("x", done.dataset["shape"][0])
    return Regression(features, domains[:-1], domains[-1], notes)


def _numeric(work: Workdir, entry: DomainEntry) -> NumericDomain:
    stored = work.read(entry["samples"]).arrays
    labels = work.read(entry["labels"]).arrays["labels"].tolist()
    y = [_quantity(entry["name"], row, label) for row, label in enumerate(labels, 1)]
    x = np.asarray(unpack_samples(stored))
    return NumericDomain(entry["name"], stored["ids"], x, np.array(y)[:, None])


def _quantity(domain: str, row: int, label: str) -> float:
    if label == UNLABELLED:
        return math.nan
    with suppress(ValueError):
        if math.isfinite(value := float(label)):
            return value
    raise InputError(
        f"{domain}, sample {row}: the label {label[:40]!r} is not a number; for classes use "
        "`dacli run --method cip`"
    )
