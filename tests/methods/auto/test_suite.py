"""A task from each group of the suite that benchmarks/auto.py runs in full."""

import pytest

from benchmarks.auto import measure
from benchmarks.auto_tasks import Sets, every_other, task, thinned


@pytest.fixture(scope="module")
def sets(real_data):
    return Sets(real_data)


@pytest.mark.parametrize(
    ("name", "route", "change", "least"),
    [
        ("surf", "caltech>webcam", (), 58),
        ("googlenet", "amazon>webcam", (every_other,), 95),
        ("digits", "mnist>usps", (), 85),
        ("reviews", "books>dvd", (thinned,), 86),
        ("gas", "1>4", (), 74),
        ("heart", "cleveland>va", (), 73),
        ("wine", "white>red", (), 68),
    ],
)
def test_it_beats_no_adaptation(sets, name, route, change, least):
    outcome = measure(name, task(getattr(sets, name), route, *change))
    assert outcome.auto >= least > outcome.none
