import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import pdist

from dacli.classifiers import CLASSIFIERS
from dacli.core.rows import Rows
from dacli.methods import METHODS
from dacli.numerics.sketch import sketched
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve
from tests.problems import blobs


def test_the_view_shows_a_translation_and_its_undoing():
    (x, y), (target, _) = blobs(0, 300, 30), blobs(1, 200, 30, shift=5)
    settings = ModelSettings(CLASSIFIERS["lda"](), ())
    view = solve({"s": (x, y.astype(str))}, target, settings, METHODS["ot"](), with_view=True).view
    before, after = (
        np.linalg.norm(points[view.in_target].mean(0) - points[~view.in_target].mean(0))
        for points in (view.before, view.after)
    )
    assert before == pytest.approx(5 * 30**0.5, rel=0.05)
    assert after < 0.1


def test_a_sketch_keeps_distances():
    x = np.random.default_rng(0).random((20, 30_000)) + np.linspace(0, 1, 20)[:, None]
    assert pdist(sketched(Rows.of(x), 1024, seed=0)) == pytest.approx(pdist(x), rel=0.1)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("width", [1, 4])
def test_every_method_has_a_figure_that_changes_no_result(dacli, method, width):
    for seed, name in enumerate(("source", "target")):
        x, y = blobs(seed, width=width, shift=seed)
        np.savez(name, X=x, y=np.array(["$a^$", "_b", "c"])[y])
    dacli(f"run source.npz target.npz --method {method}")
    plain = dacli("predict").out
    dacli(f"adapt --method {method} --plot view.png")
    assert np.asarray(Image.open("view.png").convert("L")).std() > 10
    assert dacli("predict").out == plain
    assert "up to date" in dacli(f"adapt --method {method} --plot again.svg").err


def test_a_wrong_file_name_stores_no_run(dacli, tables):
    dacli("preprocess a.npz b.npz --target b")
    assert "end the name in" in dacli("adapt --plot view.doc", status=2).err
    assert "holds no run" in dacli("predict", status=2).err
