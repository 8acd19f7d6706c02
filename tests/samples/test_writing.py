import json
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml
from PIL import Image

from dacli.core.errors import InputError
from dacli.core.parallel import use_jobs
from dacli.core.progress import shown_by
from dacli.samples import write_sample_set
from dacli.samples.folder import RECORD, SampleFolder


def write(folder, size=4, **options):
    return write_sample_set("donuts", folder, size=size, **options)


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def pictures(folder):
    return {data for name, data in contents(folder).items() if name.endswith((".png", ".jpg"))}


def refusal(folder, **options):
    """Return the message of a call that must fail and leave everything as it was."""
    before = contents(folder.parent)
    with pytest.raises(InputError) as caught:
        write(folder, **options)
    assert contents(folder.parent) == before
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "donuts").folder


def test_layout(tmp_path, capsys):
    written = write(tmp_path / "new" / "donuts", size=5)

    assert not written.unchanged
    assert written.counts == {"sketch": {"top": 3, "side": 2}, "painting": {"top": 3, "side": 2}}
    names = ["top/001", "top/002", "top/003", "side/001", "side/002"]
    formats = {f"sketch/{name}.png": "PNG" for name in names}
    formats |= {f"painting/{name}.jpg": "JPEG" for name in names}
    assert contents(written.folder).keys() == {*formats, "dataset.yaml", RECORD}
    for name, expected in formats.items():
        with Image.open(written.folder / name) as picture:
            assert picture.format == expected
    assert capsys.readouterr() == ("", "")


def test_dataset_yaml_gives_roles_and_labels(folder):
    text = (folder / "dataset.yaml").read_text()

    assert text.startswith("# A rendered")
    assert yaml.safe_load(text) == {
        "source": "sketch",
        "target": "painting",
        "labels": {"top": -1, "side": 1},
    }


def test_further_sources_are_added_to_the_same_pictures(tmp_path, folder):
    written = write(tmp_path / "more", sources=3)
    text = (written.folder / "dataset.yaml").read_text()

    assert list(written.counts) == ["sketch", "cartoon", "chalk", "painting"]
    assert yaml.safe_load(text)["source"] == ["sketch", "cartoon", "chalk"]
    assert "--sources 3\n" in text
    assert pictures(folder) < pictures(written.folder)
    assert len(pictures(written.folder)) == 16


def test_the_number_of_sources_is_a_setting_like_the_others(tmp_path, folder):
    calls = [write(tmp_path / "used", sources=sources) for sources in (1, 4, 4, 1)]

    assert [call.unchanged for call in calls] == [False, False, True, False]
    assert contents(tmp_path / "used") == contents(folder)
    assert not (tmp_path / "used" / "chalk").exists()


def test_the_number_of_threads_changes_no_byte(tmp_path):
    for jobs in (1, 3):
        with use_jobs(jobs):
            write(tmp_path / str(jobs), size=8)
    assert contents(tmp_path / "1") == contents(tmp_path / "3")


def test_no_picture_repeats_within_or_across_seeds(tmp_path):
    seeds = [0, 1, 2**32, 2**70]
    sets = [pictures(write(tmp_path / str(seed), seed=seed).folder) for seed in seeds]
    assert len(set().union(*sets)) == 8 * len(seeds)


def test_the_same_call_renders_again_only_if_forced(folder):
    shown = []

    @contextmanager
    def display(title, steps):
        shown.append((title, steps))
        yield lambda: None

    with shown_by(display):
        assert write(folder).unchanged
        assert shown == []
        assert not write(folder, force=True).unchanged
        assert shown == [("Rendering donuts", 8)]


def test_a_missing_picture_is_restored(folder):
    before = contents(folder)
    (folder / "painting/side/002.jpg").unlink()

    assert not write(folder).unchanged
    assert contents(folder) == before


def test_other_settings_leave_nothing_of_the_earlier_set(tmp_path, folder):
    write(tmp_path / "used", size=7, seed=1)
    write(tmp_path / "used")
    assert contents(tmp_path / "used") == contents(folder)


def test_folders_that_the_new_set_does_not_use_are_removed(folder):
    SampleFolder.open(folder).replace({"source.csv": b"x\n1\n"}, {"name": "table"})
    assert {entry.name for entry in folder.iterdir()} == {"source.csv", RECORD}


def test_files_that_the_user_added_are_kept(folder):
    (folder / "sketch/top/mine.png").write_text("mine")
    write(folder, seed=1)
    assert (folder / "sketch/top/mine.png").read_text() == "mine"


@pytest.mark.parametrize("options", [{"seed": 1}, {"force": True}])
@pytest.mark.parametrize("name", ["dataset.yaml", "sketch/top/001.png"])
def test_an_edited_file_is_not_overwritten(folder, name, options):
    (folder / name).write_text("edited")

    assert name in refusal(folder, **options)
    assert write(folder).unchanged


def test_an_edited_file_is_not_deleted_by_a_smaller_set(folder):
    write(folder, size=6)
    (folder / "sketch/top/003.png").write_text("edited")
    assert "sketch/top/003.png" in refusal(folder)


def test_an_added_file_is_not_overwritten_by_a_larger_set(folder):
    (folder / "sketch/top/003.png").write_text("mine")
    assert "sketch/top/003.png" in refusal(folder, size=6)


def test_a_folder_with_other_content_is_refused_even_if_forced(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.txt").write_text("mine")
    assert "name a new or empty folder" in refusal(tmp_path / "mine", force=True)


def test_a_file_in_the_way_is_refused(tmp_path):
    (tmp_path / "file").write_text("mine")

    assert "is a file" in refusal(tmp_path / "file")
    assert "cannot write" in refusal(tmp_path / "file" / "donuts")


@pytest.mark.parametrize(
    "record", ["{", "[]", json.dumps({"settings": None, "files": {"../notes.txt": []}})]
)
def test_a_damaged_record_is_refused(folder, record):
    (folder / RECORD).write_text(record)
    assert "is damaged" in refusal(folder)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 3}, "at least 4"),
        ({"seed": -1}, "--seed"),
        ({"size": 10**12}, "lower --size"),
        ({"sources": 0}, "from 1 to 4"),
        ({"sources": 5}, "from 1 to 4"),
    ],
)
def test_bad_settings_are_refused(tmp_path, options, message):
    assert message in refusal(tmp_path / "donuts", **options)


def test_an_unknown_name_points_to_the_nearest(tmp_path):
    with pytest.raises(InputError, match="did you mean 'donuts'"):
        write_sample_set("donut", tmp_path)


# Six pictures per domain take 15 renames: the record, 13 files, the record again.
@pytest.mark.parametrize("renames", [0, 1, 7, 14])
@pytest.mark.parametrize("earlier_set", [False, True])
def test_an_interrupted_call_does_not_affect_the_next(
    tmp_path, folder, monkeypatch, earlier_set, renames
):
    interrupted = tmp_path / "interrupted"
    if earlier_set:
        write(interrupted)
    allowed = [Path.replace] * renames

    def rename_or_interrupt(source, target):
        if not allowed:
            raise KeyboardInterrupt
        return allowed.pop()(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", rename_or_interrupt)
        write(interrupted, size=6, seed=1)

    write(interrupted)
    assert contents(interrupted) == contents(folder)


def test_the_partial_file_of_a_killed_call_is_cleared_away(tmp_path, folder):
    killed = tmp_path / "killed"
    killed.mkdir()
    (killed / ".dacli-sample-0.partial").write_text('{"files": ')

    write(killed)
    assert contents(killed) == contents(folder)
