import shutil

import numpy as np
import pytest
from PIL import Image

from tests.ingest.helpers import all_notes, labels_by_id

CLOCK, BED = "Alarm Clock/my 1.jpg", "Bed/2.jpg"


@pytest.fixture
def home(draw):
    draw(f"r/Real World/{CLOCK}", f"r/Real World/{BED}", "r/Real World/Bed/unlisted.jpg")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r/Real_World.txt", f"Real World/{BED} 7\nReal World/{CLOCK} 0\n"),
        ("r/lists/Real_World.txt", f"Real World/{BED}\t7\r\n\r\n# a\r\nReal World/{CLOCK}  0 "),
        ("r/lists/Real_World.txt", f"../Real World/{BED} 7\n../Real World/{CLOCK} 0\n"),
        ("r/Real_World.txt", f"/data/x/Real World/{BED} 7\n/data/x/Real World/{CLOCK} 0\n"),
        ("r/Real_World.txt", f'"Real World\\{BED}" 7\n"Real World\\{CLOCK}" 0\n'.encode("utf-16")),
        ("r/lists/new/Real_World.txt", f"Real World/{BED} 7\nReal World/{CLOCK} 0\n"),
        ("r/Real_World.csv", f"file;label\nReal World/{BED};7\nReal World/{CLOCK};0\n"),
        ("r/Real World/Real_World.txt", f"{BED} 7\n{CLOCK} 0\n{BED} 7\n"),
    ],
)
def test_a_list_gives_its_pictures_in_its_order(home, write, read, name, text):
    (domain,) = read(write(name, text), size=(8, 6)).domains
    assert (domain.name, domain.ids.tolist()) == ("Real_World", [BED, CLOCK])
    assert domain.labels.tolist() == ["7", "0"]
    np.testing.assert_array_equal(domain.samples[1], Image.open(f"r/Real World/{CLOCK}"))


def test_a_folder_is_read_by_its_lists_but_not_by_a_note(draw, write, read):
    draw("r/a/dog/1.jpg", "r/a/dog/2.jpg", "r/b/dog/1.jpg")
    write("r/b.txt", "b/dog/1.jpg\n")
    assert len(read("r").domains[0].ids) == 2
    write("r/a.txt", "a/dog/2.jpg 5\n")
    assert labels_by_id(read("r")) == {"a": {"dog/2.jpg": "5"}, "b": {"dog/1.jpg": ""}}


def test_mistakes(home, write, read, refusal):
    good = f"Real World/{BED} 7\n"
    assert "line 2: 'oops 3' is not" in refusal(write("r/l.txt", good + "oops 3\n"))
    assert "where its paths start" in refusal(write("r/l.txt", "x" * 300 + "/1.jpg 1"))
    assert "both '7' and '8'" in refusal(write("r/l.txt", f"{good}Real World/{BED} 8\n"))
    assert "Bed/9.jpg (missing" in refusal(write("r/l.txt", good + "Real World/Bed/9.jpg 7\n"))
    assert read("r/l.txt", skip_unreadable=True).domains[0].ids.tolist() == [BED]


@pytest.mark.parametrize("table", ["r/labels.csv", "r/a/labels.csv", "r/a/donut/labels.csv"])
def test_a_label_table_lies_over_a_list(draw, write, read, table):
    draw("r/a/donut/1.jpg", "r/a/donut/2.jpg")
    write(table, "file,label\n1.jpg,top\n")
    dataset = read(write("r/a_train.txt", "a/donut/1.jpg 93\na/donut/2.jpg 93\n"))
    assert labels_by_id(dataset) == {"a_train": {"donut/1.jpg": "top", "donut/2.jpg": ""}}
    assert "they replace 93" in all_notes(dataset)


def test_domainnet_lists_with_their_archives(real_data, draw, write, read):
    for name in ("sketch", "painting"):
        lines = (real_data / f"domainnet_lists/{name}.txt").read_text()
        write(f"r/{name}.txt", lines)
        draw(*(line.split()[0] for line in lines.splitlines()))
        shutil.make_archive(f"r/{name}", "zip", base_dir=name)
    painting, sketch = read("r", size=(8, 6)).domains
    assert ((sketch.labels == "93").sum(), (painting.labels == "93").sum()) == (127, 373)
    assert sketch.ids[0] == "dolphin/sketch_093_000043.jpg"
