"""The results of `scm simulate`, `risk` and `estimate`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dacli.core.errors import listing
from dacli.pipeline.scm.estimate import Estimates
from dacli.pipeline.scm.fitting import ORACLES, Fits
from dacli.pipeline.scm.model_file import model_record
from dacli.pipeline.scm.risk import Risks, Study
from dacli.pipeline.scm.simulate import Simulated
from dacli.report.result import Block, Result, plain, records_table
from dacli.report.tables import Table
from dacli.scm.model import TARGET

Figures = Mapping[str, Mapping[str, float] | None]
"""By the key of a column, then by estimator; None for a column that is not known."""

_TITLES = {
    "source_risk": "Source risk",
    "target_risk": "Target risk",
    "monte_carlo": "Monte Carlo",
    "monte_carlo_error": "Standard error",
    "source_error": "Squared error, sources",
    "target_error": "Squared error, target",
    "lower_quartile": "Lower quartile",
    "median": "Median target risk",
    "upper_quartile": "Upper quartile",
}


def simulation_result(done: Simulated, folder: Path) -> Result:
    domains = [
        {
            "name": name,
            "role": "target" if name == TARGET else "source",
            "samples": done.samples,
            "file": str(folder / file),
        }
        for name, file in done.files.items()
    ]
    flat = records_table(("name", "role", "samples", "file"), domains)
    record = {"domains": domains, "model": model_record(done.model), "unchanged": done.unchanged}
    return Result(record, [[Table(("Domain", "Role", "Samples", "File"), flat.rows, "llrl")]], flat)


def risk_result(risks: Risks) -> Result:
    model = risks.model
    figures: Figures = {
        "source_risk": risks.source,
        "target_risk": risks.target,
        "monte_carlo": risks.measured,
        "monte_carlo_error": risks.measured_error,
    }
    heading = (
        f"{model.graph.capitalize()} model, {listing(each.name for each in model.sources)} -> "
        f"{TARGET}: {estimator_form(risks.samples)}"
    )
    record = {"graph": model.graph, "model": model_record(model), "samples": risks.samples}
    return _fits_result(heading, record, risks.fits, model.features, figures)


def estimate_result(done: Estimates) -> Result:
    task = done.task
    sources = [source.name for source in task.sources]
    record = {"source": sources, "target": task.target.name}
    figures = {"source_error": done.source, "target_error": done.target}
    heading = f"{listing(sources)} -> {task.target.name}"
    result = _fits_result(heading, record, done.fits, task.features, figures)
    if (drift := done.relative_drift) is None:
        return result
    by_feature = dict(zip(task.features, drift.tolist(), strict=True))
    rows = [
        (name, f"{by_feature[name]:.3f}") for name in sorted(by_feature, key=by_feature.__getitem__)
    ]
    section: list[Block] = [
        "Drift between the sources given the label, in standard deviations; 0 is invariant",
        Table(("Feature", "Drift"), rows, "lr"),
    ]
    return Result({**result.record, "drift": by_feature}, [*result.sections, section], result.flat)


def study_result(study: Study) -> Result:
    names = list(study.risks)
    quartiles = {
        key: {name: float(np.percentile(study.risks[name], percent)) for name in names}
        for key, percent in (("lower_quartile", 25), ("median", 50), ("upper_quartile", 75))
    }
    wins = {name: {rival: study.wins(name, rival) for rival in names} for name in names}
    summaries = _summaries(names, quartiles)
    duels = [
        [name, *("" if rival == name else f"{wins[name][rival]:.1f}" for rival in names)]
        for name in names
    ]
    sections: list[list[Block]] = [
        [f"{study.draws:,} draws: {estimator_form(study.samples)}", _table(names, quartiles)],
        [
            "Draws in which the row has a lower target risk than the column (%)",
            Table(("", *names), duels, "l" + "r" * len(names)),
        ],
    ]
    estimators = [
        summaries[name] | {"beats": wins[name], "target_risks": study.risks[name].tolist()}
        for name in names
    ]
    record = {"draws": study.draws, "samples": study.samples, "estimators": estimators}
    rows = [summaries[name] | _prefixed("beats", wins[name]) for name in names]
    return Result(record | {"notes": study.notes}, sections, _flat(rows))


def estimator_form(samples: int | None) -> str:
    return f"fitted on {samples:,} rows per environment" if samples else "population estimators"


def shown_name(estimator: str) -> str:
    return f"{estimator} (oracle)" if estimator in ORACLES else estimator


def _fits_result(
    heading: str, record: dict[str, Any], fits: Fits, features: Sequence[str], figures: Figures
) -> Result:
    names = list(fits.by_name)
    summaries = _summaries(names, figures)
    estimators, rows, columns = [], [], []
    for name, fit in fits.by_name.items():
        values = np.append(fit.coefficients, fit.intercept)
        coefficients = dict(zip(features, values.tolist(), strict=False))
        summary = summaries[name] | {"intercept": float(values[-1])}
        estimators.append(summary | {"coefficients": coefficients})
        rows.append(summary | _prefixed("beta", coefficients))
        columns.append([f"{value:.4g}" for value in values])
    settings = {"base": fits.base, **fits.settings}
    by_feature = list(zip((*features, "(intercept)"), *columns, strict=True))
    sections: list[list[Block]] = [
        [f"{heading} ({plain(settings)})", _table(names, figures)],
        [Table(("Coefficient", *names), by_feature, "l" + "r" * len(names))],
    ]
    record |= settings | {"estimators": estimators, "notes": fits.notes}
    return Result(record, sections, _flat(rows))


def _summaries(names: Sequence[str], figures: Figures) -> dict[str, dict[str, Any]]:
    return {
        name: {"name": name, "oracle": name in ORACLES}
        | {key: None if column is None else column[name] for key, column in figures.items()}
        for name in names
    }


def _table(names: Sequence[str], figures: Figures) -> Table:
    known = {_TITLES[key]: column for key, column in figures.items() if column is not None}
    rows = [[shown_name(name), *(plain(each[name]) for each in known.values())] for name in names]
    return Table(("Estimator", *known), rows, "l" + "r" * len(known))


def _prefixed(prefix: str, values: Mapping[str, float]) -> dict[str, float]:
    return {f"{prefix}_{key}": value for key, value in values.items()}


def _flat(rows: Sequence[Mapping[str, Any]]) -> Table:
    return records_table(list(rows[0]), rows)
