import os
import sys
from pathlib import Path

import pytest

from dacli.core.errors import InputError
from dacli.ingest import Input, ReadOptions, parse_input
from tests.ingest.helpers import labels_by_id


def test_root_mixes_labelled_unlabelled_and_partly_labelled_domains(draw, read):
    draw("r/a/top/2.png", "r/a/side/1.png", "r/b/1.png", "r/c/top/1.png", "r/c/2.png", "r/logo.png")
    dataset = read("r")
    assert labels_by_id(dataset) == {
        "a": {"side/1.png": "side", "top/2.png": "top"},
        "b": {"1.png": ""},
        "c": {"2.png": "", "top/1.png": "top"},
    }
    assert dataset.domains[0].ids.tolist() == ["side/1.png", "top/2.png"]
    assert "logo.png" in dataset.notes[0]


@pytest.mark.parametrize("paths", [["o"], ["o/a", "o/b"], ["o/a/images", "o/b/images"]])
def test_images_level_is_neither_label_nor_domain(draw, read, paths):
    draw("o/a/images/bike/1.png", "o/a/images/mug/1.png", "o/b/images/bike/1.png")
    found = {domain.name: domain.labels.tolist() for domain in read(*paths).domains}
    assert found == {"a": ["bike", "mug"], "b": ["bike"]}


def test_images_level_above_the_domains(draw, read):
    draw("r/images/a/top/1.png", "r/images/b/1.png")
    assert labels_by_id(read("r")) == {"a": {"top/1.png": "top"}, "b": {"1.png": ""}}


def test_one_level_of_folders_is_domains_alone_and_labels_beside_another(draw, read):
    draw("a/top/1.png", "a/side/1.png", "b/1.png")
    alone = read("a")
    assert labels_by_id(alone) == {"side": {"1.png": ""}, "top": {"1.png": ""}}
    assert "NAME=PATH" in alone.notes[0]
    as_labels = {"side/1.png": "side", "top/1.png": "top"}
    assert labels_by_id(read("a", "b"))["a"] == as_labels
    assert labels_by_id(read("x=a")) == {"x": as_labels}
    assert labels_by_id(read(Input(Path("a"), one_domain=True))) == {"a": as_labels}


def test_folders_that_match_no_other_labels_are_ambiguous(draw, read, refusal):
    draw("a/top/1.png", "a/side/1.png", "b/day/1.png", "b/night/1.png")
    assert "NAME=b" in refusal("a=a", "b")
    assert read("a=a", "b=b").domains[1].labels.tolist() == ["day", "night"]
    renamed = read("a=a", "b", relabel=(("day", "top"),))
    assert renamed.domains[1].labels.tolist() == ["top", "night"]


def test_a_subfolder_in_a_label_does_not_turn_labels_into_domains(draw, read, refusal):
    draw("a/dog/1.png", "a/dog/more/2.png", "a/cat/1.png", "b/dog/1.png", "b/cat/1.png")
    assert "NAME=a" in refusal("a", "b=b")
    domain = read("a=a", "b").domains[0]
    assert domain.labels.tolist() == ["cat", "dog", "dog"]
    assert "dog/more/2.png" in domain.notes[0]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_from_an_old_windows_archive_become_text(draw, read):
    draw(os.fsdecode("a/côté/café.png".encode("cp1252")))
    assert labels_by_id(read("a=a")) == {"a": {"côté/café.png": "côté"}}


def test_split_folders_never_become_labels(draw, refusal):
    draw("r/a/train/dog/1.png", "r/a/train/cat/1.png")
    assert "NAME=r/a/train" in refusal("r")


def test_junk_loops_and_work_directories_are_passed_over(draw, write, read):
    draw("r/a/top/1.png", "r/a/top/no-extension", "r/b/1.png")
    draw("r/a/.ipynb_checkpoints/1.png", "r/__MACOSX/a/1.png", "r/old/plot.png")
    for name in ("r/a/top/._1.png", "r/a/Thumbs.db", "r/old/index.npz"):
        write(name, "x")
    write("r/old/samples/x", "x")
    write("r/a/docs/notes.txt", "BMI is not a bitmap")
    Path("r/a/top/up").symlink_to("../..")
    dataset = read("r")
    assert labels_by_id(dataset) == {
        "a": {"top/1.png": "top", "top/no-extension": "top"},
        "b": {"1.png": ""},
    }
    assert dataset.notes == ()
    assert dataset.domains[0].notes == (
        "Passed over as holding no picture: docs/notes.txt, top/up.",
    )


def test_a_folder_of_tables_gives_one_domain_per_file(draw, write, read):
    for name in ("r/b.csv", "r/a.v2.csv"):
        write(name, "x,label\n1,a\n2,b\n")
    write("r/README.txt", "Two tables.")
    draw("r/plot.png")
    dataset = read("r")
    assert [domain.name for domain in dataset.domains] == ["a.v2", "b"]
    assert "README.txt, plot.png" in dataset.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.xlsx", b"PK", "damaged"),
        ("a.parquet", b"PAR1", "damaged"),
        ("a.zip", b"PK", "not a whole zip"),
        ("a.npy.gz", b"", "unpack"),
        ("a.tar.gz", b"", "unpack"),
        ("a.mat", b"MATLAB 7.3 MAT-file", "damaged"),
        ("a.txt", b"s/donut/my 1.jpg 93\ns/donut/my 2.jpg 93\n", "where its paths start"),
        ("a.csv", b"file,label\n1.jpg,top\n2.jpg,side\n", "where its paths start"),
        ("a.png", b"", "give the folder"),
    ],
)
def test_forms_that_are_not_read_say_what_to_do(write, refusal, name, content, advice):
    message = refusal(write(name, content))
    assert name in message
    assert advice in message


def test_forms_that_are_not_read_are_refused_inside_folders_too(draw, write, refusal):
    write("tables/a.csv", "x,label\n1,a\n")
    assert write("tables/b.xlsx", "PK") in refusal("tables")


def test_domains_that_do_not_fit_together(draw, write, refusal):
    draw("r/a/top/1.png", "other/a/1.png")
    assert "both give a domain called 'a'" in refusal("r", "other/a")
    assert "holds pictures but t.csv" in refusal("r", write("t.csv", "x,label\n1,a\n"))
    assert "--label" in refusal("r", label="kind")
    assert "no such file" in refusal("absent")
    Path("r/b").mkdir()
    assert "r/b: this domain is empty" in refusal("r")
    assert "found nothing" in refusal("r/b")


def test_parse_input(write):
    assert parse_input("x=a=b.csv") == Input(Path("a=b.csv"), "x")
    assert parse_input(write("lr=0.1.csv", "")) == Input(Path("lr=0.1.csv"))
    for text in ("", "=a", "a="):
        with pytest.raises(InputError, match="NAME=PATH"):
            parse_input(text)


@pytest.mark.parametrize("options", [{"size": (2, 9)}, {"decimal": ";"}, {"samples_in": "up"}])
def test_options_are_checked(options):
    with pytest.raises(InputError, match="must be"):
        ReadOptions(**options)
