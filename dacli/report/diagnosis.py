"""What `diagnose` found. Each section begins with its heading."""

from dataclasses import asdict
from typing import Any

from dacli.core.errors import listing
from dacli.evaluation.scores import shown_order
from dacli.methods.shift.chance import DRAWS, LEVEL
from dacli.pipeline.diagnose import Diagnosed
from dacli.pipeline.features import describe_features
from dacli.report.result import Block, Result, records_table
from dacli.report.tables import Table
from dacli.selection.diagnosis import MOVED_KINDS, Diagnosis

_KINDS = {
    "none": "none found; source and target look like samples of one population",
    "label": "label shift; the class shares changed, and each class looks as it did",
    "covariate": "covariate shift; other cases occur, while one domain lies within the other",
    "transformation": "a transformation; the target has moved away from the source",
    "mixed": "mixed; a transformation, and other class shares as well",
}
_AMBIGUOUS = (
    "Covariate shift and a transformation cannot be told apart here without target labels: ask "
    "whether other cases were sampled, or the same cases were measured in another way"
)
_FEW_SAMPLES = 100
_MANY_STRANGERS = 0.03
_SHOWN_STRANGERS = 10
_CSV_COLUMNS = (
    *("source", "target", "shift", "ambiguous", "method", "p_value", "distance"),
    *("shares_p_value", "shares_explain", "domain_auc", "overlap", "target_outside"),
    *("source_outside", "effective_share", "suits_weighting", "unfamiliar_count"),
)


def diagnosis_result(diagnosed: Diagnosed) -> Result:
    found, record = diagnosed.diagnosis, _record(diagnosed)
    sections = [
        _verdict(diagnosed, record["command"]),
        _test(found),
        _shares(found),
        _overlap(found),
        _features(record["moved_features"]),
        _strangers(found, record["unfamiliar"]),
    ]
    flat = record | {"source": " + ".join(diagnosed.sources)}
    return Result(record, sections, records_table(_CSV_COLUMNS, [flat]))


def _record(diagnosed: Diagnosed) -> dict[str, Any]:
    found = diagnosed.diagnosis
    shift, overlap, strangers = found.shift, found.overlap, found.strangers
    shares = {"source_priors": found.source_shares, "target_priors": found.target_shares}
    unfamiliar = zip(diagnosed.stranger_ids, strangers.distances, strangers.classes, strict=True)
    return {
        "shift": found.kind,
        "ambiguous": found.ambiguous,
        "method": found.method,
        "command": "dacli fit" if found.kind == "none" else f"dacli adapt --method {found.method}",
        "source": diagnosed.sources,
        "target": diagnosed.target,
        "features": diagnosed.features,
        "p_value": shift.p_value,
        "distance": shift.distance,
        "shares_p_value": shift.shares_p_value,
        "shares_explain": shift.explained,
        **{
            key: None if each is None else dict(zip(found.classes, each.tolist(), strict=True))
            for key, each in shares.items()
        },
        "domain_auc": overlap.auc,
        "overlap": overlap.shared,
        "target_outside": overlap.target_outside,
        "source_outside": overlap.source_outside,
        "effective_share": overlap.effective_share,
        "suits_weighting": overlap.suits_weighting,
        "moved_features": [
            {"name": name} | asdict(each) | {"column": each.column + 1}
            for name, each in zip(diagnosed.feature_names, found.features, strict=True)
        ],
        "left_out_features": [
            {"name": name} | asdict(gap) | {"column": gap.column + 1}
            for name, gap in diagnosed.gaps.items()
        ],
        "unfamiliar_count": len(strangers.rows),
        "unfamiliar": [
            {"id": id_, "distance": float(distance), "nearest_label": found.classes[code]}
            for id_, distance, code in unfamiliar
        ],
    }


