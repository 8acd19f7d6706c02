import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from dacli.pipeline.diagnose import diagnose_arrays
from tests.shifts import class_shares, curved_boundary

EVEN, UNEVEN = [0.3, 0.3, 0.4], [0.7, 0.2, 0.1]


def diagnosed(x, y, target, *_):
    return diagnose_arrays({"source": (x, y.astype(str))}, target, np.arange(len(target)))


def separated(seed, shares):
    return class_shares(seed, EVEN, shares, 500, width=12, separation=5)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("kind", "shares", "moved"),
    [
        ("none", EVEN, False),
        ("label", UNEVEN, False),
        ("label", [0.5, 0.5, 0], False),
        ("transformation", EVEN, True),
        ("mixed", UNEVEN, True),
    ],
)
def test_the_kind_and_the_shares(seed, kind, shares, moved):
    x, y, target, _ = separated(seed, shares)
    found = diagnosed(x, y, 1.5 * target + 3 if moved else target).diagnosis
    assert (found.kind, found.ambiguous) == (kind, False)
    assert_allclose(found.target_shares, shares, atol=0.07)
    assert len(found.strangers.rows) <= 2


def test_covariate_shift_is_named_with_a_doubt():
    x, y, target, _ = curved_boundary(0, 1, 0.5, (800, 800))
    inward, outward = diagnosed(x, y, target), diagnosed(target, _, x)
    for each, method in ((inward, "importance"), (outward, "auto")):
        assert (each.diagnosis.kind, each.diagnosis.ambiguous) == ("covariate", True)
        assert each.diagnosis.method == method
        assert each.feature_names == ["feature 1"]


def test_the_overlap_of_two_normal_distributions():
    x, y, target, _ = curved_boundary(0, 1, 1, (2000, 2000))
    overlap = diagnosed(x, y, target).diagnosis.overlap
    assert overlap.auc == pytest.approx(norm.cdf(0.5**0.5), abs=0.02)
    assert overlap.shared == pytest.approx(2 * norm.cdf(-0.5), abs=0.04)
    assert overlap.effective_share == pytest.approx(np.exp(-1), abs=0.1)


def test_shares_are_not_guessed_for_moved_classes_that_overlap():
    x, y, target, _ = class_shares(0, EVEN, EVEN, 500, separation=1)
    found = diagnosed(x, y, target + 3).diagnosis
    assert (found.kind, found.target_shares) == ("transformation", None)


def test_a_new_class_and_a_typing_error_are_found():
    x, y, target, _ = separated(0, EVEN)
    target[100:130, 5] += 9
    found = set(diagnosed(x, y, target).stranger_ids)
    assert len(found & set(range(100, 130))) >= 28
    assert len(found) <= 38
    x, y, target, _ = separated(1, EVEN)
    target[7, 2] = 1e9
    assert diagnosed(x, y, target).stranger_ids == [7]


@pytest.mark.parametrize("width", [1, 3, 1100])
@pytest.mark.parametrize(("source_count", "target_count"), [(2, 1), (3, 40), (40, 2)])
@pytest.mark.parametrize("spread", [0, 1])
def test_tiny_and_constant_domains(width, source_count, target_count, spread):
    x = spread * np.random.default_rng(0).normal(size=(source_count + target_count, width))
    found = diagnosed(x[:source_count], np.arange(source_count) % 2, x[source_count:]).diagnosis
    assert found.kind == "none"
    assert np.isfinite([*found.target_shares, *vars(found.overlap).values()]).all()


def write_table(path, x, y, order):
    lines = [f"r{row},{','.join(map(str, x[row]))},{y[row]}".replace("nan", "") for row in order]
    path.write_text("\n".join(["id,age,weight,pulse,dose,label", *lines]))


def test_the_command_names_columns_and_ids_and_ignores_target_labels_and_order(dacli, tmp_path):
    x, y, target, truth = class_shares(0, EVEN, EVEN, 200, width=4)
    target[:, 2] += 8
    target[17, 0], target[3, 1] = 40, np.nan
    write_table(tmp_path / "a.csv", x, y, range(200))
    outputs = []
    for labels, order in ((truth, range(200)), (truth[::-1], range(199, -1, -1))):
        write_table(tmp_path / "b.csv", target, labels, order)
        dacli("preprocess a.csv b.csv --id id")
        outputs.append(dacli("diagnose --source a --target b --format json").json)
    assert outputs[0] == outputs[1]
    assert outputs[0]["shift"] == "transformation"
    assert [each["name"] for each in outputs[0]["moved_features"]] == ["pulse"]
    assert outputs[0]["moved_features"][0]["target_mean"] == pytest.approx(target[:, 2].mean())
    assert outputs[0]["unfamiliar"][0]["id"] == "r17"
    assert dacli("diagnose --format csv").rows[0]["shift"] == "transformation"
    assert outputs[0]["command"] in dacli("diagnose").out
    dacli(outputs[0]["command"].removeprefix("dacli "))


def test_a_column_that_one_domain_hardly_records_is_named_and_is_no_transformation(dacli, tmp_path):
    x, y, target, truth = class_shares(0, EVEN, EVEN, 200, width=4)
    target[10:, 1] = np.nan
    write_table(tmp_path / "a.csv", x, y, range(200))
    found = []
    for move in (0, 8):
        write_table(tmp_path / "b.csv", target + np.array([0, 0, move, 0]), truth, range(200))
        dacli("preprocess a.csv b.csv --id id --source a --target b")
        found.append(dacli("diagnose --format json").json)
    assert [each["shift"] for each in found] == ["none", "transformation"]
    gap = {"name": "weight", "column": 2, "source_missing": 0, "target_missing": 0.95}
    assert found[0]["left_out_features"] == [gap]
    assert [(each["name"], each["column"]) for each in found[1]["moved_features"]] == [("pulse", 3)]
    assert "weight (0% missing in the source, 95% in the target)" in dacli("diagnose").out


def test_pictures(dacli, donuts):
    dacli("preprocess --size 32x24", donuts)
    dacli("lbp")
    found = dacli("diagnose --format json").json
    assert found["shift"] in ("transformation", "mixed")
    assert "neighbour" in found["moved_features"][0]["name"]
