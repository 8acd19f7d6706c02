"""Rows on disk, one file per group, and the table that is made of them."""

import json
import os
import platform
import re
import statistics
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info

from benchmarks.comparing import Row, Setting, Target
from dacli.report.tables import Table

START, END = "<!-- speed table -->", "<!-- end of speed table -->"
LIBRARIES = "NumPy", "scikit-learn", "POT", "skada"
HEADER = "case", "peer", "dacli (s)", "peer (s)", "ratio", "target", "MB", "growth", "answer"


def conditions(setting: Setting) -> str:
    """Describe the machine and the options, as far as the figures depend on them."""
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = f"{len(os.sched_getaffinity(0))} cores of {(models or [platform.machine()])[0]}"
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    kernels = dict.fromkeys(
        pool["architecture"] for pool in threadpool_info() if "architecture" in pool
    )
    libraries += "".join(f", BLAS kernels for {name}" for name in kernels)
    clock = "Processor time" if setting.cpu else "Time"
    sizes = f", at 1/{setting.shrink} of the sizes" if setting.shrink > 1 else ""
    return (
        f"{clock} on {machine}, with Python {platform.python_version()}, {libraries}; "
        f"seed {setting.seed}{sizes}."
    )


def load(file: Path) -> dict[str, tuple[Row, str]]:
    """Return a group's saved rows, each with its conditions, by title."""
    saved = json.loads(file.read_text()) if file.exists() else []
    return {
        row["title"]: (Row(**row | {"target": Target(**row["target"])}), how) for row, how in saved
    }


def save(file: Path, rows: dict[str, tuple[Row, str]]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps([(asdict(row), how) for row, how in rows.values()], indent=1))


def report(saved: list[tuple[Row, str]]) -> str:
    """Return the conditions, the table with the worst ratio first, and what it adds up to."""
    rows = sorted((row for row, _ in saved), key=lambda row: (row.ratio or 1e99, -row.seconds))
    short = sum(row.falls_short for row in rows)
    summary = f"{short} of {len(rows)} rows fall short of their target."
    if solves := [row for row in rows if row.target.memory_share]:
        mean = statistics.geometric_mean(row.ratio for row in solves)
        bound = "over " if any(row.unfinished for row in solves) else ""
        summary += f" From 4,000 points, `couple` has a geometric mean ratio of {bound}{mean:.1f}"
        summary += ", where the target is 10."
    table = Table(HEADER, list(map(cells, rows)), "llrrrlrrl").markdown()
    return "\n\n".join([*dict.fromkeys(how for _, how in saved), table, summary])


def cells(row: Row) -> list[str]:
    bound = "> " if row.unfinished else ""
    answer = row.answer + (f", {row.passes:.1f} passes" if row.passes else "")
    megabytes = (f"{each:,.0f}" for each in (row.megabytes, row.peer_megabytes) if each)
    return [
        row.title,
        row.peer,
        _rounded(row.seconds),
        bound + _rounded(row.peer_seconds) if row.peer else "",
        bound + _rounded(row.ratio) if row.peer else "",
        _target_text(row.target) + (": MISSED" if row.falls_short else ""),
        " / ".join(megabytes),
        f"{row.growth:.1f}" if row.growth else "",
        answer if row.agrees else f"DIFFERS: {answer}",
    ]


def write_into(page: Path, text: str) -> None:
    before, start, rest = page.read_text(encoding="utf-8").partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise SystemExit(f"{page} lacks the lines {START} and {END}")
    page.write_text(f"{before}{start}\n\n{text}\n\n{end}{after}", encoding="utf-8")


def _rounded(figure: float) -> str:
    return f"{figure:,.{3 - sum(figure >= limit for limit in (0.1, 10, 100))}f}"


def _target_text(target: Target) -> str:
    forms = "{:.2g}", "{:,.0f} MB", "{:.0%} of the MB", "growth {:g}", "{:g} passes"
    limits = zip(forms, asdict(target).values(), strict=True)
    return ", ".join(form.format(limit) for form, limit in limits if limit)
