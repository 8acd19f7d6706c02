import csv
from pathlib import Path

import numpy as np
import pytest

from dacli.pipeline.later_labels import labels_by_row, lasting_ids
from tests.shifts import class_shares


@pytest.fixture
def truth(dacli):
    """Fit a model for 400 target rows without labels, and return those by id."""
    x, y, target, labels = class_shares(0, [0.5, 0.5], [0.7, 0.3], 400)
    np.savez("source", X=x, y=y)
    np.savez("target", X=target)
    dacli("preprocess source.npz target.npz")
    dacli("fit")
    return {str(row): str(label) for row, label in enumerate(labels, 1)}


def save(path, rows, delimiter=",", encoding="utf-8"):
    with Path(path).open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "label"), *rows])


def drawn(dacli, flags):
    return [row["id"] for row in dacli(f"audit {flags}").rows]


def test_the_sheet_is_blank_and_seeded(dacli, truth):
    rows = dacli("audit --budget 30").rows
    assert [list(row) for row in rows] == [["id", "label"]] * 30
    assert {row["label"] for row in rows} == {""}
    assert drawn(dacli, "--budget 30") == [row["id"] for row in rows]
    assert drawn(dacli, "--budget 30 --seed 1") != [row["id"] for row in rows]
    assert sorted(drawn(dacli, "--budget 999")) == sorted(truth)


def test_every_run_is_scored_however_the_sheet_was_saved(dacli, truth):
    ids = drawn(dacli, "--budget 80")
    dacli("adapt --method label-shift")
    save("plain.csv", [(id_, truth[id_]) for id_ in ids])
    save("saved.csv", [(f"{id_}.0", truth[id_]) for id_ in sorted(ids)], ";", "utf-8-sig")
    runs = dacli("evaluate --labels plain.csv --format json").json["runs"]
    assert dacli("evaluate --labels saved.csv --format json").json["runs"] == runs
    assert [run["audited"] for run in runs] == [80, 80]
    for run in runs:
        predicted = {row["id"]: row["label"] for row in dacli(f"predict --run {run['name']}").rows}
        hits = {id_: 100 * (predicted[id_] == truth[id_]) for id_ in truth}
        assert run["accuracy"] == pytest.approx(np.mean([hits[id_] for id_ in ids]))
        low, high = run["accuracy_interval"]
        assert low <= np.mean(list(hits.values())) <= high


def test_stopping_early_is_a_smaller_audit_and_skipping_is_told(dacli, truth):
    ids = drawn(dacli, "--budget 60")
    save("early.csv", [(id_, truth[id_] * (row < 25)) for row, id_ in enumerate(ids)])
    early = dacli("evaluate --labels early.csv")
    assert "From an audit of 25 samples" in early.out
    assert not early.err
    save("skipped.csv", [(id_, truth[id_]) for id_ in ids[1::2]])
    assert "30 of the audit's first 60 rows" in dacli("evaluate --labels skipped.csv").err


def test_rows_added_by_hand_are_no_audit(dacli, truth):
    ids = drawn(dacli, "--budget 20")
    save("more.csv", [(id_, truth[id_]) for id_ in {*ids, *list(truth)[:30]}])
    outcome = dacli("evaluate --labels more.csv --format json")
    assert "audited" not in outcome.json["runs"][0]
    assert "not those of one audit" in outcome.err


def test_a_larger_budget_keeps_the_labels_and_no_audit_loses_any(dacli, truth):
    given = [[id_, truth[id_]] for id_ in drawn(dacli, "--budget 20")]
    save("audit.csv", reversed(given))
    dacli("adapt --method label-shift")
    dacli("audit --budget 50 --output audit.csv")
    text = Path("audit.csv").read_text()
    rows = list(csv.reader(text.splitlines()))[1:]
    assert (rows[:20], [label for _, label in rows[20:]]) == (given, [""] * 30)
    for flags in ("--budget 10", "--budget 50 --seed 1"):
        assert "outside this audit" in dacli(f"audit {flags} -o audit.csv", status=2).err
    assert Path("audit.csv").read_text() == text
    assert "audit.csv" in dacli("audit -o audit.xlsx", status=2).err
    dacli("audit --budget 10 -o audit.csv --force")
    assert len(Path("audit.csv").read_text().splitlines()) == 11


def test_a_larger_budget_keeps_the_users_own_columns(dacli, truth):
    first, second, *_ = drawn(dacli, "--budget 5")
    Path("audit.csv").write_text(f"By;ID;Label;why\nme;{first};1\n;{second};;ask, then decide\n")
    assert "outside this audit" in dacli("audit --budget 1 -o audit.csv", status=2).err
    dacli("audit --budget 9 -o audit.csv")
    lines = Path("audit.csv").read_text().splitlines()
    assert lines[:3] == ["id,label,By,why", f"{first},1,me,", f'{second},,,"ask, then decide"']
    assert len(lines) == 10


def test_a_sheet_of_row_numbers_is_not_taken_for_another_targets(dacli, truth):
    save("audit.csv", [(id_, truth[id_]) for id_ in drawn(dacli, "--budget 30")])
    np.savez("other", X=np.load("target.npz")["X"][::-1])
    dacli("preprocess source.npz target.npz other.npz")
    dacli("fit --source source --target other")
    assert "an audit of 'target'" in dacli("evaluate --labels audit.csv", status=2).err
    dacli("preprocess source.npz target=other.npz")
    dacli("fit --source source --target target")
    assert "drawn for other data" in dacli("evaluate --labels audit.csv").err


def test_labels_in_other_words_than_the_sources_are_refused(dacli, truth):
    save("audit.csv", [(id_, "ill") for id_ in drawn(dacli, "--budget 5")])
    assert "write '0', '1'" in dacli("evaluate --labels audit.csv", status=2).err


def test_an_audit_of_data_that_has_changed_says_so(dacli, truth):
    assert "have changed" not in dacli("audit").err
    np.savez("target", X=np.load("target.npz")["X"][1:])
    assert "have changed" in dacli("audit").err


def test_ids_come_back_from_a_spreadsheet(tmp_path):
    lasting = ["12", "0042", "7", "top/001.jpg", "E12", "patient 3"]
    converted = ["007", "1.50", "1e5", "2024-01-05", "3/4", "SEPT2", "TRUE", "1234567890123456"]
    ids = np.array(lasting + converted)
    written = lasting_ids(ids, np.arange(len(ids)))
    assert written == lasting + ["'" + id_ for id_ in converted]
    saved = [str(int(id_)) if id_.isdigit() else id_ for id_ in written]
    save(tmp_path / "audit.csv", zip(saved, ids, strict=True))
    assert labels_by_row(tmp_path / "audit.csv", ids).tolist() == ids.tolist()
