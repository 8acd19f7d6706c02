import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dacli.core.labels import NO_CLASS, class_names, encode, label_counts, label_key


@pytest.mark.parametrize(
    "spellings",
    [("1", "1.0", "+1", " 1.00"), ("Top", "top ", "TOP"), ("0", "-0.0"), ("é", "e\u0301")],
)
def test_spellings_of_one_label(spellings):
    assert len(set(map(label_key, spellings))) == 1


@pytest.mark.parametrize("pair", [("007", "7"), ("-1", "1"), ("1.10", "1.1"), ("NA", "")])
def test_different_labels(pair):
    assert label_key(pair[0]) != label_key(pair[1])


def test_numbers_sort_by_value_and_before_words():
    assert class_names(["b", "10", "", "2", "-1", "A", "2.0"]) == ("-1", "2", "10", "A", "b")


def test_counts_and_codes():
    labels = np.array(["top", "", "Top", "-1", "other"])
    assert label_counts(labels) == {"-1": 1, "other": 1, "Top": 2}
    assert encode(labels, ("-1", "top")).tolist() == [1, NO_CLASS, 1, 0, NO_CLASS]


@given(st.lists(st.text("aAb01.-+ ", max_size=4)), st.randoms())
def test_class_names_owe_nothing_to_order(labels, random):
    assert class_names(random.sample(labels, len(labels))) == class_names(labels)
