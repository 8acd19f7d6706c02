import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dacli.core.errors import InputError
from dacli.core.recipe import feature_names, matrix_recipe
from dacli.ingest import ReadOptions, encode_frame, read_frames, read_new
from dacli.pipeline.preprocess import preprocess, stored_recipe
from dacli.store.artifact import read_artifact, write_artifact
from dacli.store.workdir import Workdir

NAMED = "key,size,colour,zone,label\nk1,1.5,red,01,a\nk2,2,blue,2,b\n"


@pytest.fixture
def new(read, write):
    """Read `content` by the recipe of `earlier`, after that went through JSON."""

    def new(earlier, content, **options):
        recipe = json.loads(json.dumps(read(write("s.csv", earlier), **options).recipe))
        return read_new(Path(write("new.csv", content)), recipe).domain

    return new


def test_columns_match_by_name_and_unseen_levels_are_zeros(new):
    content = "Stock list\n\nZone;extra; COLOUR ;label;size;key\n2.0;x;Red;?;3,5;p\n01;y;pink;;;q\n"
    domain = new(NAMED, content, categorical=("zone",), id="key")
    np.testing.assert_array_equal(domain.samples, [[3.5, 0, 1, 0, 1], [np.nan, 0, 0, 1, 0]])
    assert (domain.ids.tolist(), domain.labels.tolist()) == (["p", "q"], ["", ""])
    assert "pink" in domain.notes[-1]


def test_nothing_is_decided_anew(new):
    counting = "x,z\n" + "".join(f"{row},w{row}\n" for row in range(30))
    domain = new("x,z,label\n5,w1,a\n9,w2,b\n", counting)
    assert domain.samples[:3].tolist() == [[0, 0, 0], [1, 1, 0], [2, 0, 1]]
    assert new("x,z,label\n5,u,a\n9,v,b\n", "x,z\n,v\n").samples[0, 1:].tolist() == [0, 1]


@pytest.mark.parametrize("content", ["a,3,v", "3,v\n", "3,v,,\n", ",3,v\n"])
def test_one_row_without_a_header_with_or_without_its_label(new, content):
    assert new("a,1,u\nb,2,v\n", content, label="1").samples.tolist() == [[3, 0, 1]]


def test_the_earlier_decimal_mark_settles_a_doubt(new):
    earlier = "x;z;label\n1,5;2;a\n"
    assert new(earlier, "x;z\n1,234;2\n").samples.tolist() == [[1.234, 2]]
    assert new(earlier, "x,z\n1.234,2\n").samples.tolist() == [[1.234, 2]]


@pytest.mark.parametrize(
    ("earlier", "content", "message"),
    [
        ("y,u,v\na,1,2\n", "u,w\n1,2\n", r"lacks the column 'v' \(it has w\)"),
        ("y,u,v\na,1,2\n", "u,v\n1,low\n", "line 2, column 'v': 'low' is not a number"),
        ("a,1,2\nb,3,4\n", "1\n", "has 1 columns, and the model takes 2 or 3"),
        ("a,1,2\nb,3,4\n", "1,2,\n", "could be counted in two ways"),
    ],
)
def test_a_table_that_does_not_fit(new, earlier, content, message):
    with pytest.raises(InputError, match=message):
        new(earlier, content, label="1")


def test_svmlight_keeps_its_width_and_first_index(new):
    domain = new("a 0:1 2:1\n", "? 1:5 7:1\n")
    assert domain.samples.tolist() == [[0, 5, 0]]
    assert "Features 3 to 7 are not used" in domain.notes[0]
    with pytest.raises(InputError, match="from 0"):
        new("a 1:1 2:1\n", "a 0:5\n")