def _verdict(diagnosed: Diagnosed, command: str) -> list[Block]:
    found = diagnosed.diagnosis
    features = f", {describe_features(diagnosed.features)}" if diagnosed.features else ""
    lines: list[Block] = [
        f"Diagnosis of {listing(diagnosed.sources)} -> {diagnosed.target}{features}",
        f"Shift: {_KINDS[found.kind]}",
        *[_AMBIGUOUS] * found.ambiguous,
        f"What suits it: {command}",
    ]
    if found.kind == "transformation" and found.target_shares is None:
        lines.append("That does harm if the class shares changed too; --method auto is safer")
    if diagnosed.gaps:
        shares = (
            f"{name} ({gap.source_missing:.0%} missing in the source, {gap.target_missing:.0%} in "
            "the target)"
            for name, gap in diagnosed.gaps.items()
        )
        lines.append(
            f"Left out of this diagnosis: {listing(shares)}. Methods fill such gaps with a mean, "
            "which can mislead them; `preprocess --drop COLUMN` leaves one out"
        )
    strange = len(found.strangers.rows) / found.target_count
    if strange >= _MANY_STRANGERS and found.kind not in MOVED_KINDS:
        lines.append(
            f"{strange:.0%} of the target looks like no source class; if that is a new class, no "
            "method can label it"
        )
    if (fewest := min(found.source_count, found.target_count)) < _FEW_SAMPLES:
        lines.append(f"With only {fewest} samples in a domain, a shift is often missed or misnamed")
    return lines


def _test(found: Diagnosis) -> list[Block]:
    answer = "No more than chance allows" if found.kind == "none" else "Yes"
    return [
        "Do the domains differ?",
        f"{answer}: {_p(found.shift.p_value)} in a two-sample test, at a distance of "
        f"{found.shift.distance:.2f} standard deviations",
    ]


def _shares(found: Diagnosis) -> list[Block]:
    shift, heading = found.shift, "Do other class shares explain it?"
    answer = "There is nothing to explain"
    if found.kind != "none":
        rest = "more than" if shift.shares_p_value <= LEVEL else "within"
        answer = (
            f"{'Yes' if found.kind == 'label' else 'No'}: they account for {shift.explained:.0%} "
            f"of the difference, and what is left is {rest} chance ({_p(shift.shares_p_value)})"
        )
    if found.target_shares is None:
        unknown = "The shares may have changed too, but this shift leaves no way to estimate them"
        return [heading, answer, unknown]
    both = found.source_shares, found.target_shares
    rows = [
        (found.classes[code], *(f"{100 * each[code]:.1f}" for each in both))
        for code in shown_order(found.classes)
    ]
    header = ("Label", "Source share (%)", "Estimated target share (%)")
    return [heading, answer, Table(header, rows, "lrr")]


def _overlap(found: Diagnosis) -> list[Block]:
    overlap = found.overlap
    rows = [
        ("AUC of telling them apart", f"{overlap.auc:.2f}"),
        ("Mass in common", f"{overlap.shared:.0%}"),
        ("Target outside the source", f"{overlap.target_outside:.0%}"),
        ("Source outside the target", f"{overlap.source_outside:.0%}"),
        ("Source that counts once weighted", f"{overlap.effective_share:.0%}"),
    ]
    answer = "Yes" if overlap.suits_weighting else "No: too few source samples are like the target"
    table = Table(("Measure", "Value"), rows, "lr")
    return ["Do the domains overlap enough for weighting?", answer, table]


def _features(moved: list[dict[str, Any]]) -> list[Block]:
    figures = ("source_mean", "target_mean", "source_deviation", "target_deviation")
    header = ("Feature", "Move", *(key.replace("_", " ").capitalize() for key in figures))
    rows = [
        (each["name"], f"{each['move']:.2f}", *(f"{each[key]:.4g}" for key in figures))
        for each in moved
    ]
    answer = Table(header, rows, "lrrrrr") if rows else "No single one moved beyond chance"
    return ["Which features moved most?", answer]


def _strangers(found: Diagnosis, unfamiliar: list[dict[str, Any]]) -> list[Block]:
    undone = ", once each feature is moved back" * (found.kind in MOVED_KINDS)
    more = "; the furthest are below, and --format json has all"
    blocks: list[Block] = [
        "Which target samples look like no source class?",
        f"{len(unfamiliar):,} of {found.target_count:,}{undone}"
        + more * (len(unfamiliar) > _SHOWN_STRANGERS),
    ]
    rows = [
        (each["id"], each["nearest_label"], f"{each['distance']:.1f}")
        for each in unfamiliar[:_SHOWN_STRANGERS]
    ]
    header = ("Id", "Nearest label", "Times the usual distance")
    return [*blocks, Table(header, rows, "llr")] if rows else blocks


def _p(value: float) -> str:
    return f"p {'<=' if value <= 1 / (1 + DRAWS) else '='} {value:.2g}"
