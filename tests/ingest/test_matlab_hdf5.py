"""The files are laid out as in MathWorks' description of the v7.3 format."""

import h5py
import numpy as np
import pytest
from scipy import sparse

X = np.array([[1.5, 0], [0, 2], [3, 4]])
Y = np.array([[2.0], [1], [2]])


def save(**variables):
    with h5py.File("a.mat", "w", userblock_size=512) as file:
        for name, value in variables.items():
            _put(file, name, value)
    with open("a.mat", "r+b") as file:  # noqa: PTH123
        file.write(b"MATLAB 7.3 MAT-file")
    return "a.mat"


def _put(file, name, value):
    kind = "double"
    if sparse.issparse(value):
        item = file.create_group(name)
        item.update(data=value.data, ir=value.indices, jc=value.indptr)
        item.attrs["MATLAB_sparse"] = value.shape[0]
    elif isinstance(value, list):
        cells = [_put(file, f"#refs#/{name}{at}", cell).ref for at, cell in enumerate(value)]
        item, kind = file.create_dataset(name, data=[cells], dtype=h5py.ref_dtype), "cell"
    elif isinstance(value, str):
        rows = np.array([[ord(letter) for letter in row] for row in value.split("\n")], "u2")
        item, kind = file.create_dataset(name, data=rows.T if value else [0, 0]), "char"
        if not value:
            item.attrs["MATLAB_empty"] = 1
    else:
        item = file.create_dataset(name, data=np.atleast_2d(value).T)
    item.attrs["MATLAB_class"] = np.bytes_(kind)
    return item


@pytest.mark.parametrize("samples", [X, X.T, sparse.csc_array(X), sparse.csc_array(X.T)])
def test_samples_in_rows_or_columns_dense_or_sparse(read, samples):
    (domain,) = read(save(fts=samples, labels=Y)).domains
    np.testing.assert_array_equal(domain.samples, X)
    assert domain.labels.tolist() == ["2", "1", "2"]


def test_axes_are_matlabs(read):
    domain = read(save(fts=X[1:], labels=Y[1:]), samples_in="rows").domains[0]
    np.testing.assert_array_equal(domain.samples, X[1:])


@pytest.mark.parametrize(
    ("labels", "expected"),
    [("top \nsidé\n007 ", ["top", "sidé", "007"]), (["top", "", 3.0], ["top", "", "3"])],
)
def test_labels_as_characters_or_cells(read, labels, expected):
    assert read(save(fts=X, labels=labels)).domains[0].labels.tolist() == expected


def test_labels_that_only_matlab_can_decode(refusal):
    with h5py.File(save(fts=X, labels=Y), "r+") as file:
        file["labels"].attrs["MATLAB_class"] = np.bytes_("categorical")
    assert "cellstr" in refusal("a.mat")


def test_no_other_file_is_read(refusal, write):
    with h5py.File(save(labels=Y), "r+") as file:
        file.create_dataset("fts", (2, 3), "u1", external=[(write("other", "secret"), 0, 6)])
    assert "damaged" in refusal("a.mat")


def test_both_versions_of_the_digits_agree(real_data, read):
    classic, new = (read(real_data / "usps_mnist" / folder).domains for folder in ("", "v7.3"))
    for ours, theirs in zip(new, classic, strict=True):
        np.testing.assert_array_equal(ours.samples, theirs.samples)
        assert (ours.name, ours.labels.tolist()) == (theirs.name, theirs.labels.tolist())
