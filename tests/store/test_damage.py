"""Damaged artifacts, and users' files that must not become so."""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest

from dacli.core.errors import InputError
from dacli.store.artifact import Artifact, read_artifact, write_artifact
from tests.embedded import draw_domains, one_line

pytestmark = pytest.mark.usefixtures("tables")

WORK = Path("dacli-work")
RUN = "run a.npz b.npz --target b --method coral"


def test_no_changed_byte_gives_other_values_or_another_error(tmp_path):
    path = tmp_path / "artifact.npz"
    arrays = {"long": np.arange(999.0), "last": np.arange(3)}
    write_artifact(path, Artifact({"stage": "test"}, arrays))
    whole = path.read_bytes()
    long = whole.index(b"long.npy")
    refused = 0
    for place in (*range(200), *range(long - 30, long + 160), *range(len(whole) - 400, len(whole))):
        for flip in (0x01, 0x88):
            path.write_bytes(whole[:place] + bytes([whole[place] ^ flip]) + whole[place + 1 :])
            try:
                read = read_artifact(path).arrays
            except InputError as error:
                assert str(path) in str(error)
                refused += 1
            else:
                np.testing.assert_equal(read, arrays)
    assert refused > 1000


def cut(path):
    path.write_bytes(path.read_bytes()[:-40])


def pickled(path):
    with np.load(path) as stored:
        arrays = dict(stored)
    np.savez(path, **arrays, extra=np.array([{}]))


def newer(path):
    with np.load(path) as stored:
        arrays = dict(stored)
    np.savez(
        path, **arrays | {"meta": json.dumps(json.loads(arrays["meta"].item()) | {"format": 2})}
    )


@pytest.mark.parametrize(
    ("spoil", "cause"), [(cut, "is damaged"), (pickled, "holds a pickle"), (newer, "has format 2")]
)
@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("index.npz", "status"),
        ("samples/a-*", "adapt --method ot"),
        ("labels/b-*", "evaluate"),
        ("runs/coral-*", "predict"),
    ],
)
def test_each_kind_is_refused_by_name(dacli, spoil, cause, pattern, line):
    dacli(RUN)
    [path] = WORK.glob(pattern)
    spoil(path)
    assert f"{path} {cause}" in one_line(dacli(line, status=2))
    if line != "status":
        assert f"{path} {cause}" in dacli("status").out


@pytest.mark.parametrize(
    "spoil", [cut, lambda path: shutil.copy(next(WORK.glob("runs/*")), path)], ids=["cut", "other"]
)
def test_the_runs_outlive_their_index(dacli, spoil):
    expected = dacli(RUN).out
    spoil(WORK / "index.npz")
    for line in ("evaluate", "clean", RUN):
        assert "move it away" in one_line(dacli(line, status=2))
    (WORK / "index.npz").unlink()
    assert dacli("evaluate").out == expected
    assert "Nothing to delete" in dacli("clean").out
    assert (WORK / "index.npz").exists()
    assert dacli("evaluate").out == expected


