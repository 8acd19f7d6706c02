import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dacli.ingest import read_label_table
from dacli.report.tables import Table, csv_text, latex_text, printable, spreadsheet_text

AWKWARD = ["[red]", "<script>", "=1+1", "50%_a", "../x", "a|b", "*x*", "`y`", "&amp;", "\\", '-a,"']


@given(st.sampled_from(AWKWARD) | st.text("a*_[]()<>|`\\&;#!~", min_size=1))
def test_markdown_cells_stay_text(cell):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(Table(["h", "i"], [[cell, "1"]], "lr").markdown())
    cells = [token.children for token in tokens if token.type == "inline"]
    assert len(cells) == 4
    assert [(part.type, part.content) for part in cells[2]] == [("text", cell)]


def test_latex_cells_stay_text():
    assert latex_text(r"[50%_a] \x & $--") == r"{[}50\%\_a] \textbackslash{}x \& \$-{}-"


@pytest.mark.parametrize("text", ["-1", "+1", "-0.5e-3", "-", "007", "a=b", "'quoted"])
def test_numbers_and_plain_text_reach_a_spreadsheet_unchanged(text):
    assert spreadsheet_text(text) == text


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-1+1", "@SUM(A1)", "'=x"])
def test_formulas_are_disarmed_and_read_back(text, tmp_path):
    assert spreadsheet_text(text) == "'" + text
    (tmp_path / "l.csv").write_text(csv_text([["id", "label"], [spreadsheet_text(text)] * 2]))
    assert read_label_table(tmp_path / "l.csv") == {text: text}


def test_control_characters_are_shown_not_sent():
    assert printable("a\x1b[31m\nb\u202e") == r"a\x1b[31m\nb\u202e"


def test_wide_characters_line_up():
    assert Table(["ab", "n"], [["猫猫", "1"]], "lr").text() == "ab     n\n猫猫   1"
