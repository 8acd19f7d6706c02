"""What `status` and `clean` report."""

from pathlib import Path

from dacli.core.errors import listing
from dacli.pipeline.clean import Cleaned
from dacli.pipeline.status import Status
from dacli.report.result import Block, Result, records_table
from dacli.report.tables import Table

_MOST_LISTED = 50


def status_result(workdir: Path, status: Status) -> Result:
    items = [item._asdict() | {"current": item.problem is None} for item in status.items]
    record = {
        "workdir": str(workdir),
        "source": status.roles.source_names if status.roles else [],
        "target": status.roles.target["name"] if status.roles else None,
        "items": items,
    }
    rows = [
        (i.kind, i.name, i.about, f"out of date: {i.problem}" if i.problem else "current")
        for i in status.items
    ]
    section: list[Block] = [f"{workdir} holds nothing yet; start with `dacli preprocess PATH`"]
    if rows:
        section = [
            f"Work directory {workdir}",
            Table(("Kind", "Name", "About", "State"), rows, "llll"),
        ]
    flat = records_table(("kind", "name", "about", "file", "current", "problem"), items)
    return Result(record, [section], flat)


def clean_result(cleaned: Cleaned) -> Result:
    files = [{"file": str(path), "bytes": size} for path, size in cleaned.sizes.items()]
    freed = sum(cleaned.sizes.values())
    flat = records_table(("file", "bytes"), files)
    rows = list(flat.rows[:_MOST_LISTED])
    if rest := list(cleaned.sizes.values())[_MOST_LISTED:]:
        rows.append((f"and {len(rest):,} more (--format csv lists all)", str(sum(rest))))
    section: list[Block] = [Table(("Deleted", "Bytes"), rows, "lr")] if files else []
    if cleaned.runs:
        section.append(f"Deleted the runs {listing(cleaned.runs, most=_MOST_LISTED)}")
    section.append(f"Freed {freed / 1e6:,.1f} MB" if section else "Nothing to delete")
    return Result({"runs": cleaned.runs, "files": files, "bytes": freed}, [section], flat)
