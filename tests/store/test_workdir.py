import errno
import json
import time

import numpy as np
import pytest

from dacli.core.errors import InputError
from dacli.store.artifact import Artifact, digest, read_artifact, write_artifact
from dacli.store.export import ChunkedArray, export_arrays
from dacli.store.workdir import Workdir, file_name

VALUES = Artifact({"stage": "test"}, {"values": np.arange(1000.0)})


def test_a_failed_write_keeps_the_old_file_and_leaves_no_other(tmp_path, monkeypatch):
    path = tmp_path / "a.npz"
    write_artifact(path, VALUES)

    def fill_the_disk(file, **_):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "savez", fill_the_disk)
    with pytest.raises(OSError, match=r"No space left.*a\.npz"):
        write_artifact(path, VALUES)
    assert read_artifact(path).arrays["values"][-1] == 999
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-30], lambda data: data[:5000] + b"\1\2" + data[5002:], lambda _: b""],
)
def test_damage_is_refused_by_name(tmp_path, damage):
    path = tmp_path / "a.npz"
    write_artifact(path, VALUES)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=r"a\.npz is damaged"):
        read_artifact(path)


def test_pickles_and_newer_formats_are_refused(tmp_path):
    np.savez(tmp_path / "a", meta=json.dumps({"format": 1}), values=np.array([{}]))
    with pytest.raises(InputError, match="not written by dacli"):
        read_artifact(tmp_path / "a.npz")
    np.savez(tmp_path / "a", meta=json.dumps({"format": 999}))
    with pytest.raises(InputError, match=r"format 999.*upgrade"):
        read_artifact(tmp_path / "a.npz")


@pytest.mark.parametrize(
    "write",
    [
        lambda path: write_artifact(path, VALUES),
        lambda path: export_arrays(path, {"values": ChunkedArray.whole(np.arange(9))}),
    ],
    ids=["artifact", "export"],
)
def test_a_file_gets_the_name_given_and_no_date(tmp_path, monkeypatch, write):
    write(tmp_path / "first")
    monkeypatch.setattr(time, "time", lambda: 4e9)
    write(tmp_path / "later")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "later").read_bytes()


def test_digests_follow_content_shape_and_type():
    x = np.zeros((2, 4))
    variants = [x, x.reshape(4, 2), x.view(np.int64), x + np.eye(2, 4)]
    assert len(set(map(digest, variants))) == 4
    assert digest(np.asfortranarray(variants[-1]), {"a": 1, "b": 2}) == digest(
        variants[-1], {"b": 2, "a": 1}
    )


def test_nothing_is_written_when_the_block_fails(tmp_path):
    with pytest.raises(KeyboardInterrupt), Workdir(tmp_path / "work") as work:
        work.add("runs/a.npz", VALUES)
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_commands_at_once_keep_each_others_changes(tmp_path):
    with Workdir(tmp_path) as first, Workdir(tmp_path) as second:
        first.change(lambda index: index["runs"].append("first"))
        second.change(lambda index: index["runs"].append("second"))
    assert Workdir(tmp_path).index["runs"] == ["second", "first"]


def test_a_name_cannot_leave_its_folder():
    assert file_name("runs", "../../X y", "0" * 20) == f"runs/_x_y-{'0' * 20}.npz"
