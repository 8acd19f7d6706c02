import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from dacli.ingest import ReadOptions, parse_input, survey
from tests.ingest.helpers import all_notes, labels_by_id

PICTURES = ("a/top/1.png", "a/side/2.png", "b/1.png", "b/2.png")


@pytest.fixture
def pack(draw):
    """Pack files of the folder r under other names."""
    draw(*(f"r/{name}" for name in PICTURES))

    def pack(name, members, method=zipfile.ZIP_STORED):
        with zipfile.ZipFile(name, "w", method) as archive:
            for member, file in members.items():
                archive.writestr(member, Path("r", file).read_bytes())
        return name

    return pack


def patch(name, old, new):
    content = Path(name).read_bytes()
    assert old in content
    Path(name).write_bytes(content.replace(old, new))


@pytest.mark.parametrize("top", ["", "./", "/", "donuts/", "../donuts/", "home\\me\\donuts\\"])
def test_an_archive_is_read_like_its_folder(pack, write, read, top):
    write("r/dataset.yaml", "target: b")
    write("r/b/labels.csv", "file,label\n2.png,top\n")
    members = {top + name: name for name in (*PICTURES, "dataset.yaml", "b/labels.csv")}
    members[top.removesuffix("donuts/") + "__MACOSX/a/._1.png"] = "dataset.yaml"
    pack("d.ZIP", members, zipfile.ZIP_DEFLATED)
    before = set(Path().rglob("*"))
    packed, plain = read("d.ZIP"), read("r")
    assert (labels_by_id(packed), packed.target) == (labels_by_id(plain), "b")
    np.testing.assert_array_equal(packed.domains[0].samples, plain.domains[0].samples)
    assert len({survey([parse_input(p)], ReadOptions()).digest for p in ("d.ZIP", "r")}) == 1
    assert set(Path().rglob("*")) == before


@pytest.mark.parametrize("paths", [["z"], ["z/s.zip", "z/t.zip"], ["s=z/s.zip/s", "z/t.zip"]])
def test_one_archive_per_domain(pack, read, paths):
    Path("z").mkdir()
    pack("z/s.zip", {"s/donut/1.png": "b/1.png"})
    pack("z/t.zip", {"pics/images/donut/1.png": "b/2.png", "README.txt": "b/2.png"})
    found = {domain.name: domain.labels.tolist() for domain in read(*paths).domains}
    assert found == {"s": ["donut"], "t": ["donut"]}


def test_lists_and_tables_in_archives(pack, write, read):
    write("r/a.txt", "a/top/1.png 4\n")
    shutil.make_archive("lists", "zip", base_dir="r")
    assert labels_by_id(read("lists.zip")) == {"lists": {"top/1.png": "4"}}
    write("r/t.csv", "x,label\n1,a\n2,b\n")
    np.savez("r/m.npz", X=[[1.0], [2.0]], y=["a", "b"])
    paths = (
        pack("one.csv.zip", {"data.csv": "t.csv"}),
        pack("z.zip", {"u.csv": "t.csv", "v.npz": "m.npz"}),
    )
    found = {domain.name: domain.samples.tolist() for domain in read(*paths).domains}
    assert found == {name: [[1], [2]] for name in ("one", "u", "v")}


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_without_the_unicode_flag(pack, read, encoding):
    stored = "größe".encode(encoding)
    stand_in = "Q" * len(stored)
    patch(pack("d.zip", {f"d/{stand_in}/1.png": "b/1.png"}), stand_in.encode(), stored)
    dataset = read("d=d.zip")
    assert dataset.domains[0].labels.tolist() == ["größe"]
    assert ("code page 437" in all_notes(dataset)) == (encoding == "cp437")


def test_embed_finds_the_pictures_of_archives_and_lists(pack, write, dacli):
    write("r/a.list", "a/side/2.png 1\na/top/1.png 2\n")
    pack("d.zip", {f"d/{name}": name for name in PICTURES})
    features = []
    for number, paths in enumerate(["r/a r/b", "d.zip", "r/a.list d.zip/d/b"]):
        dacli(f"preprocess {paths} -w w{number}")
        assert dacli(f"embed --model hog --format json -w w{number}").json["computed"] == 4
        with np.load(next(Path(f"w{number}").glob("features/embed*"))) as stored:
            features.append([stored["X0"], stored["X1"]])
    np.testing.assert_array_equal(features[1:], [features[0]] * 2)


def test_members_outside_the_archive_are_passed_over(pack, read):
    dataset = read(pack("d.zip", {"d/1.png": "b/1.png", "../x.png": "b/2.png"}))
    assert labels_by_id(dataset) == {"d": {"1.png": ""}}
    assert "outside the archive: ../x.png" in all_notes(dataset)
    assert not Path("../x.png").exists()


def test_archives_that_cannot_be_read(pack, read, refusal):
    members = {"1.png": "b/1.png", "2.png": "b/2.png"}
    assert "Deflate" in refusal(pack("d.zip", members, zipfile.ZIP_BZIP2))
    patch(pack("d.zip", members), b"\x14\x03\x14\x00\x00\x00", b"\x14\x03\x14\x00\x01\x00")
    assert "1.png is encrypted" in refusal("d.zip")
    patch(pack("d.zip", members), b"2.png", b"1.png")
    assert "1.png is there twice" in refusal("d.zip")
    picture = Path("r/b/2.png").read_bytes()
    patch(pack("d.zip", members), picture, picture[::-1])
    assert "d.zip/2.png (Damaged in the archive)" in refusal("d.zip")
    assert read("d.zip", skip_unreadable=True).domains[0].ids.tolist() == ["1.png"]
    assert "levels of folders" in refusal(pack("e.zip", {"a/" * 30_000 + "1.png": "b/1.png"}))
    shutil.copy("d.zip", "r")
    assert "archive in an archive" in refusal(pack("e.zip", {"d.zip": "d.zip"}))
