from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse
from scipy.io import savemat

from dacli.ingest import Input

X = np.array([[1.5, 0], [0, 2], [3, 4]])
Y = np.array([2.0, 1, 2])


@pytest.mark.parametrize("keys", [("fts", "labels"), ("fea", "gnd"), ("X", "Y"), ("any", "other")])
@pytest.mark.parametrize("samples", [X, X.T, sparse.csc_array(X.T)])
@pytest.mark.parametrize("labels", [Y[:, None], Y[None]])
def test_mat_keys_and_orientations(read, keys, samples, labels):
    savemat("a.mat", dict(zip(keys, (samples, labels), strict=True)))
    (domain,) = read("a.mat").domains
    np.testing.assert_array_equal(domain.samples, X)
    assert domain.labels.tolist() == ["2", "1", "2"]
    assert domain.ids.tolist() == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (np.eye(4)[[3, 0, 1]], ["4", "1", "2"]),
        (sparse.csc_array(np.eye(5, 4)[[3, 4, 1]].T), ["4", "", "2"]),
        (np.array(["top ", "side", "007 "]), ["top", "side", "007"]),
        (np.array(["top", "", 3.0], dtype=object), ["top", "", "3"]),
        (np.array([-1, np.nan, 0.5]), ["-1", "", "0.5"]),
    ],
)
def test_mat_labels(read, labels, expected):
    savemat("a.mat", {"fts": X, "labels": labels})
    assert read("a.mat").domains[0].labels.tolist() == expected


@pytest.mark.parametrize("keys", [("X_src", "Y_src", "X_tar", "Y_tar"), ("Xs", "Ys", "Xt", "Yt")])
@pytest.mark.parametrize("count", [3, 4])
def test_two_domains_lie_the_same_way_with_or_without_target_labels(read, refusal, keys, count):
    savemat("a.mat", dict(list(zip(keys, (X.T, Y, -X.T, Y), strict=True))[:count]))
    source, target = read("a.mat").domains
    assert (source.name, target.name) == ("source", "target")
    np.testing.assert_array_equal(target.samples, -X)
    assert "two domains" in refusal(Input(Path("a.mat"), one_domain=True))


def test_a_square_mat_needs_the_flag(read, refusal):
    savemat("a.mat", {"fts": X[1:], "labels": Y[1:]})
    assert "--samples-in" in refusal("a.mat")
    np.testing.assert_array_equal(read("a.mat", samples_in="columns").domains[0].samples, X[1:].T)


@given(
    st.sampled_from([np.float32, np.float64]).flatmap(
        lambda dtype: arrays(
            dtype, array_shapes(min_dims=2, max_dims=2), elements={"allow_infinity": False}
        )
    )
)
def test_npz_round_trip(read, tmp_path_factory, samples):
    path = tmp_path_factory.getbasetemp() / "round-trip.npz"
    np.savez(path, X=samples, y=np.arange(len(samples)))
    np.testing.assert_array_equal(read(path).domains[0].samples, samples, strict=True)


def test_large_integers_stay_exact(read):
    np.savez("a.npz", X=[[2**24 + 1, 2**52 + 1]], y=[2**62 + 1])
    (domain,) = read("a.npz").domains
    assert domain.samples.tolist() == [[2**24 + 1, 2**52 + 1]]
    assert domain.labels.tolist() == [str(2**62 + 1)]


def test_column_names_are_no_labels_and_two_vectors_need_a_choice(read, refusal):
    np.savez("a.npz", X=X, names=["u", "v"])
    (domain,) = read("a.npz").domains
    assert (domain.labels.tolist(), domain.notes) == (["", "", ""], ("Arrays not used: names.",))
    np.savez("b.npz", m=X, kind=[b"a", b"b", b"a"], weight=Y)
    assert "--label" in refusal("b.npz")
    assert read("b.npz", label="kind").domains[0].labels.tolist() == ["a", "b", "a"]


def test_sparse_npz(read):
    sparse.save_npz("a.npz", sparse.csr_array(X))
    np.testing.assert_array_equal(read("a.npz").domains[0].samples, X)


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        ({"X": X, "y": np.array(["a", 1, None], dtype=object)}, "pickle"),
        ({"X": X, "y": np.ones(5)}, "does not fit labels of shape 5"),
        ({"X": X, "y": np.ones((3, 4))}, "not one-hot"),
        ({"X": [[1, 2], [3, np.inf]]}, "sample 2, feature 2 holds inf"),
        ({"X": X * 1j}, "real numbers"),
        ({"X": X[:0]}, "no samples"),
        ({"X": Y}, "no matrix"),
        ({"a": X, "b": X}, "a (3 x 2), b (3 x 2)"),
    ],
)
def test_bad_arrays(refusal, stored, message):
    np.savez("a.npz", **stored)
    assert message in refusal("a.npz")


def test_damaged_and_mismatched_files(write, refusal):
    np.savez("a.npz", X=X, y=Y)
    savemat("b.mat", {"X": np.ones((3, 5)), "y": Y})
    np.save("objects.npy", np.array([{}]))
    assert "a.npz holds 2 features but b.mat holds 5" in refusal("a.npz", "b.mat")
    assert "pickle" in refusal("objects.npy")
    for name in ("a.npz", "b.mat"):
        assert f"{name}: damaged" in refusal(write(name, Path(name).read_bytes()[:200]))