def test_an_emptied_directory_starts_afresh(dacli):
    dacli(RUN)
    for path in WORK.glob("[!.]*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert "holds nothing yet" in dacli("status").out
    dacli(RUN)


def test_a_copy_is_independent(dacli):
    expected = dacli(RUN).out
    shutil.copytree(WORK, "copy")
    dacli("preprocess a.npz c.npz --target c -w copy")
    assert dacli("clean --format json -w copy").json["runs"] == ["source-only", "coral"]
    assert dacli("evaluate").out == expected


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_directory_can_be_read(dacli, monkeypatch):
    expected = dacli(RUN).out
    dacli("status"), dacli("predict"), dacli("clean")
    user = os.geteuid()
    # Not under pytest's own folder, which no other user may enter.
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(".", folder, dirs_exist_ok=True)
        monkeypatch.chdir(folder)
        for path in (Path(), *Path().rglob("*")):
            path.chmod(0o555)
        # Permissions do not bind root.
        os.seteuid(user or 65534)
        try:
            assert dacli("evaluate").out == dacli(RUN).out == expected
            dacli("status"), dacli("predict")
            assert "Permission denied" in one_line(dacli("adapt --method none", status=1))
        finally:
            os.seteuid(user)


def test_clean_takes_only_what_dacli_left_behind(dacli):
    dacli(RUN)
    mine = [WORK / "notes.txt", WORK / "samples/mine.npz", WORK / f"batch/runs/a-{'0' * 20}.npz"]
    left = [WORK / "runs/.dacli-0.partial", WORK / f"runs/killed-{'0' * 20}.npz"]
    for path in (*mine, *left):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("12345")
    cleaned = dacli("clean --format json").json
    assert cleaned["files"] == [{"file": str(path), "bytes": 5} for path in left]
    assert [path for path in (*mine, *left) if path.exists()] == mine


def test_clean_sums_up_a_long_list(dacli):
    dacli(RUN)
    for number in range(53):
        (WORK / f"runs/.dacli-{number}.partial").write_text("12345")
    assert re.match(r"and 3 more .* 15$", dacli("clean").out.splitlines()[51])


def test_artifacts_do_not_go_among_the_inputs(dacli):
    Path("samples").mkdir()
    for name in ("a.npz", "b.npz"):
        shutil.copy(name, "samples")
    assert "samples is yours" in one_line(dacli("preprocess samples -w .", status=2))
    assert len(list(Path("samples").iterdir())) == 2
    dacli("preprocess a.npz b.npz -w .")
    assert Path("samples/a.npz").read_bytes() == Path("a.npz").read_bytes()


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("predict -o", "pictures/a/x/000.png"),
        ("predict -o", "link.png"),
        ("predict -o", "pictures/dataset.yaml"),
        ("predict -o", "dacli-work/index.npz"),
        ("predict -w elsewhere -o", "dacli-work/runs/source-only-*"),
        ("export", "dacli-work/index.npz"),
        ("predict pictures/a --model a.npz -o", "a.npz"),
        ("lbp --output", "dacli-work/samples/a-*"),
        ("adapt --plot", "pictures/b/y/001.png"),
        ("evaluate --labels late.svg --plot", "late.svg"),
        ("run pictures -w new --plot", "pictures/a/x/000.png"),
        ("scm estimate --source one=a.npz --target b.npz -o", "a.npz"),
    ],
)
def test_an_output_never_replaces_an_input_or_an_artifact(dacli, line, file):
    draw_domains(count=3)
    Path("pictures/dataset.yaml").write_text("target: b\n")
    Path("late.svg").write_text("id,label\nx/000.png,x\n")
    Path("link.png").symlink_to("pictures/a/x/001.png")
    dacli("run pictures --size 16x12 --method none")
    [path] = Path().glob(file)
    before = path.read_bytes()
    assert "name another file" in one_line(dacli(line, path, status=2))
    assert path.read_bytes() == before


def test_files_that_steer_the_reading_are_inputs_too(dacli):
    draw_domains(count=3)
    shutil.make_archive("packed", "zip", "pictures")
    Path("pictures/b/labels.csv").write_text("file,label\nx/000.png,y\n")
    Path("bad.txt").write_text("a/x/001.png\n")
    dacli("run packed.zip/a pictures/b --target b --exclude bad.txt --size 16x12 --method none")
    for file in ("packed.zip", "pictures/b/labels.csv", "bad.txt"):
        assert "is an input" in one_line(dacli("predict -o", file, status=2))
    for _ in range(2):
        dacli("predict -o labels.csv")


def test_predictions_beside_the_data_can_be_written_again(dacli):
    dacli("run . --target c --method none")
    Path("labels.csv").touch(0o600)
    for _ in range(2):
        dacli("predict -o labels.csv")
    assert Path("labels.csv").read_text() == dacli("predict").out
    assert os.name != "posix" or Path("labels.csv").stat().st_mode & 0o777 == 0o600
    assert "is an input of dacli-work" in one_line(dacli("predict -o ./c.npz", status=2))
