import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.ingest.helpers import all_notes, labels_by_id


@pytest.mark.parametrize(
    "text",
    [
        "top/my 2.png\n",
        "# blurred\r\n\r\na\\top\\my 2.png  # unlike 1.png\r\n".encode("utf-16"),
        "id\nMy 2.PNG\n",
        "a: top/my 2.png\n",
        '"C:\\data\\a\\top\\my 2.png"\n',
        "r/a/top/my 2.png 93\n",
        "top/my 2.png,cut off\n",
        "why;Domain;id\nblurred;a;top/my 2.png\n",
        "my 2 # cut\n",
    ],
)
def test_a_broken_picture_is_left_out_however_it_is_named(draw, write, read, text):
    draw("r/a/top/1.png", "r/b/1.png")
    write("r/a/top/my 2.png", "broken")
    dataset = read("r", exclude=write("r/bad.txt", text))
    assert labels_by_id(dataset) == {"a": {"top/1.png": "top"}, "b": {"1.png": ""}}
    assert dataset.domains[0].notes == ("Left out by bad.txt (1): top/my 2.png.",)
    assert "do not exist" not in all_notes(dataset)


def test_rows_keep_their_numbers_and_strangers_are_reported(write, read, refusal):
    for name in ("r/a.csv", "r/b.csv"):
        write(name, "x,label\n0.1,p\n0.2,q\n0.3,p\n")
    dataset = read("r", exclude=write("r/bad.csv", "a/2\nb,1 # odd\nb/9\n"))
    assert labels_by_id(dataset) == {"a": {"1": "p", "3": "p"}, "b": {"2": "q", "3": "p"}}
    assert dataset.domains[0].samples.tolist() == [[0.1], [0.3]]
    assert "do not exist (1): 'b/9'" in all_notes(dataset)
    assert "'2' could be any of a/2, b/2" in refusal("r", exclude=write("r/bad.csv", "2\n"))
    assert "leaves nothing of a" in refusal("r", exclude=write("r/bad.csv", "a/1\na/2\na/3\n"))
    assert len(read("r", exclude=write("r/bad.csv", "")).domains[0].ids) == 3
    assert "no such file" in refusal("r/a.csv", exclude="absent")


def test_pictures_in_arrays_lose_their_hashes_too(write, read):
    np.save("a.npy", np.arange(48, dtype=np.uint8).reshape(3, 4, 4))
    (whole,), (rest,) = read("a.npy").domains, read("a.npy", exclude=write("x", "2")).domains
    assert rest.originals.tolist() == whole.originals[[0, 2]].tolist()


def test_the_content_of_the_file_decides_what_is_out_of_date(dacli, donuts, write, monkeypatch):
    shutil.copytree(donuts, "project/d")
    first, second = (f"sketch/top/{p.name}" for p in sorted(donuts.glob("sketch/top/*"))[:2])
    command = "preprocess project/d -w project/w --format json --exclude project/x.txt"
    write("project/x.txt", first)
    assert [domain["samples"] for domain in dacli(command).json["domains"]] == [24, 23]
    write("project/x.txt", f"# the same\n{first}\n")
    assert dacli(command).json["unchanged"]
    Path("project").rename("moved")
    monkeypatch.chdir("moved")
    assert "changed" not in dacli("status -w w").out
    Path("x.txt").write_text(second)
    assert "changed" in dacli("status -w w").out
