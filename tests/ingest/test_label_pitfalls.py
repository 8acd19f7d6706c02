"""Labels that hide in features, and values that only look like labels."""

import numpy as np
import pandas as pd
import pytest

from tests.ingest.helpers import all_notes, labels_by_id

ROWS = 60


def table(seed, **more):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"size": random.normal(size=ROWS), "grade": random.integers(1, 5, ROWS)})
    return frame.assign(**more)


def saved(write, frames):
    return [write(f"{at}.csv", frame.to_csv(index=False)) for at, frame in enumerate(frames)]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("grade_name", lambda frame: frame.grade.map(" abcd".__getitem__)),
        ("GradeCode", lambda frame: 10 * frame.grade),
        ("class_name", lambda frame: frame.grade.map(" abcd".__getitem__)),
        ("fine grade", lambda frame: frame.grade + (frame["size"] > 0) / 2),
    ],
)
def test_the_label_in_another_form_is_no_feature(write, read, name, values):
    source, target = (table(seed, **{name: values}) for seed in range(2))
    # What the target's label column holds has no say.
    for labels in (target.grade, target.grade[::-1].to_numpy(), None):
        dataset = read(*saved(write, [source, target.assign(grade=labels)]), label="grade")
        assert list(dataset.columns) == ["size"]
        assert f"as the label in another form: {name}" in all_notes(dataset)


