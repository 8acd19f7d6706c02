"""The sheet that `audit` writes. It shows no prediction, which would sway whoever fills it in."""

from dacli.pipeline.audit import Audit
from dacli.pipeline.later_labels import lasting_ids
from dacli.report.result import Result
from dacli.report.tables import Table

_HEADER = ("id", "label")


def audit_result(audit: Audit) -> Result:
    ids, labels = audit.ids[audit.rows].tolist(), audit.labels.tolist()
    rows = list(zip(ids, labels, strict=True))
    record = {
        "run": audit.run["name"],
        "target": audit.run["target"]["name"],
        "rows": [{"id": id_, "label": label or None} for id_, label in rows],
    }
    sheet = list(zip(lasting_ids(audit.ids, audit.rows), labels, strict=True))
    return Result(record, [[Table(_HEADER, rows, "ll")]], Table(_HEADER, sheet, "ll"))
