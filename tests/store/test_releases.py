"""What any earlier release wrote still opens, and still gives the same."""

import json
import pkgutil
import zipfile
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import dacli as package
from dacli.core.fitted import Fitted
from dacli.store.artifact import read_artifact
from tests.store.add_release import ANSWERS, READING, RELEASES

ARCHIVES = sorted(RELEASES.glob("*.zip"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.stem)
def answers(request, dacli):
    """Unpack a release, and give what its commands printed."""
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall()
    return json.loads(Path(ANSWERS).read_text())


def assert_holds(now, then, place):
    """Keys may have been added since, and sentences reworded."""
    if isinstance(then, dict):
        for key in then.keys() - {"about", "problem", "notes"}:
            assert_holds(now[key], then[key], f"{place}: {key}")
    elif isinstance(then, list):
        assert len(now) >= len(then), place
        for each_now, each_then in zip(now, then, strict=False):
            assert_holds(each_now, each_then, place)
    else:
        assert now == (pytest.approx(then, abs=1e-5) if isinstance(then, float) else then), place


def test_commands_print_what_they_did(dacli, answers):
    for line, then in answers.items():
        assert_holds(dacli(line).json, then, line)


@pytest.mark.parametrize(("workdir", "target"), [("tables", "c.csv"), ("pictures", "b")])
def test_stored_models_predict_the_stored_values(dacli, answers, workdir, target):
    at = f"-w of-{workdir} --format json"
    # Release 0.1.0 did not record how its data was read, which new data needs.
    dacli(f"preprocess {workdir} {READING[workdir]} {at}")
    runs = [item for item in dacli(f"status {at}").json["items"] if item["kind"] == "run"]
    checked = 0
    for run in runs:
        then = answers.get(f"predict --run {run['name']} {at}")
        if then and "model.kind" in read_artifact(Path(f"of-{workdir}", run["file"])).arrays:
            now = dacli(f"predict {workdir}/{target} --run {run['name']} {at}").json
            assert_holds(now["predictions"], then["predictions"], run["name"])
            checked += 1
    assert checked >= 3


def test_work_goes_on_in_an_old_directory(dacli, answers):
    for at in ("-w of-tables", "-w of-pictures"):
        dacli(f"adapt --method coral --name later {at}")
        before = dacli(f"evaluate {at}").out
        dacli(f"clean {at}")
        assert dacli(f"evaluate {at}").out == before


def test_every_kind_of_fitted_thing_has_a_sample():
    for module in pkgutil.walk_packages(package.__path__, "dacli."):
        if "kind = " in Path(module.module_finder.find_spec(module.name).origin).read_text("utf-8"):
            import_module(module.name)
    sampled = set()
    for path in ARCHIVES:
        with zipfile.ZipFile(path) as archive:
            for name in (name for name in archive.namelist() if name.endswith(".npz")):
                with archive.open(name) as file, np.load(file) as stored:
                    sampled |= {stored[key].item() for key in stored if key.endswith(".kind")}
    kinds = {name for name, kind in Fitted._kinds.items() if kind.__module__.startswith("dacli.")}
    assert sampled == kinds, "run `python -m tests.store.add_release` with a new version number"
