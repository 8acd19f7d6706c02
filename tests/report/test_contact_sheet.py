import re
import string
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from dacli.pipeline.contents import LabelGroup
from dacli.report import contact_sheet
from dacli.report.contact_sheet import draw_contact_sheet


def group(domain, label, count):
    ids = [f"{label}/{number}.png" for number in range(count)]
    return LabelGroup(domain, label, ids, np.arange(count), np.zeros((count, 4, 6), np.uint8))


def texts(path):
    return re.findall(r"<!-- (.*?) -->", Path(path).read_text())


@pytest.mark.filterwarnings("error")
def test_each_picture_stands_above_its_name(dacli):
    Path("d/$x^2$").mkdir(parents=True)
    dark_left = np.tile(np.uint8([100, 100, 120, 120]), (3, 1))
    for name, levels in {
        "$x^2$/a": dark_left,
        "$x^2$/b": dark_left[:, ::-1],
        "c": dark_left,
    }.items():
        Image.fromarray(levels).save(f"d/{name}.png")
    for name in ("sheet.svg", "sheet.png"):
        assert "shows" not in dacli(f"preprocess d=d --size 4x3 --plot {name}").err
    headings = "d, label $x^2$: 2 in d/$x^2$/", "d, unlabelled: 1 in d/"
    assert texts("sheet.svg") == [headings[0], "a.png", "b.png", headings[1], "c.png"]
    first_row = np.asarray(Image.open("sheet.png").convert("L"))[110]
    assert first_row[[50, 130, 210, 290]].tolist() == [0, 255, 255, 0]


def test_rows_are_shared_and_the_rest_is_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(contact_sheet, "_ROWS_IN_IMAGE", 3)
    groups = [group("a", "x", 25), group("a", "y", 2), group("a", "z", 2), group("b", "x", 3)]
    (note,) = draw_contact_sheet(tmp_path / "s.svg", groups)
    assert "shows 15 of 32 pictures, and nothing of 1 of the 4 labels" in note
    assert [text for text in texts(tmp_path / "s.svg") if ", label" in text] == [
        "a, label x: the first 10 of 25 in a/x/",
        "a, label y: 2 in a/y/",
        "b, label x: 3 in b/x/",
    ]


def test_a_pdf_has_pages(tmp_path):
    assert draw_contact_sheet(tmp_path / "s.pdf", [group("a", str(n), 1) for n in range(20)]) == []
    assert b"/Count 2" in (tmp_path / "s.pdf").read_bytes()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("label", [string.punctuation, "Ελλάδα"])
def test_a_pdf_brings_its_font_only_for_letters_that_viewers_lack(tmp_path, label):
    draw_contact_sheet(tmp_path / "s.pdf", [group("a", label, 1)])
    assert (b"/FontFile2" in (tmp_path / "s.pdf").read_bytes()) != label.isascii()


def test_tables_get_histograms_and_a_wrong_name_costs_no_work(dacli):
    Path("_a.csv").write_text("age,flat,label\n1,1e20,x\n?,1e20,y\n3,1e20,y\n")
    dacli("preprocess _a.csv --plot sheet.gif", status=2)
    assert not Path("dacli-work/index.npz").exists()
    dacli("preprocess _a.csv --plot sheet.svg")
    assert {"age", "flat", "_a"} <= set(texts("sheet.svg"))
