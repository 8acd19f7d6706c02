"""The stage itself, with HOG as the model."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from skimage.feature import hog

from dacli.features.embedding.hog import Hog
from tests.embedded import computed, draw_domains, one_line, stored_features

PREPROCESS = "preprocess pictures --target b"


@pytest.fixture
def paths(dacli):
    paths = draw_domains()
    dacli(PREPROCESS)
    return paths


@pytest.fixture
def seen(monkeypatch):
    """The pictures that reach the model."""
    seen, prepare = [], Hog.prepare
    monkeypatch.setattr(Hog, "prepare", lambda self, p: seen.append(p) or prepare(self, p))
    return seen


def plain_hog(path):
    pixels = np.asarray(Image.open(path).resize((128, 128), Image.Resampling.BILINEAR))
    return hog(pixels, 9, (16, 16), (2, 2), channel_axis=-1)


def states(dacli):
    return {item["name"]: item["current"] for item in dacli("status --format json").json["items"]}


def test_features_are_scikit_images_of_the_colour_pictures(dacli, paths):
    assert dacli("embed --model hog --format json").json["shape"] == [1764]
    np.testing.assert_allclose(stored_features(dacli), list(map(plain_hog, paths)), atol=1e-6)


def test_pictures_in_arrays_equal_those_in_files(dacli, paths):
    for path in paths:
        Image.open(path).resize((40, 30)).save(path)
    pixels = np.array([Image.open(path) for path in paths])
    np.savez("a", X=pixels[:12], y=np.arange(12) // 6)
    np.save("b", pixels[12:] / 255)
    dacli("run a.npz b.npy --features hog")
    np.testing.assert_allclose(stored_features(dacli), list(map(plain_hog, paths)), atol=1e-6)


def test_run_equals_the_stages_and_they_use_the_newest_features(dacli, paths):
    dacli("lbp")
    dacli("embed --model hog")
    record = dacli("fit --format json").json
    assert (record["features"], record["classifier"]) == ({"kind": "hog"}, "logistic")
    dacli("adapt --features hog")
    dacli("run pictures --target b --features hog -w other")
    assert dacli("predict").out == dacli("predict -w other").out
    assert "run `dacli lbp` first" in one_line(dacli("fit --features lbp", status=2))

    dacli("lbp --threshold auto")
    assert "its features were hog, now lbp" in dacli("evaluate", status=2).err
    assert "`dacli embed --model hog` first" in one_line(dacli("fit --features hog", status=2))
    dacli("embed --model hog")
    assert states(dacli) == dict.fromkeys(["a", "b", "hog", "source-only", "auto"], True)


def test_no_picture_is_embedded_twice(dacli, paths, seen):
    shutil.copy(paths[0], "pictures/b/y/copy.png")
    dacli(PREPROCESS)
    assert computed(dacli, "hog") == len(seen) == 24
    assert "up to date" in dacli("embed --model hog --target a").err

    paths[1].rename("pictures/a/y/moved.png")
    Image.new("RGB", (9, 9), "teal").save("pictures/b/x/new.png")
    dacli(f"{PREPROCESS} --size 20x20")
    assert "run `dacli embed --model hog` again" in one_line(dacli("fit", status=2))
    dacli("clean")
    assert computed(dacli, "hog") == 1
    assert len(seen) == 25
    expected = list(map(plain_hog, sorted(Path("pictures").rglob("*.png"))))
    np.testing.assert_allclose(stored_features(dacli), expected, atol=1e-6)
    assert computed(dacli, "hog", "--force") == 25


def test_threads_change_no_feature(dacli):
    draw_domains(20)
    results = []
    for jobs in (1, 3):
        dacli(f"run pictures --target b --features hog --jobs {jobs} -w {jobs}")
        results.append(stored_features(dacli, "-w", jobs))
    np.testing.assert_array_equal(*results)


def test_colours_with_the_same_grey_are_told_apart(dacli, paths):
    def paint(path, colour):
        picture = Image.new("RGB", (40, 40), (76, 76, 76))
        picture.paste(colour, (5, 5, 25, 30))
        picture.save(path)
        return picture.convert("L").tobytes()

    assert paint(paths[-1], (76, 76, 76)) == paint(paths[-2], (255, 0, 0))
    dacli("run pictures --target b --features hog --method none")
    first, second = dacli("predict").rows[-2:]
    assert first["p_x"] != second["p_x"]

    paint(paths[-1], (0, 130, 0))
    dacli(PREPROCESS)
    assert states(dacli) == {"a": True, "b": True} | dict.fromkeys(
        ["hog", "source-only", "none"], False
    )
    assert computed(dacli, "hog") == 1


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda paths: shutil.copy(paths[0], paths[-1]), "have changed"),
        (lambda paths: paths[0].unlink(), "have changed"),
        (lambda _: shutil.rmtree("pictures"), "no longer"),
    ],
)
def test_other_files_than_were_read_are_not_embedded(dacli, paths, spoil, cause):
    dacli("run pictures --target b --features hog -w done")
    spoil(paths)
    assert cause in one_line(dacli("embed --model hog", status=2))
    assert not Path("dacli-work/features").exists()
    assert cause in dacli("embed --model hog -w done").err
    dacli("adapt --method ot -p reg=0 -w done")


def test_pictures_that_were_skipped_stay_skipped(dacli, paths):
    paths.pop(3).write_text("cut")
    dacli("run pictures --target b --features hog --skip-unreadable")
    np.testing.assert_allclose(stored_features(dacli), list(map(plain_hog, paths)), atol=1e-6)


STALLS_IN_THE_THIRD_BATCH = """
import itertools, sys
from dacli.cli.app import main
from dacli.features.embedding.hog import Hog
from dacli.store import vectors

