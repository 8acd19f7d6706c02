import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from dacli.core.errors import InputError
from dacli.ingest import Input, ReadOptions, read_dataset, survey
from dacli.ingest.colour import array_colour, read_colour
from dacli.ingest.originals import Originals

FLAG = np.uint8([[[255, 0, 0], [0, 255, 0], [0, 0, 255]], [[0, 0, 0], [255, 255, 0], [0, 0, 0]]])
LEVELS = np.uint8([[20, 90, 140], [200, 60, 230]])


def decoded(image, format="PNG", **settings):
    file = io.BytesIO()
    image.save(file, format=format, **settings)
    picture = read_colour(file, Path("picture"))
    assert picture.mode == "RGB"
    return np.asarray(picture)


@pytest.mark.parametrize(("mode", "format"), [("P", "GIF"), ("CMYK", "TIFF"), ("RGBA", "PNG")])
def test_modes_give_the_same_colours(mode, format):
    np.testing.assert_array_equal(decoded(Image.fromarray(FLAG).convert(mode), format), FLAG)


def test_lab_keeps_its_colours():
    picture = decoded(Image.fromarray(FLAG).convert("LAB"), "TIFF")
    assert picture[0].argmax(axis=1).tolist() == [0, 1, 2]


def test_transparency_lies_on_white():
    alpha = np.uint8([[255, 0, 51], [255, 0, 0]])
    picture = decoded(Image.fromarray(np.dstack([FLAG, alpha])))
    assert picture[0].tolist() == [[255, 0, 0], [255, 255, 255], [204, 204, 255]]


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
def test_exif_rotation_is_applied(format):
    exif = Image.Exif()
    exif[0x0112] = 6
    np.testing.assert_array_equal(decoded(Image.fromarray(np.rot90(FLAG)), format, exif=exif), FLAG)


@pytest.mark.parametrize("deep", [LEVELS * np.uint16(257), LEVELS / np.float32(255)])
def test_a_deep_copy_gives_the_same_picture(deep):
    expected = np.dstack([LEVELS] * 3)
    np.testing.assert_array_equal(decoded(Image.fromarray(deep), "TIFF"), expected)
    np.testing.assert_array_equal(array_colour(np.dstack([deep] * 3)), expected)


@pytest.mark.parametrize(("low", "high"), [(0, 4095), (30000, 30100), (-1, 1), (0, 1.01), (0, 16)])
def test_levels_on_no_usual_scale_are_stretched(low, high):
    levels = low + (high - low) * np.array([[0, 0.2, 1]])
    assert np.asarray(array_colour(levels))[0, :, 0].tolist() == [0, 51, 255]


@pytest.mark.parametrize(("level", "shown"), [(1.0, 255), (65535, 255), (0, 0), (-3, 0)])
def test_a_blank_picture_stays_blank(level, shown):
    assert (np.asarray(array_colour(np.full((2, 2), level))) == shown).all()


def test_a_file_that_changes_after_the_survey_is_not_decoded(draw):
    draw("d/1.png")
    found = survey([Input(Path("d"))], ReadOptions())
    (hashed,) = read_dataset(found).domains[0].originals
    originals = Originals(found)
    assert originals.read(hashed).size == (8, 6)
    draw("d/1.png")
    with pytest.raises(InputError, match=r"1\.png has changed"):
        originals.read(hashed)
