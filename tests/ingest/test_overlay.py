import openpyxl
import pytest

from dacli.ingest import ReadOptions, parse_input, survey
from tests.ingest.helpers import all_notes, labels_by_id


@pytest.mark.parametrize(
    "text",
    [
        "file,label\n1.png,top\nmy é.png,side\n",
        "Views\r\nLabel;ID;File name\r\ntop;7;./1.PNG\r\nside;8;my e\u0301.png\r\n",
        "1.png,top\nmy é.png,side\n3.png\n",
        "Foto\tAnsicht\nb\\1.png\ttop\nC:\\data\\b\\my é.png\tside\n3.png\t\n",
        "image_id,class\n1,top\nmy é,side\n",
        "domain,file,label\nb,1.png,top\nb,b/my é.png,side\n",
    ],
)
def test_a_table_labels_what_it_lists(draw, write, read, text):
    draw("r/a/top/1.png", "r/b/1.png", "r/b/my é.png", "r/b/3.png")
    write("r/b/Labels.csv", text)
    assert labels_by_id(read("r")) == {
        "a": {"top/1.png": "top"},
        "b": {"1.png": "top", "3.png": "", "my é.png": "side"},
    }


@pytest.mark.parametrize("paths", [["r"], ["r/a", "r/b"], ["r/a/labels.csv", "b=r/b"]])
def test_folders_are_no_labels_beside_a_table(draw, write, read, paths):
    draw("r/a/may/x/1.png", "r/a/june/x/2.png", "r/b/images/1.png")
    write("r/a/labels.csv", "file,label\n1.png,top\ngone.png,top\n")
    write("r/b/labels.csv", "file,label\n1.png,side\n")
    dataset = read(*paths)
    assert labels_by_id(dataset) == {
        "a": {"may/x/1.png": "top", "june/x/2.png": ""},
        "b": {"images/1.png": "side"},
    }
    assert "not found: 'gone.png'" in all_notes(dataset)
    assert "lists 1 of 2 pictures; they replace june, may" in all_notes(dataset)


def test_a_workbook_as_label_table_and_as_exclude_file(draw, read):
    draw("a/1.png", "a/2.png", "a/3.png")
    for name, rows in {"a/labels": [("File", "Label"), ("1.png", -1.0)], "x": [("2.png",)]}.items():
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(f"{name}.xlsx")
    assert labels_by_id(read("a", exclude="x.xlsx")) == {"a": {"1.png": "-1", "3.png": ""}}


def test_labels_txt_counts_only_if_it_names_pictures(draw, write, read):
    draw("a/top/my 1.png", "a/top/2.png")
    write("a/labels.txt", "top\nside\n")
    assert labels_by_id(read("a=a")) == {"a": {"top/2.png": "top", "top/my 1.png": "top"}}
    write("a/labels.txt", "my 1.png 4\n")
    assert labels_by_id(read("a=a")) == {"a": {"top/2.png": "", "top/my 1.png": "4"}}


def test_a_table_above_the_domains(draw, write, read, refusal):
    draw("r/a/top/1.png", "r/b/1.png", "r/b/2.png", "r/c/donut/2.png")
    write("r/labels.csv", "file,label\nb/1.png,top\n")
    assert labels_by_id(read("r")) == {
        "a": {"top/1.png": "top"},
        "b": {"1.png": "top", "2.png": ""},
        "c": {"donut/2.png": ""},
    }
    write("r/labels.csv", "file,label\nb/1.png,top\nB/1.png,side\n")
    assert "b/1.png is both 'top' and 'side'" in refusal("r")


def test_tables_that_fit_nothing_or_too_much(draw, write, refusal):
    draw("a/x/1.png", "a/y/1.png")
    write("a/labels.csv", "file,label\n1.png,top\n")
    assert "'1.png' could be any of a/x/1.png, a/y/1.png" in refusal("a=a")
    write("a/labels.csv", "file,label\n2.png,top\n")
    assert "write them like 'x/1.png'" in refusal("a=a")


def test_a_changed_label_changes_the_digest(draw, write):
    draw("a/1.png")
    digests = set()
    for label in ("top", "side"):
        write("a/labels.csv", f"file,label\n1.png,{label}\n")
        digests.add(survey([parse_input("a")], ReadOptions()).digest)
    assert len(digests) == 2
