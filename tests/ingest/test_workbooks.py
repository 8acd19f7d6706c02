import zipfile
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from openpyxl import Workbook

from dacli.ingest import read_new
from dacli.ingest.sources import read_rows

HEADER = ["a", "b", "label"]
ROWS = [[1.5, -2, "007"], [1234.25, None, 7], [0.1 + 0.2, 4, "NA"]]
SAMPLES = [[1.5, -2], [1234.25, np.nan], [0.3, 4]]


def save(sheets, name="t.xlsx", change=lambda book: None):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(name)
    return name


FORMS = {
    "clean": [HEADER, *ROWS],
    "title": [["Study 4"], ["By", "me"], [], HEADER, *ROWS],
    "moved": [[], [], *([None, None, *row] for row in [HEADER, *ROWS])],
    "empty rows": [HEADER, [], ROWS[0], [None, " "], *ROWS[1:], []],
    "numbers as text": [HEADER, ["1.5", " -2", "007"], ["1,234.25", "?", "7"], ROWS[2]],
    "decimal commas as text": [HEADER, ["1,5", -2, "007"], *ROWS[1:]],
    "not available": [HEADER, ROWS[0], [1234.25, "#N/A", 7], ROWS[2]],
    "dates": [["day", *HEADER], *([date(2020, 1, 2), *row] for row in ROWS)],
    "a remark beside the table": [HEADER, [*ROWS[0], None, "check this"], *ROWS[1:]],
    "no header": ROWS,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_layout_gives_the_same_table(read, form):
    label = "last" if form == "no header" else None
    (domain,) = read(save({"Sheet1": FORMS[form]}), label=label).domains
    np.testing.assert_allclose(domain.samples, SAMPLES, rtol=1e-15)
    assert (domain.name, domain.labels.tolist()) == ("t", ["007", "7", "NA"])


def test_sheets_with_the_same_columns_are_domains(read, refusal):
    sheets = {
        "Read me": [["Measured in spring"]],
        "old": FORMS["title"],
        "new": [["B", "A"], [1, 2]],
    }
    save(sheets | {"empty": [], "hidden": FORMS["clean"]}, change=_hide_last)
    old, new = read("t.xlsx").domains
    assert (old.name, new.name, new.samples.tolist()) == ("old", "new", [[2, 1]])
    assert "Read me" in old.notes[0]
    assert [each.name for each in read("one=t.xlsx", sheet="OLD").domains] == ["one"]
    assert "several tables (old, new)" in refusal("one=t.xlsx")
    assert "did you mean 'new'" in refusal("t.xlsx", sheet="neww")


def _hide_last(book):
    book.worksheets[-1].sheet_state = "hidden"


def test_two_different_labelled_sheets_need_a_choice(refusal):
    save({"one": FORMS["clean"], "two": [["u", "v", "label"], [1, 2, "a"]]})
    assert "--sheet" in refusal("t.xlsx")


def test_a_merged_label_holds_for_all_its_rows(read):
    save({"s": FORMS["clean"]}, change=lambda book: book["s"].merge_cells("C2:C3"))
    assert read("t.xlsx").domains[0].labels.tolist() == ["007", "007", "NA"]


def test_a_formula_gives_its_saved_result(read, refusal):
    save({"s": [HEADER, [2, "=A2*3", "a"]]})
    assert "sheet 's', cell B2: its formula has no saved result" in refusal("t.xlsx")
    with zipfile.ZipFile("t.xlsx") as old, zipfile.ZipFile("saved.xlsx", "w") as new:
        for name in old.namelist():
            content = old.read(name).replace(b"<v />", b"<v></v>")
            new.writestr(name, content.replace(b"<v></v>", b"<v>6</v>"))
    assert read("saved.xlsx").domains[0].samples.tolist() == [[2, 6]]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["oops", 1, "a"], "row 8, column 'a': 'oops' is not a number"),
        ([1, "#DIV/0!", "a"], "row 8, column 'b': '#DIV/0!' is not a number"),
        ([1, 1, "#REF!"], "row 8, column 'label': '#REF!' is the result of a formula"),
        ([date(2020, 5, 1), 1, "a"], "row 8, column 'a': '2020-05-01' is not a number"),
        (["1,234", 1, "a"], "could have decimals or thousands"),
    ],
)
def test_mistakes_name_their_cell(refusal, row, message):
    found = refusal(save({"s": [*FORMS["title"], row]}))
    assert found.startswith("t.xlsx, sheet 's', row 8")
    assert message in found


def test_workbooks_go_with_text_files_and_serve_as_new_data(read, write):
    save({"notes": [["x", "y", "z"]] * 9, "s": [["b", "a"], [2, 1.5]]})
    recipe = read(write("s.csv", "a;b;label\n0,5;1;u\n")).recipe
    assert read_new(Path("t.xlsx"), recipe).domain.samples.tolist() == [[1.5, 2]]
    assert read("s.csv", "t.xlsx", sheet="s").domains[1].samples.tolist() == [[1.5, 2]]


def test_the_content_tells_a_workbook_from_text(read, write):
    text, book = read(
        write("a.xls", "a,b,label\n1,2,u\n"), save({"s": FORMS["clean"]}, "b.csv")
    ).domains
    assert (len(text.samples), len(book.samples)) == (1, 3)


def test_rows_of_a_small_table():
    rows = read_rows(Path(save({"s": [[], ["id", "label"], [1, "007"]]})))
    assert [tuple(row) for row in rows if row.filled] == [(2, ["id", "label"]), (3, ["1", "007"])]
