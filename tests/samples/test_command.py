import re

import pytest

from dacli.samples import SAMPLE_SETS


def test_help_names_every_set_with_its_default_size(dacli):
    listed = re.findall(r"^ +([a-z-]+) +(\d+) ", dacli("data --help").out, re.MULTILINE)
    assert listed == [(name, str(entry.default_size)) for name, entry in SAMPLE_SETS.items()]


def test_an_unknown_name_lists_the_sets(dacli):
    assert ", ".join(SAMPLE_SETS) in dacli("data circles set", status=2).err


@pytest.mark.parametrize("name", ["label-shift", "covariate-shift", "moons"])
def test_a_table_set_runs_without_flags(dacli, name):
    counts = dacli(f"data {name} set --size 200 --format json").json["domains"]["target"]
    run = dacli("run set --format json").json["runs"][0]

    assert (run["source"], run["target"]) == (["source"], "target")
    assert {row["label"]: row["reality"] for row in run["labels"]} == counts


def test_further_styles_are_read_as_sources(dacli):
    dacli("data donuts set --size 4 --sources 4")
    run = dacli("run set --method none --format json").json["runs"][0]

    assert set(run["source"]) == {"sketch", "cartoon", "chalk", "halftone"}
    assert run["target"] == "painting"


def test_a_set_with_one_source_refuses_more(dacli):
    assert "leave out --sources" in dacli("data moons set --sources 2", status=2).err
