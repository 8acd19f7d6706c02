import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dacli.core.errors import InputError
from dacli.ingest import read_label_table


def test_labels_stay_text_and_formula_guards_are_undone(write):
    text = "Checked\r\nnote;Label ;ID\r\nx;'-1;007\r\n;NA;'=a.jpg\r\n;;\r\n;;3\r\n;'tis;4\r\n"
    path = Path(write("l.csv", text.encode("utf-16")))
    assert read_label_table(path) == {"007": "-1", "=a.jpg": "NA", "3": "", "4": "'tis"}


def test_a_row_that_ends_early_has_no_label(write):
    assert read_label_table(Path(write("l.csv", "id,label\n1,a\n2\n"))) == {"1": "a", "2": ""}


def test_repeats_that_agree_are_one(write):
    path = Path(write("l.csv", "file,label\na,1\na,1.0\na,\n"))
    assert read_label_table(path) == {"a": "1"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,label\n1,a\n1,b\n", "line 3: '1' is both 'a' and 'b'"),
        ("id,kind\n1,a\n", "no header"),
        ("id,label\n1,a\n2,b\n3,b,c\n", "line 4: the header has 2 cells"),
        ("id,label\n,a\n", "line 2: the id is empty"),
        ('id,label\n1,"a\n2,b\n', "line 2: a cell spans"),
    ],
)
def test_mistakes_name_their_line(write, text, message):
    with pytest.raises(InputError, match=message):
        read_label_table(Path(write("l.csv", text)))


WORDS = st.text('ab1 ,;|"#.é猫', min_size=1, max_size=8).map(str.strip).filter(bool)


@given(
    labels=st.dictionaries(WORDS.map("{}.jpg".format), WORDS, min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_table_is_read_back(tmp_path_factory, labels, delimiter, quoting, encoding):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerows([("file", "label"), *labels.items()])
    path = tmp_path_factory.getbasetemp() / "labels.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    assert read_label_table(path) == labels