def stalling(self, prepared, calls=itertools.count(1), real=Hog.vectors):
    if next(calls) == 3:
        print("stalled", flush=True)
        sys.stdin.read()
    return real(self, prepared)

vectors._SECONDS_BETWEEN_SAVES = -1
Hog.vectors = stalling
main()
"""


@pytest.mark.parametrize("command", ["embed --model", "run pictures --target b -w new --features"])
def test_a_killed_command_goes_on_where_it_stopped(dacli, seen, command):
    paths = draw_domains(15)
    dacli(PREPROCESS)
    call = [sys.executable, "-c", STALLS_IN_THE_THIRD_BATCH, *command.split(), "hog", "--jobs=1"]
    with subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"stalled\n"
        process.kill()
    assert "hog" not in states(dacli)
    dacli("clean")
    dacli(command, "hog")
    assert len(seen) == len(paths) - 2 * Hog.batch_size
    features = stored_features(dacli, *(["-w", "new"] if "new" in command else []))
    np.testing.assert_allclose(features, list(map(plain_hog, paths)), atol=1e-6)


def test_a_failure_keeps_the_batches_before_it(dacli, paths, monkeypatch):
    real = Hog.vectors
    with monkeypatch.context() as patch:
        patch.setattr(Hog, "vectors", lambda s, p: real(s, p) * (1 if len(p) == 16 else np.nan))
        assert "not finite" in one_line(dacli("embed --model hog", status=1))
    assert computed(dacli, "hog") == 8


def test_damaged_files_are_made_again(dacli, paths):
    dacli("embed --model hog")
    expected = stored_features(dacli)
    for pattern, count in (("embed-*", 0), ("*", 24)):
        for path in Path("dacli-work/features").glob(pattern):
            path.write_bytes(path.read_bytes()[:-40])
        assert "is damaged" in dacli("fit", status=2).err
        assert computed(dacli, "hog") == count
        np.testing.assert_array_equal(stored_features(dacli), expected)


def test_clean_drops_the_vectors_of_pictures_that_are_gone(dacli, paths):
    dacli("embed --model hog")
    for path in paths:
        Image.open(path).rotate(90).save(path)
    dacli(PREPROCESS)
    dacli("lbp")
    dacli("clean")
    assert [path.name[:4] for path in Path("dacli-work/features").iterdir()] == ["lbp-"]


def test_no_label_is_read(dacli, paths):
    shutil.rmtree("dacli-work/labels")
    assert computed(dacli, "hog") == 24


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("embed --model hgo", "unknown model 'hgo'; give hog"),
        ("embed --model ./no/such/folder", "unknown model"),
        ("embed --model pictures", "has no config.json"),
        ("embed --model hog --device gpu", "cuda"),
        ("run pictures --features hog --threshold 0.2", "belong to --features lbp"),
        ("run a.npz b.npz --target b --features hog", "need pictures"),
    ],
)
def test_wrong_calls(dacli, paths, tables, line, cause):
    assert cause in one_line(dacli(line, status=2))


def test_without_the_extra_the_message_names_this_checkout(dacli, paths, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    Path("own").mkdir()
    Path("own/config.json").write_text('{"architecture": "resnet18"}')
    Path("own/model.safetensors").touch()
    for line in ("embed", "embed --model own"):
        assert f"{Path(__file__).parents[2]}[deep]'`" in one_line(dacli(line, status=2))


@pytest.mark.parametrize("colours", [(0, 1), (1, 0)])
def test_hog_picks_scikit_images_colour_among_equally_steep_ones(colours):
    pixels = np.zeros((128, 128, 3), np.uint8)
    for colour, (down, right) in zip(colours, [(15, 113), (63, 95)], strict=True):
        pixels[41, 40, colour], pixels[40, 41, colour] = down, right
    expected = hog(pixels, 9, (16, 16), (2, 2), channel_axis=-1)
    np.testing.assert_allclose(Hog().vectors([pixels])[0], expected, atol=1e-6)
