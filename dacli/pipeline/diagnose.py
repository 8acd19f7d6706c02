"""The stage that names the shift. It stores nothing, and reads no target label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.parallel import serial_blas
from dacli.features.normalize import Domains, fill_missing
from dacli.features.pictures import plain_rows
from dacli.pipeline.arrange import ArrangedTarget, Featurize, arrange_sources
from dacli.pipeline.features import featurizer, stored_samples, stored_sources, usable_features
from dacli.pipeline.roles import current_roles
from dacli.selection import diagnosis
from dacli.selection.diagnosis import Diagnosis
from dacli.selection.gaps import Gap, uneven_gaps
from dacli.store.workdir import Workdir


@dataclass(frozen=True)
class Diagnosed:
    diagnosis: Diagnosis
    sources: list[str]
    feature_names: list[str]
    """Of `diagnosis.features`."""
    stranger_ids: list[str]
    """Of `diagnosis.strangers`."""
    gaps: Mapping[str, Gap]
    """The columns that the diagnosis leaves out, by name."""
    target: str = "target"
    features: Mapping[str, Any] | None = None


def diagnose(workdir: Workdir, wanted_features: str | None = None, seed: int = 0) -> Diagnosed:
    """Diagnose the current task, on the features that `adapt` would use."""
    features, roles = usable_features(workdir, wanted_features), current_roles(workdir)
    names = workdir.read(roles.target["samples"], ["ids", "columns"]).arrays
    found = diagnose_arrays(
        stored_sources(workdir, roles),
        stored_samples(workdir, roles.target["samples"]),
        names["ids"],
        names["columns"].tolist(),
        featurizer(features),
        seed,
    )
    return replace(found, target=roles.target["name"], features=features)


def diagnose_arrays(
    sources: Mapping[str, tuple[Array, Array]],
    target: Array,
    ids: Array,
    columns: Sequence[str] = (),
    featurize: Featurize = plain_rows,
    seed: int = 0,
) -> Diagnosed:
    """Diagnose the target's samples against all sources' (samples, text labels) together."""
    with serial_blas():
        source = Labeled.pooled([each.labeled(featurize) for each in arrange_sources(sources)])
        order = ArrangedTarget(target).order
        domains: Domains = [source.rows, featurize(target).take(order)]
        gaps, kept = [], np.arange(source.rows.width)
        if any(np.isnan(x.min()) for x in (target, *(x for x, _ in sources.values()))):
            gaps = uneven_gaps(*domains)
            domains = fill_missing(domains).apply_all(domains)
        if gaps:
            kept = np.delete(kept, [gap.column for gap in gaps])
            domains = [rows.map(lambda x: x[:, kept], kept.shape) for rows in domains]
        found = diagnosis.diagnose(replace(source, rows=domains[0]), domains[1], seed)
    moved = [replace(each, column=int(kept[each.column])) for each in found.features]

    def name(column: int) -> str:
        return columns[column] if columns else _place(column, source.rows.shape)

    return Diagnosed(
        replace(found, features=moved),
        list(sources),
        [name(each.column) for each in moved],
        ids[order[found.strangers.rows]].tolist(),
        {name(gap.column): gap for gap in gaps},
    )


def _place(column: int, shape: tuple[int, ...]) -> str:
    """Name a feature by where it is, counting from 1."""
    place = [int(each) + 1 for each in np.unravel_index(column, shape)]
    if len(shape) == 1:
        return f"feature {place[0]}"
    neighbour = f", neighbour {place[0]}" if len(shape) > 2 and shape[0] > 1 else ""
    return f"row {place[-2]}, column {place[-1]}{neighbour}"
