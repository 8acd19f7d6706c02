"""What `methods` reports, straight from the declarations."""

from typing import Any

from dacli.classifiers import CLASSIFIERS
from dacli.core.params import AUTO, Configurable, look_up
from dacli.methods import METHODS
from dacli.report.result import Block, Result, plain, records_table
from dacli.report.tables import Table


def catalogue_result() -> Result:
    methods, classifiers = ([_record(kind) for kind in r.values()] for r in (METHODS, CLASSIFIERS))
    sections: list[list[Block]] = [
        [
            Table(
                (title, "What it does", f"Parameters ({flag})"),
                [
                    (
                        each["name"],
                        each["summary"],
                        ", ".join(p["name"] for p in each["parameters"]),
                    )
                    for each in records
                ],
                "lll",
            )
        ]
        for title, flag, records in (("Method", "-p", methods), ("Classifier", "-c", classifiers))
    ]
    sections.insert(1, [f"{each['name']} assumes that {each['assumption']}" for each in methods])
    flat = records_table(("name", "kind", "summary", "assumption"), methods + classifiers)
    return Result({"methods": methods, "classifiers": classifiers}, sections, flat)


def entry_result(name: str) -> Result:
    kinds: dict[str, type[Configurable]] = {**METHODS, **CLASSIFIERS}
    kind = look_up(kinds, "method or classifier", name)
    record = _record(kind)
    summary, *paragraphs = _paragraphs(kind)
    sections: list[list[Block]] = [[text] for text in (f"{name}: {summary}", *paragraphs)]
    rows = [(p["name"], plain(p["default"]), p["allowed"], p["doc"]) for p in record["parameters"]]
    if rows:
        sections.append([Table(("Parameter", "Default", "Takes", "Meaning"), rows, "llll")])
    flat = records_table(("name", "default", "allowed", "doc"), record["parameters"])
    return Result(record, sections, flat)


def reference_page() -> str:
    """Return all methods and classifiers in full, as a page of the docs."""
    page = "# Reference\n\nWhat `dacli methods NAME` prints. `make docs` writes this page.\n"
    for title, registry in (("Methods (`-p`)", METHODS), ("Classifiers (`-c`)", CLASSIFIERS)):
        page += f"\n## {title}\n"
        for name in registry:
            page += f"\n### {name}\n\n{entry_result(name).render('markdown')}"
    return page


def _paragraphs(kind: type[Configurable]) -> list[str]:
    """Return the docstring's paragraphs as single lines; an indented line continues the last."""
    joined = kind.description().replace("\n    ", " ")
    return [line for line in joined.splitlines() if line]


def _record(kind: type[Configurable]) -> dict[str, Any]:
    summary, *paragraphs = _paragraphs(kind)
    parts = dict(paragraph.partition(": ")[::2] for paragraph in paragraphs)
    return {
        "name": kind.name,
        "kind": "method" if kind.name in METHODS else "classifier",
        "summary": summary,
        "assumption": parts.get("Assumption"),
        "reference": parts.get("Reference"),
        "parameters": [
            {
                "name": name,
                "default": AUTO if declared.default is None else declared.default,
                "allowed": declared.allowed,
                "doc": declared.doc,
            }
            for name, declared in kind.parameters().items()
        ],
    }
