"""Text that Arrow's parser does not take as it stands, and the way from its columns to NumPy."""

import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from dacli.core.errors import InputError
from dacli.ingest import delimited
from dacli.ingest.arrow_columns import numbers_of
from dacli.ingest.matrices import row_numbers

# More than the rows that are looked at beforehand.
HEAD = "u,kind,label\n" + "1.5,red,a\n2.5,blue,b\n" * 150


@pytest.mark.parametrize(
    ("delimiter", "row"),
    [
        (",", '7, "red", "a"'),
        (",", '  "7",red,a'),
        (",", '7,"red  ","a "'),
        (",", "7,red,a,,,"),
        (",", "7\0,red\0\0,a\0"),
        (",", "  \n7,red,a\n \n"),
        (",", ",,\n  7 , red,a"),
        (" ", "7   red\ta"),
        (" ", " 7 red a"),
        (" ", "7 red a "),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_late_irregular_row_is_read_like_the_others(write, read, delimiter, row, line_end):
    text = (HEAD.replace(",", delimiter) + row).replace("\n", line_end)
    (domain,) = read(write("t.csv", text)).domains
    assert domain.samples[299:].tolist() == [[2.5, 1, 0], [7, 0, 1]]
    assert domain.labels[299:].tolist() == ["b", "a"]


@pytest.mark.parametrize("cell", ["0x1F", "2020-01-01", "12:30:00", "x"])
def test_a_late_word_among_whole_numbers_is_named(write, read, cell):
    with pytest.raises(InputError, match=f"line 302, column 'u': '{cell}' is not a number"):
        read(write("t.csv", HEAD.replace(".5", "") + f"{cell},red,a\n"))


@pytest.mark.parametrize("rest", ["", "\n", "\n1,red,b\n"])
def test_a_quotation_mark_left_open_in_the_last_column(write, read, rest):
    with pytest.raises(InputError, match="line 302: a quotation mark is not closed"):
        read(write("t.csv", HEAD + '1,red,"a' + rest))


@pytest.mark.parametrize("before", [0, 3, 300])
@pytest.mark.parametrize("after", [0, 20_000])
def test_an_open_quotation_mark_is_named_wherever_it_stands(write, read, before, after):
    text = "u,kind,label\n" + "1,red,a\n" * before + '1,red,"a\n' + "2,blue,b\n" * after
    with pytest.raises(InputError, match=f"line {before + 2}: a quotation mark is not closed"):
        read(write("t.csv", text))


@pytest.mark.parametrize("place", [1, 250])
@pytest.mark.parametrize("length", [200_000, 3_000_000])
def test_a_very_long_cell_is_read(write, read, place, length):
    notes = [f'"said ""{at}"""' for at in range(300)]
    notes[place] = "w" * length
    text = "u,note,label\n" + "".join(f"{2 * at},{note},a\n" for at, note in enumerate(notes))
    assert_array_equal(read(write("t.csv", text)).domains[0].samples[:, 0], 2 * np.arange(300))


@pytest.mark.parametrize("cell", ["NAN", "-nan", "-nan(ind)"])
@pytest.mark.parametrize("place", [0, 2])
def test_every_spelling_of_nan_is_missing_in_whichever_row(write, read, cell, place):
    cells = ["1.5", "2.5", "4.5"]
    cells[place] = cell
    (domain,) = read(write("t.csv", "u,label\n" + "".join(f"{u},a\n" for u in cells))).domains
    assert np.flatnonzero(np.isnan(domain.samples)).tolist() == [place]


@pytest.mark.parametrize("encoding", ["utf_8", "utf_8_sig", "utf_16"])
def test_spaces_before_the_very_first_quotation_mark(read, tmp_path, encoding):
    (tmp_path / "t.csv").write_text('  "7",1.5,a\n3,2.5,b\n', encoding)
    assert read("t.csv", label="last").domains[0].samples.tolist() == [[7, 1.5], [3, 2.5]]


def test_numbers_come_back_to_the_last_bit(write, read):
    x = np.random.default_rng(0).lognormal(0, 30, 500)
    text = "u,label\n" + "".join(f"{value!r},a\n" for value in x.tolist())
    assert_array_equal(read(write("t.csv", text)).domains[0].samples[:, 0], x)


def test_a_long_table_keeps_its_order_and_its_late_levels(write, read):
    kinds = np.arange(150_000) // 60_000
    text = "u,kind,label\n" + "".join(f"{2 * at},k{kind},a\n" for at, kind in enumerate(kinds))
    expected = np.column_stack([2 * np.arange(len(kinds)), np.eye(3)[kinds]])
    assert_array_equal(read(write("t.csv", text)).domains[0].samples, expected)


@pytest.mark.parametrize("cell", ["red", '"r,e\r\nd"', '5" pipe'])
def test_where_the_parser_cuts_the_text_has_no_effect(write, read, monkeypatch, cell):
    rows = (f"{at * at},{cell},a\r\n" + "\r\n?,?,\r\n" * (at % 3 == 0) for at in range(12))
    name = write("t.csv", "u,kind,label\r\n" + "".join(rows))
    expected = read(name).domains[0].samples
    assert len(expected) == 16
    monkeypatch.setattr(delimited, "_BLOCK_PER_COLUMN", 0)
    for size in range(24, 64):
        monkeypatch.setattr(delimited, "_LEAST_BLOCK", size)
        assert_array_equal(read(name).domains[0].samples, expected)


@pytest.mark.parametrize("kind", ["int8", "uint32", "int64", "float32", "float64"])
@pytest.mark.parametrize("part", [slice(None), slice(1, 3), slice(9, 19), slice(5, 5)])
def test_buffers_are_read_as_arrow_reads_them(kind, part):
    array = pa.array([at if at % 3 else None for at in range(20)], kind)[part]
    assert_array_equal(numbers_of(array), array.to_numpy(zero_copy_only=False))


@pytest.mark.parametrize("count", [0, 1, 9, 10, 1234])
def test_row_numbers(count):
    assert row_numbers(count).tolist() == [str(at + 1) for at in range(count)]


def test_a_table_is_read_without_loading_pandas(write, tmp_path):
    code = (
        "import sys, pathlib; from dacli.ingest import *\n"
        "read_dataset(survey([Input(pathlib.Path(sys.argv[1]))], ReadOptions()))\n"
        "assert 'pandas' not in sys.modules"
    )
    write("t.csv", HEAD + '?,"",a')
    subprocess.run([sys.executable, "-c", code, tmp_path / "t.csv"], check=True)
