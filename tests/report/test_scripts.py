"""Labels in any script, in figures and in LaTeX."""

import shutil
import subprocess
import warnings

import pytest

from dacli.report.canvas import canvas, short
from dacli.report.tables import Table, latex_text

# Matplotlib brings a font that has the first, which its default font lacks; no font has the other.
ELSEWHERE, NOWHERE = "\u1d81", "\U000e0fff"


def test_a_letter_comes_from_another_font_or_is_spelled_out(tmp_path):
    label = f"é{ELSEWHERE}{NOWHERE}"
    with canvas(tmp_path / "figure.png", 4, 3) as figure:
        warnings.simplefilter("error")
        panel = figure.subplots()
        panel.bar([short(label), short("猫")], [1, 2])
        panel.set_title(label)
    shown = f"é{ELSEWHERE}\\U000e0fff"
    assert panel.get_title() == panel.get_xticklabels()[0].get_text() == shown


def test_the_signs_of_a_grids_table_are_set_as_mathematics():
    assert latex_text("A→B ± 1") == r"A$\rightarrow$B $\pm$ 1"


def test_latex_keeps_the_letters_for_engines_that_have_them():
    assert latex_text("cafe\u0301 猫") == r"café {\ifdefined\Umathchar 猫\else [U+732B]\fi}"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_any_label_compiles_with_plain_pdflatex(tmp_path):
    labels = [*map(chr, (*range(0x250), *range(0x2000, 0x2030))), "猫犬", "кот", "γάτα", "🍩", "€"]
    table = Table(["Label", "n"], [[label, "1"] for label in labels], "lr").latex()
    page = rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}"
    (tmp_path / "page.tex").write_text(page, encoding="utf-8")
    call = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "page.tex"]
    done = subprocess.run(call, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout[-500:]
