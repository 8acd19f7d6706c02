"""Random tables, written by other libraries in random dialects, come back as they were."""

import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from sklearn.datasets import dump_svmlight_file

from dacli.ingest import read_new

HEADER = ("u", "v", "kind", "label")
LEVELS = ("dark red", "green; or, so")
LABELS = st.one_of(
    st.sampled_from(["007", "NA", "None", "null", "?", "1e3", "[red]", "<b>", "50%_a", "../x"]),
    st.text("aé€≥猫 ,;|\t\"'#=01.", min_size=1).map(str.strip).filter(bool),
)


def tables(numbers):
    row = st.tuples(
        numbers | st.none(), st.integers(-(10**14), 10**14), st.sampled_from(LEVELS), LABELS
    )
    # The first rows show both levels and the decimal mark.
    start = [(0.25, 1, LEVELS[0], "a"), (0.5, 2, LEVELS[1], "b")]
    return st.lists(row, max_size=10).map(start.__add__)


TABLES = tables(st.floats(-1e300, 1e300, allow_subnormal=False))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trip")


def check(read, path, rows, label=None):
    dataset = read(path, label=label)
    expected = [[u, v, kind == LEVELS[0], kind == LEVELS[1]] for u, v, kind, _ in rows]
    for domain in (dataset.domains[0], read_new(path, dataset.recipe).domain):
        np.testing.assert_allclose(domain.samples, np.array(expected, float), rtol=1e-15)
    assert dataset.domains[0].labels.tolist() == [row[-1] for row in rows]


@given(
    rows=TABLES,
    delimiter=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    missing=st.sampled_from(["", "?", "NA", "n/a"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    above=st.sampled_from([[], [HEADER], [["Survey 2020"], [], HEADER]]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_text(
    read, folder, rows, delimiter, decimal, missing, quoting, ending, encoding, above, pack
):
    text = io.StringIO()
    cells = [(missing if u is None else repr(u).replace(".", decimal), *rest) for u, *rest in rows]
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=ending)
    writer.writerows([*above, *cells])
    (folder / "t.csv").write_bytes(pack(text.getvalue().encode(encoding)))
    check(read, folder / "t.csv", rows, None if above else "last")


@given(rows=TABLES, top=st.integers(1, 3), left=st.integers(1, 3))
def test_workbook(read, folder, rows, top, left):
    book = Workbook()
    for line, row in enumerate([HEADER, *rows], top):
        for column, value in enumerate(row, left):
            cell = book.active.cell(line, column, value)
            cell.data_type = "s" if isinstance(value, str) else cell.data_type
    book.save(folder / "t.xlsx")
    check(read, folder / "t.xlsx", rows)


@given(rows=TABLES, text_type=st.sampled_from([object, "string", "category"]), index=st.booleans())
def test_parquet(read, folder, rows, text_type, index):
    frame = pd.DataFrame(rows, columns=HEADER).astype({"kind": text_type, "label": text_type})
    frame.to_parquet(folder / "t.parquet", index=index)
    check(read, folder / "t.parquet", rows)


@given(seed=st.integers(0, 1000), zero_based=st.booleans())
def test_svmlight(read, folder, seed, zero_based):
    rng = np.random.default_rng(seed)
    samples = rng.normal(size=(6, 5)) * (rng.random((6, 5)) < 0.3)
    samples[-1, [0, -1]] = 1
    dump_svmlight_file(samples, np.arange(6), str(folder / "t.svm"), zero_based=zero_based)
    np.testing.assert_allclose(read(folder / "t.svm").domains[0].samples, samples, rtol=1e-15)