def test_the_other_dummy_of_the_label_is_no_feature(write, read):
    frame = pd.get_dummies(table(0, grade=["low", "high"] * (ROWS // 2)))
    assert list(read(*saved(write, [frame]), label="grade_high").columns) == ["size"]


def test_a_column_that_gives_the_label_under_another_name_is_pointed_out(write, read):
    files = saved(
        write, [table(0, shelf=lambda frame: frame.grade + 1, grade_hint=np.arange(ROWS) % 3)]
    )
    dataset = read(*files, label="grade")
    assert list(dataset.columns) == ["size", "shelf", "grade_hint"]
    assert "made from it): shelf." in all_notes(dataset)


def test_a_dropped_column_need_not_be_readable_or_in_every_file(write, read, refusal):
    files = saved(write, [table(0, share="12%"), table(1, extra=1.5)])
    assert "--drop 'share'" in refusal(*files, label="grade")
    assert list(read(*files, label="grade", drop=("Share", "extra")).columns) == ["size"]
    assert "'share'" in refusal(*files, label="grade", drop=("shares",))
    assert "different columns" in refusal(*files, label="grade", drop=("grade",))


@pytest.mark.parametrize(
    ("name", "span", "is_id"),
    [
        ("X", 100, True),
        ("...1", 10**6, True),
        ("PatientNr", 200, True),
        ("case_no", 200, True),
        ("X", 10**6, False),
        ("Reynolds number", 10**6, False),
        ("price", 100, False),
    ],
)
def test_the_row_numbers_of_a_subset_are_no_feature(write, read, name, span, is_id):
    numbers = np.random.default_rng(0).choice(span, ROWS, replace=False)
    dataset = read(*saved(write, [table(0, **{name: numbers})]), label="grade")
    assert (name not in dataset.columns) == is_id


def test_labels_of_savetxt_are_those_of_other_files(write, read, dacli):
    np.savetxt("source.csv", [[0.5, -1], [0.6, -1], [2.5, 10], [2.6, 10]], delimiter=",")
    write("target.csv", "0.4,-1\n2.7,10\n")
    dacli("preprocess source.csv target.csv --label last")
    dacli("fit")
    assert [row["label"] for row in dacli("predict").rows] == ["-1", "10"]
    assert dacli("evaluate --format json").json["runs"][0]["accuracy"] == 100


@pytest.mark.parametrize("mark", ["NA", "?"])
def test_a_domain_with_only_placeholders_is_unlabelled(write, read, mark):
    dataset = read(*saved(write, [table(0), table(1, grade=mark)]), label="grade")
    assert set(dataset.domains[1].labels) == {""}
    regions = table(0, grade=["EU", mark] * (ROWS // 2))
    dataset = read(*saved(write, [regions, table(1, grade=mark)]), label="grade")
    assert set(dataset.domains[1].labels) == {mark}
    assert f"--relabel '{mark}='" in all_notes(dataset)


def test_a_quantity_as_the_label_is_pointed_out(write, read):
    assert "look like a quantity" in all_notes(read(*saved(write, [table(0)]), label="size"))


def test_predictions_beside_the_data_are_neither_labels_nor_a_domain(write, read, draw):
    predictions = "id,label,confidence,p_a,p_b\n1.png,a,0.9,0.9,0.1\n"
    draw("set/photo/a/1.png", "set/sketch/1.png")
    write("set/sketch/labels.csv", predictions)
    dataset = read("set")
    assert dataset.domains[1].labels.tolist() == [""]
    assert "labels.csv" in all_notes(dataset)
    write("tables/a.csv", "x,label\n1,a\n")
    write("tables/out.csv", predictions)
    assert [domain.name for domain in read("tables").domains] == ["a"]


def test_label_names_an_array_or_is_refused(read, refusal):
    np.savez("a.npz", X=np.eye(3), y=[1, 2, 3], coarse=[1, 1, 2])
    assert read("a.npz", label="Coarse").domains[0].labels.tolist() == ["1", "1", "2"]
    assert "coarse" in refusal("a.npz", label="course")


def test_labels_that_are_no_characters_are_refused(refusal):
    np.savez("a.npz", X=np.eye(3), y=np.full(3, 0x7FFFFFFF, "<u4").view("<U1"))
    assert "damaged" in refusal("a.npz")


@pytest.mark.parametrize("folder", ["Unlabeled", "test"])
def test_the_one_folder_that_torchvision_needs_is_no_label(read, draw, folder):
    draw("set/train/cat/1.png", "set/train/dog/1.png", f"set/test/{folder}/1.png")
    assert labels_by_id(read("set"))["test"] == {f"{folder}/1.png": ""}
    draw(f"set/train/{folder}/1.png")
    assert labels_by_id(read("set"))["test"] == {f"{folder}/1.png": folder}


def test_domains_without_a_common_label_are_pointed_out(write, read):
    files = saved(write, [table(0), table(1), table(2, grade="high")])
    assert "No label of 2 is in another" in all_notes(read(*files, label="grade"))
    assert "No label of" not in all_notes(read(*files[:2], label="grade"))


def test_flags_name_the_columns_of_a_label_table(write, read, refusal, draw):
    draw("set/photo/1.png", "set/photo/2.png", "set/sketch/1.png")
    write("set/photo/labels.csv", "Scan,label,Coarse kind\n1.png,1,x\n2.png,2,y\n")
    found = labels_by_id(read("set", id="scan", label="coarse kind"))
    assert found["photo"] == {"1.png": "x", "2.png": "y"}
    assert "fine" in refusal("set", id="scan", label="fine")


def test_later_labels_may_come_under_the_names_of_the_data(write, dacli):
    source, target = (table(seed, patient=np.arange(ROWS) + 100 * seed) for seed in range(2))
    files = saved(write, [source, target.drop(columns="grade"), target])
    dacli("run --label grade --id patient --method none", *files[:2])
    later = dacli("evaluate --format json --labels", files[2]).json["runs"][0]
    predicted = [int(row["label"]) for row in dacli("predict").rows]
    assert later["accuracy"] == pytest.approx(100 * np.mean(target.grade == predicted))


def test_outputs_beside_the_tables_leave_the_data_as_it_was(write, dacli):
    saved(write, [table(0), table(1).drop(columns="grade")])
    dacli("run . --label grade --method none")
    for line in ("predict -o out.csv", "audit --budget 5 -o audit.csv", "export model.npz"):
        dacli(line)
    assert "up to date" in dacli("preprocess . --label grade").err
