import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file


@pytest.mark.parametrize("zero_based", [True, False])
def test_reads_what_scikit_learn_writes(read, zero_based):
    samples = np.array([[0, 0, 0], [1.5, 0, -2e-9], [0, 3, 0]])
    dump_svmlight_file(samples, [1, -1, 1], "a.txt", zero_based=zero_based, comment="a, b")
    (domain,) = read("a.txt").domains
    np.testing.assert_array_equal(domain.samples, samples)
    assert domain.labels.tolist() == ["1", "-1", "1"]


def test_files_share_their_width_and_first_index(write, read):
    a, b = read(write("a.dat", "1;10.0 qid:4 0:5\n"), write("b.dat", "2:7 # no label\n")).domains
    assert (a.samples.tolist(), b.samples.tolist()) == ([[5, 0, 0]], [[0, 0, 7]])
    assert (a.labels.tolist(), b.labels.tolist()) == (["1"], [""])
    assert len(a.notes) == 2


@pytest.mark.parametrize("field", ["2:x", "2", "1:4", "2:inf", "-2:1"])
def test_a_bad_field_names_its_line(write, refusal, field):
    assert f"line 2: {field!r}" in refusal(write("a.dat", f"1 1:2\n1 1:3 {field}\n"))


def test_a_width_beyond_memory_is_refused(write, refusal):
    assert "GB of memory" in refusal(write("a.dat", f"1 {10**15}:2\n"))
