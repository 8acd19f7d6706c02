"""The sheet that `audit` writes. It shows no prediction, which would sway whoever fills it in."""

from dacli.pipeline.audit import Audit
from dacli.pipeline.audit_sheet import COLUMNS
from dacli.pipeline.later_labels import lasting_ids
from dacli.report.result import Result
from dacli.report.tables import Table


def audit_result(audit: Audit) -> Result:
    header = [*COLUMNS, *(heading for heading, _ in audit.kept.added)]

    def table(ids: list[str]) -> Table:
        pairs = zip(ids, audit.rows.tolist(), strict=True)
        return Table(
            header, [[id_, *audit.kept.cells(row)] for id_, row in pairs], "l" * len(header)
        )

    shown = table(audit.ids[audit.rows].tolist())
    record = {
        "run": audit.run["name"],
        "target": audit.run["target"]["name"],
        "rows": [
            {k: cell or None for k, cell in zip(header, row, strict=True)} for row in shown.rows
        ],
    }
    return Result(record, [[shown]], table(lasting_ids(audit.ids, audit.rows)))
