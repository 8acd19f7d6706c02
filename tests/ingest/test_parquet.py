from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def test_types_are_read_as_in_a_csv_file(read):
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3], dtype="Int64"),
            "price": [Decimal("1.50"), None, Decimal("2.25")],
            "ok": pd.array([True, None, False], dtype="boolean"),
            "colour": pd.Categorical(["red", "blue", None], ["unused", "red", "blue"]),
            "day": pd.to_datetime(["2020-01-01", None, "2020-01-03"], utc=True),
            "nothing": [None] * 3,
            "label": [1.0, None, 2.0],
        }
    )
    frame.to_parquet("t.parquet")
    frame.to_csv("t.csv", index=False)
    typed, text = read("t.parquet"), read("t.csv")
    assert typed.columns == ("count", "price", "ok=False", "ok=True", "colour=blue", "colour=red")
    assert (typed.columns, typed.notes) == (text.columns, text.notes)
    np.testing.assert_array_equal(typed.domains[0].samples, text.domains[0].samples)
    assert typed.domains[0].labels.tolist() == ["1", "", "2"]


@pytest.mark.parametrize("name", [None, "when"])
def test_a_saved_index_is_no_feature(read, write, name):
    index = pd.Index([0.5, 9.5, 2.5], name=name)
    pd.DataFrame({"x": [1, 2, 3], "label": list("aba")}, index).to_parquet("t.parquet")
    dataset = read("t.parquet", write("u.csv", "x\n4\n"))
    assert dataset.columns == ("x",)
    assert "saved index" in dataset.notes[1]
    if name:
        assert read("t.parquet", id=name).domains[0].ids.tolist() == ["0.5", "9.5", "2.5"]


def test_numbers_saved_as_categories_stay_categories(read):
    pd.DataFrame({"zone": pd.Categorical([7, 3]), "label": ["007", "NA"]}).to_parquet("t.parquet")
    dataset = read("t.parquet")
    assert dataset.columns == ("zone=3", "zone=7")
    assert dataset.domains[0].labels.tolist() == ["007", "NA"]


@pytest.mark.skipif(not hasattr(pa, "decimal32"), reason="older Arrow lacks these types")
@pytest.mark.parametrize("bits", [32, 64, 128, 256])
def test_decimals_of_every_width(read, bits):
    prices = pa.array([Decimal("1.50"), None], getattr(pa, f"decimal{bits}")(5, 2))
    pq.write_table(pa.table({"price": prices, "label": ["a", "b"]}), "t.parquet")
    np.testing.assert_array_equal(read("t.parquet").domains[0].samples, [[1.5], [np.nan]])


@pytest.mark.parametrize(
    ("kind", "open_end"),
    [
        (pa.timestamp("ms", "Europe/Paris"), 253_402_300_799_000),
        (pa.timestamp("us"), 2**63 - 1),
        (pa.date32(), 2**31 - 1),
    ],
)
def test_a_date_beyond_the_year_9999(read, kind, open_end):
    until = pa.array([0, 1, open_end], kind)
    pq.write_table(pa.table({"x": [1, 5, 2], "until": until, "label": list("aba")}), "t.parquet")
    assert read("t.parquet").columns == ("x",)


def test_lists_and_structures_give_a_column_per_number(read):
    columns = {
        "vector": [[1.5, 2], [3, None]],
        "place": [{"x": 5}, {"x": 6}],
        "tokens": [[1], [1, 2]],
        "picture": [b"\xff\xd8", b"\x89PNG"],
        "label": [b"a", b"b"],
    }
    pq.write_table(pa.table(columns), "t.parquet")
    dataset = read("t.parquet")
    assert dataset.columns == ("vector[0]", "vector[1]", "place.x")
    (domain,) = dataset.domains
    np.testing.assert_array_equal(domain.samples, [[1.5, 2, 5], [3, np.nan, 6]])
    assert (domain.labels.tolist(), "tokens, picture" in domain.notes[0]) == (["a", "b"], True)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([1, np.inf, 2], "t.parquet, row 2, column 'x': 'inf' is infinite"),
        (["1", "2", "oops"], "t.parquet, row 3, column 'x': 'oops' is not a number"),
        ([], "has no rows"),
    ],
)
def test_mistakes_name_their_cell(refusal, x, message):
    pd.DataFrame({"x": x, "label": ["a"] * len(x)}).to_parquet("t.parquet")
    assert message in refusal("t.parquet")
