"""What `preprocess`, `lbp`, `embed`, `fit` and `adapt` report."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from dacli.core.errors import listing
from dacli.evaluation.scores import shown_order
from dacli.pipeline.features import describe_features
from dacli.pipeline.roles import Roles
from dacli.report.result import Block, Result, plain, records_table
from dacli.report.tables import Table

if TYPE_CHECKING:
    from dacli.pipeline.adapt import StoredRun
    from dacli.pipeline.embed import Embedded
    from dacli.pipeline.lbp import Patterned
    from dacli.pipeline.preprocess import Preprocessed


def preprocess_result(done: "Preprocessed") -> Result:
    shape = done.dataset["shape"]
    domains: list[dict[str, Any]] = [
        {
            "name": domain["name"],
            "role": done.roles.role_of(domain) if done.roles else None,
            "samples": domain["count"],
            "unlabelled": domain["count"] - domain["labelled"],
            "labels": done.label_counts[domain["name"]],
        }
        for domain in done.dataset["domains"]
    ]
    table = Table(
        ("Domain", "Role", "Samples", "Unlabelled", "Labels"),
        [
            (
                d["name"],
                d["role"] or "",
                str(d["samples"]),
                str(d["unlabelled"]),
                _counts(d["labels"]),
            )
            for d in domains
        ],
        "llrrl",
    )
    if len(shape) == 2:
        form = f"Grey pictures of {shape[1]} x {shape[0]} pixels"
    else:
        form = f"Features: {shape[0]:,}" + (
            f" ({listing(done.columns, 20)})" if done.columns else ""
        )
    record = {
        "domains": domains,
        "shape": shape,
        "columns": done.columns,
        "notes": done.notes,
        "unchanged": done.unchanged,
    }
    rows = [
        {"domain": domain["name"], "role": domain["role"], "label": label, "samples": count}
        for domain in domains
        for label, count in (*domain["labels"].items(), (None, domain["unlabelled"]))
        if count
    ]
    flat = records_table(("domain", "role", "label", "samples"), rows)
    return Result(record, [[table, form]], flat)


def lbp_result(done: "Patterned") -> Result:
    variant = done.patterns.variant
    threshold = done.patterns.threshold if variant == "binary" else None
    record = {
        "variant": variant,
        "threshold": threshold,
        "pictures": done.pictures,
        "shape": list(done.shape),
        "candidates": [
            {"threshold": value, "source_balanced_accuracy": accuracy}
            for value, accuracy in done.threshold_scores.items()
        ],
        "unchanged": done.unchanged,
    }
    summary = (
        f"LBP, {variant}{f' with threshold {threshold:g}' if threshold else ''}: "
        f"{done.pictures:,} pictures, {' x '.join(map(str, done.shape))} values each"
    )
    sections: list[list[Block]] = [[summary]]
    if done.threshold_scores:
        rows = [
            (f"{value:g}", f"{accuracy:.1f}", "chosen" if value == done.patterns.threshold else "")
            for value, accuracy in done.threshold_scores.items()
        ]
        header = ("Threshold", "Balanced source accuracy, leave-one-out (%)", "")
        sections.insert(0, [Table(header, rows, "rrl")])
    return Result(record, sections, records_table(("variant", "threshold", "pictures"), [record]))


def embed_result(done: "Embedded") -> Result:
    record = {
        "model": describe_features(done.settings),
        "pictures": done.pictures,
        "shape": [done.width],
        "computed": done.computed,
        "device": done.device,
        "unchanged": done.unchanged,
    }
    summary = f"{record['model']}: {done.pictures:,} pictures, {done.width:,} values each"
    flat = records_table(("model", "pictures", "computed", "device"), [record])
    return Result(record, [[summary]], flat)


def run_identity(entry: Mapping[str, Any], meta: Mapping[str, Any]) -> dict[str, Any]:
    """Return the part of a run's JSON record that needs no target labels."""
    return {
        "name": entry["name"],
        "method": entry["method"],
        "source": [source["name"] for source in entry["sources"]],
        "target": entry["target"]["name"],
        **meta["settings"],
        **{key: meta[key] for key in ("seconds", "details", "predicted", "notes")},
    }


def run_result(run: "StoredRun") -> Result:
    record: dict[str, Any] = run_identity(run.entry, run.meta) | {"unchanged": run.unchanged}
    facts = {
        "Run": record["name"],
        "Task": str(Roles.of(run.entry)),
        "Features": describe_features(record["features"]),
        "Normalisation": record["normalize"],
        "Classifier": _configured(record["classifier"], record["classifier_parameters"]),
        "Method": _configured(record["method"], record["parameters"]),
        **{_title(key): _detail(key, value) for key, value in record["details"].items()},
        "Predicted in the target": _counts(record["predicted"]),
    }
    first, *rest = (fact for fact in facts.items() if not fact[0].endswith(" priors"))
    sections: list[list[Block]] = [[Table(first, rest, "ll")], *_share_sections(record)]
    return Result(record, sections, Table(list(facts), [list(facts.values())], "l" * len(facts)))


def _share_sections(record: Mapping[str, Any]) -> list[list[Block]]:
    """Return a run's source and target shares side by side, if it has them."""
    details = record["details"]
    if "target_priors" not in details:
        return []
    classes = list(details["target_priors"])
    rows = [
        (label, *(f"{100 * details[key][label]:.1f}" for key in ("source_priors", "target_priors")))
        for label in map(classes.__getitem__, shown_order(classes))
    ]
    origin = "Estimated" if "p_value" in details else "Given"
    return [[Table(("Label", "Source share (%)", f"{origin} target share (%)"), rows, "lrr")]]


def unscored_result(runs: list["StoredRun"]) -> Result:
    """Return what can be said of runs whose target has no labels."""
    results = list(map(run_result, runs))
    records = [result.record for result in results]
    rows = [
        {"name": record["name"], "label": label, "predicted": count}
        for record in records
        for label, count in record["predicted"].items()
    ]
    return Result(
        {"runs": records},
        [section for result in results for section in result.sections],
        records_table(("name", "label", "predicted"), rows),
    )


def _title(key: str) -> str:
    return key.replace("_", " ").capitalize().replace("auc", "AUC")


def _detail(key: str, value: Any) -> str:
    if key == "p_value":
        return "below 0.0001" if value < 1e-4 else f"{value:.2g}"
    if key == "estimated_accuracy":
        return f"{value:.1f}% (an estimate, made without target labels)"
    if key == "estimated_interval":
        return f"{value[0]:.1f} to {value[1]:.1f}% (90% interval)"
    if key in ("source_accuracy", "raw_confidence"):
        return f"{value:.1f}%"
    return _counts(value) if isinstance(value, Mapping) else plain(value)


def _configured(name: str, parameters: Mapping[str, Any]) -> str:
    return f"{name} ({plain(parameters)})" if parameters else name


def _counts(by_label: Mapping[str, Any]) -> str:
    return listing((f"{label}: {plain(value)}" for label, value in by_label.items()), 20)
