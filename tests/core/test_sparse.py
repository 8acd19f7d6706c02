import numpy as np
import pytest
from scipy import sparse

from dacli.core import sparse as ours
from dacli.core.sparse import SparseRows
from dacli.features.pictures import plain_rows
from dacli.ingest import ReadOptions
from dacli.methods import METHODS
from dacli.pipeline.features import raw_samples
from dacli.pipeline.preprocess import preprocess
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve
from dacli.store.workdir import Workdir

MATRIX = sparse.random_array((60, 40), density=0.05, format="csr", rng=0)
DENSE = MATRIX.toarray()
ROWS = SparseRows(MATRIX.indptr, MATRIX.indices, MATRIX.data, 40)


@pytest.mark.parametrize(
    "index",
    [slice(None), slice(50, 99), slice(0), np.array([7, 0, 7]), DENSE[:, 0] == 0, np.s_[:, 3]],
)
def test_rows_are_those_of_the_dense_matrix(index):
    np.testing.assert_array_equal(ROWS[index], DENSE[index], strict=True)


@pytest.mark.parametrize("name", ["none", "coral"])
def test_predictions_are_those_of_the_dense_matrix(name):
    settings = ModelSettings.chosen(
        {"classifier": None, "parameters": {}, "normalize": None}, "table"
    )
    labels = np.array(["a", "b"] * 30)
    first, second = (
        solve({"s": (samples, labels)}, samples, settings, METHODS[name](), plain_rows).adapted
        for samples in (ROWS, DENSE)
    )
    np.testing.assert_array_equal(first.probabilities, second.probabilities)


def test_samples_are_stored_sparse(tmp_path, monkeypatch):
    monkeypatch.setattr(ours, "_LEAST_BYTES", 0)
    sparse.save_npz(tmp_path / "a.npz", MATRIX)
    with Workdir(tmp_path / "w") as work:
        flags = {"sources": [], "target": None}
        done = preprocess(work, [str(tmp_path / "a.npz")], ReadOptions(), flags)
    stored = raw_samples(Workdir(tmp_path / "w"), done.dataset["domains"][0]["samples"])
    assert len(stored.values) == MATRIX.nnz
    np.testing.assert_array_equal(stored[:], DENSE)
