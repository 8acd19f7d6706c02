import numpy as np
import pytest

from tests.shifts import class_shares


@pytest.fixture
def truth(dacli):
    x, y, target, labels = class_shares(0, [0.5, 0.5], [0.8, 0.2], 400)
    np.savez("source", X=x, y=y)
    np.savez("target", X=target)
    dacli("preprocess source.npz target.npz")
    dacli("fit")
    dacli("adapt --method label-shift -p priors=0:0.001,1:0.999 --name wrong")
    return labels.astype(str)


def test_estimates_are_marked_and_near_the_truth(dacli, truth):
    outcome = dacli("evaluate --format json")
    assert "dacli audit" in outcome.err
    for run in outcome.json["runs"]:
        labels = np.array([row["label"] for row in dacli(f"predict --run {run['name']}").rows])
        low, high = run["estimated_interval"]
        # One run is good and one is bad. How close estimates come is measured with `auto`.
        assert run["estimated_accuracy"] == pytest.approx(100 * np.mean(labels == truth), abs=15)
        assert low <= run["estimated_accuracy"] <= high
        assert run["predicted"]["1"] == np.count_nonzero(labels == "1")
        assert "accuracy" not in run
    assert dacli("evaluate").out.count("an estimate, made without target labels") == 2
    assert "accuracy" not in dacli("evaluate --format csv").rows[0]
    assert "--labels FILE" in dacli("evaluate --plot confusion.png", status=2).err


def test_a_stored_auto_run_gives_the_same_estimates(dacli, truth):
    computed = dacli("evaluate wrong --format json")
    details = dacli("adapt --method auto --format json").json["details"]
    stored = dacli("evaluate wrong auto --format json")
    assert "`auto` was run" in computed.err
    assert "`auto` was run" not in stored.err
    wrong, auto = stored.json["runs"]
    assert wrong == computed.json["runs"][0]
    assert auto["estimated_accuracy"] == pytest.approx(details["estimated_accuracy"], abs=1e-3)


def test_a_run_on_data_that_is_gone_has_no_estimate(dacli, truth):
    np.savez("target", X=np.random.default_rng(0).normal(size=(30, 5)))
    dacli("preprocess source.npz target.npz")
    run = dacli("evaluate wrong --format json").json["runs"][0]
    assert (run["estimated_accuracy"], run["out_of_date"]) == (None, True)
    assert dacli("evaluate wrong --format csv").rows[0]["estimated_low"] == ""


def test_scored_and_estimated_runs_stand_side_by_side(dacli, truth):
    np.savez("other", X=np.load("target.npz")["X"][:90], y=truth[:90])
    dacli("preprocess source.npz target.npz other.npz")
    dacli("adapt --method none --source source --target other")
    rows = {row["name"]: row for row in dacli("evaluate --format csv").rows}
    assert [bool(rows["none"][key]) for key in ("accuracy", "estimated_accuracy")] == [True, False]
    assert [bool(rows["wrong"][key]) for key in ("accuracy", "estimated_accuracy")] == [False, True]


def test_auto_with_other_settings_judges_only_the_runs_that_share_them(dacli, truth):
    def estimated():
        runs = dacli("evaluate --format json").json["runs"]
        return {run["name"]: run["estimated_interval"] for run in runs}

    dacli("adapt --method none --per-class 3 --name few")
    before = estimated()
    dacli("adapt --method auto --per-class 3 --name trial")
    after = estimated()
    assert [name for name in before if after[name] != before[name]] == ["few"]
    assert "(3 per class)" in dacli("evaluate few").out