def test_matrices_are_turned_to_the_width(write):
    rows = np.arange(6.0).reshape(2, 3)
    np.savez("turned.npz", X=rows.T, u=[1, 2], v=[3, 4])
    np.save("one.npy", rows[0])
    write("named.csv", ",a,b,c,label\n0,0,1,2,u\n1,3,4,5,v\n")
    for name, count in (("turned.npz", 2), ("one.npy", 1), ("named.csv", 2)):
        assert (read_new(Path(name), matrix_recipe(3)).domain.samples == rows[:count]).all()
    with pytest.raises(InputError, match="holds 2 features, but the model was fitted on 4"):
        read_new(Path("turned.npz"), matrix_recipe(4))


def test_pictures_in_folders_or_alone(read, draw, write):
    draw("d/top/1.png", "d/side/2.png")
    dataset = read("one=d", size=(5, 4))
    (earlier,) = dataset.domains
    np.testing.assert_array_equal(
        read_new(Path("d"), dataset.recipe).domain.samples, earlier.samples
    )
    alone = read_new(Path("d/top/1.png"), dataset.recipe).domain
    np.testing.assert_array_equal(alone.samples, earlier.samples[1:])
    draw("deep/2024/jan/a/1.png", "deep/2024/feb/a/2.png")
    deep = read_new(Path("deep"), dataset.recipe).domain
    assert deep.ids.tolist() == ["2024/feb/a/2.png", "2024/jan/a/1.png"]
    with pytest.raises(InputError, match="holds a table, but the model was fitted on pictures"):
        read_new(Path(write("t.csv", NAMED)), dataset.recipe)


def test_data_frames_follow_the_rules_of_files(write):
    source = pd.DataFrame(
        {
            "y": pd.array([1, None], dtype="Int64"),
            "colour": ["red", None],
            "zone": pd.Categorical([7, 3]),
            "day": pd.to_datetime(["2020-01-01", "2020-01-02"]),
        },
        index=[5, 5],
    )
    target = pd.DataFrame({"ZONE": [3.0], "colour": ["blue"], "y": [2.5]})
    frames = read_frames({"X_source": source, "X_target": target})
    assert feature_names(frames.recipe) == ["y", "colour=blue", "colour=red", "zone=3", "zone=7"]
    np.testing.assert_array_equal(frames.samples[0], [[1, 0, 1, 0, 1], [np.nan] * 3 + [1, 0]])
    assert encode_frame(target, frames.recipe).samples.tolist() == [[2.5, 1, 0, 1, 0]]
    from_file = read_new(Path(write("t.csv", "zone,colour,y\n3,blue,2.5\n")), frames.recipe)
    assert from_file.domain.samples.tolist() == [[2.5, 1, 0, 1, 0]]
    with pytest.raises(InputError, match="X, row 1, column 'y': 'many' is not a number"):
        encode_frame(target.assign(y="many"), frames.recipe)


def test_the_recipe_is_stored_with_the_samples(write, read):
    with Workdir(Path("w")) as work:
        flags = {"sources": [], "target": None}
        done = preprocess(work, [write("s.csv", NAMED)], ReadOptions(), flags)
    stored = stored_recipe(Workdir(Path("w")), done.dataset["domains"][0]["samples"])
    assert stored == read("s.csv").recipe


def test_a_header_over_an_empty_column_keeps_its_width(new):
    with pytest.raises(InputError, match="has 4 columns"):
        new("a,1,2\nb,3,4\n", "p,q,r,s\n1,2,3,\n", label="1")


def test_samples_stored_without_a_recipe_get_one(write):
    def run():
        with Workdir(Path("w")) as work:
            flags = {"sources": [], "target": None}
            done = preprocess(work, [write("s.csv", NAMED)], ReadOptions(), flags)
        return done.dataset["domains"][0]["samples"]

    file = run()
    stored = read_artifact(Path("w", file))
    del stored.meta["recipe"]
    write_artifact(Path("w", file), stored)
    with pytest.raises(InputError, match="preprocess"):
        stored_recipe(Workdir(Path("w")), file)
    assert run() == file
    assert stored_recipe(Workdir(Path("w")), file)["table"]["label"] == "label"
