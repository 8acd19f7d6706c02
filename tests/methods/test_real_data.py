"""Every method runs on public data with default settings, and beats a guess."""

import pytest

from dacli.methods import METHODS

TASKS = {
    "office": "{}/office_caltech_surf --source dslr_SURF_L10 --target webcam_SURF_L10",
    "heart": "{}/heart_disease --label last --target processed.hungarian "
    "--relabel 2=1 --relabel 3=1 --relabel 4=1",
    "wine": "{}/wine_quality --label quality --target winequality-red",
    "gas": "{}/gas_drift --target batch4",
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("task", TASKS)
def test_defaults(dacli, real_data, task, method):
    run = dacli(f"run {TASKS[task].format(real_data)} --method {method} --format json").json
    adapted = run["runs"][-1]
    assert adapted["accuracy"] > 100 / len(adapted["labels"])
