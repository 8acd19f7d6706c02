"""A headerless file that is one column short: does it lack the label, or a feature?"""

import numpy as np
import pytest

ROWS = 60
SIZES = [f"{1.5 + row / 4}" for row in range(ROWS)]
WEIGHTS = [f"{90.25 - row}" for row in range(ROWS)]


def cycle(*values):
    return np.resize(values, ROWS).tolist()


@pytest.fixture
def table(write):
    def table(name, *columns):
        return write(name, "".join(";".join(row) + "\n" for row in zip(*columns, strict=True)))

    return table


@pytest.mark.parametrize(
    ("labels", "short_labels"),
    [
        (cycle("0", "1"), cycle("1", "1", "0")),
        (cycle("-1", "+1"), cycle("1.0", "-1.0")),
        (cycle("007", "008"), cycle("007", "008", "")),
        (cycle("cat", "dog"), cycle("Dog", "Cat")),
        (cycle("true", "false"), cycle("true", "false")),
        (cycle("0", "1"), [*cycle("0", "1")[1:], "2"]),
    ],
)
def test_labels_in_the_last_column_do_not_become_a_feature(table, refusal, labels, short_labels):
    files = table("s.csv", SIZES, WEIGHTS, labels), table("t.csv", SIZES, short_labels)

    assert refusal(*files, label="last") == (
        "t.csv: has one column less than s.csv, but its column 2 looks like the labels; "
        "add the missing feature or, if the file has no labels, an empty column 3"
    )


@pytest.mark.parametrize(("label", "found"), [(1, 1), (2, 1), (2, 2)])
def test_labels_are_found_on_either_side_of_their_place(table, refusal, label, found):
    full, short = [SIZES, WEIGHTS], [SIZES]
    full.insert(label - 1, cycle("0", "1"))
    short.insert(found - 1, cycle("0", "1"))

    message = refusal(table("s.csv", *full), table("t.csv", *short), label=str(label))
    assert f"its column {found} looks like the labels" in message


def test_a_feature_that_shares_some_values_with_the_labels_is_told_apart(table, refusal):
    labels = cycle("0", "0", "1", "2", "3")
    files = table("s.csv", SIZES, cycle("3", "3", "6", "7"), labels), table("t.csv", SIZES, labels)
    assert "looks like the labels" in refusal(*files, label="last")


@pytest.mark.parametrize(
    ("feature", "short_feature"),
    [
        pytest.param(cycle("0", "1"), cycle("1", "1", "0"), id="the same values as the labels"),
        pytest.param(WEIGHTS, cycle("0"), id="constant"),
        pytest.param(WEIGHTS, cycle("?"), id="missing"),
        pytest.param(cycle("0"), cycle("0", "0", "1"), id="constant in the labelled file"),
        pytest.param(cycle("0", "37"), cycle(*["0"] * 19, "37"), id="mostly zero"),
        pytest.param(cycle("0", "1", "5"), ["0", "0", "1"], id="few rows"),
    ],
)
def test_a_feature_that_may_well_be_one_is_read(table, read, feature, short_feature):
    source = table("s.csv", SIZES, feature, cycle("0", "1"))
    target = table("t.csv", SIZES[: len(short_feature)], short_feature)
    domain = read(source, target, label="last").domains[1]

    assert domain.samples.shape == (len(short_feature), 2)
    assert set(domain.labels) == {""}


def test_an_empty_label_column_settles_it(table, read):
    source = table("s.csv", SIZES, WEIGHTS, cycle("0", "1"))
    target = table("t.csv", SIZES, cycle("0", "1"), cycle(""))
    domain = read(source, target, label="last").domains[1]

    assert domain.samples[:2].tolist() == [[1.5, 0], [1.75, 1]]
    assert set(domain.labels) == {""}
