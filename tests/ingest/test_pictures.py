from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from dacli.core.parallel import use_jobs
from dacli.features.lbp import LocalPatterns
from dacli.features.pictures import unit_pictures
from tests.ingest.helpers import png_header

INK = np.array([[1, 1, 1, 0], [1, 0, 0, 0], [0, 0, 1, 0]], dtype=bool)
PAGE = np.where(INK, 0, 255).astype(np.uint8)


@pytest.fixture
def decoded(write, read):
    """Save under a misleading name and read back at the size of PAGE."""

    def decoded(image, format="PNG", **settings):
        image.save(write("d/picture.GIF", b""), format=format, **settings)
        return read("d", size=(4, 3)).domains[0].samples[0]

    return decoded


@pytest.mark.parametrize(
    ("mode", "format"),
    [("1", "PNG"), ("P", "GIF"), ("RGB", "BMP"), ("CMYK", "TIFF"), ("LA", "PNG"), ("RGB", "WEBP")],
)
def test_modes_and_formats_give_the_same_picture(decoded, mode, format):
    picture = decoded(Image.fromarray(PAGE).convert(mode), format, lossless=True)
    assert picture.dtype == np.uint8
    np.testing.assert_array_equal(picture, PAGE)


def test_grey_formula_and_palette_colours(decoded):
    image = Image.fromarray(np.tile(np.uint8([0, 1, 2, 2]), (3, 1)))
    image.putpalette([255, 0, 0, 0, 255, 0, 0, 0, 255])
    assert decoded(image)[0].tolist() == [76, 150, 29, 29]


def test_transparency_lies_on_white(decoded):
    rgba = np.zeros((3, 4, 4), dtype=np.uint8)
    rgba[..., 3] = INK * 255
    np.testing.assert_array_equal(decoded(Image.fromarray(rgba)), PAGE)
    rgba[..., 3] = 55
    assert (decoded(Image.fromarray(rgba)) == 200).all()
    palette = Image.fromarray(INK.astype(np.uint8))
    palette.putpalette([0] * 6)
    np.testing.assert_array_equal(decoded(palette, transparency=0), PAGE)


@pytest.mark.parametrize("format", ["PNG", "TIFF", "JPEG"])
def test_exif_rotation_is_applied(decoded, format):
    exif = Image.Exif()
    exif[0x0112] = 6
    settings = {"quality": 100} if format == "JPEG" else {}
    picture = decoded(Image.fromarray(np.rot90(PAGE)), format, exif=exif, **settings)
    np.testing.assert_allclose(picture.astype(int), PAGE, atol=3)


def test_first_frame(decoded):
    later = [Image.fromarray(255 - PAGE)]
    picture = decoded(Image.fromarray(PAGE), "GIF", save_all=True, append_images=later)
    np.testing.assert_array_equal(picture, PAGE)


@pytest.mark.parametrize(
    ("levels", "format"),
    [(np.uint16(30000) + INK, "PNG"), (np.float32(0.001) * INK, "TIFF")],
)
def test_deep_pictures_keep_their_depth_beside_shallow_ones(decoded, read, levels, format):
    np.testing.assert_array_equal(decoded(Image.fromarray(levels), format), levels)
    for name in ("d/a.png", "d/z.png"):
        Image.fromarray(PAGE).save(name)
    samples = read("d", size=(4, 3)).domains[0].samples
    assert samples.dtype == np.float32
    np.testing.assert_array_equal(samples, [PAGE, levels, PAGE])


def test_a_deep_scan_whose_zero_is_white(decoded):
    ink = Image.fromarray(INK * np.uint16(65535))
    np.testing.assert_array_equal(decoded(ink, "TIFF", tiffinfo={262: 0}), PAGE * np.uint16(257))


def test_one_picture_in_five_forms_gives_the_same_patterns(write, read):
    levels = np.random.default_rng(0).integers(0, 256, (100, 150), dtype=np.uint8)
    levels[:50, :70], levels[60:, 90:] = 255, 0
    image, upright = Image.fromarray(levels), Image.Exif()
    upright[0x0112] = 8
    ink_on_clear = np.dstack([np.zeros_like(levels)] * 3 + [255 - levels])
    image.save(write("d/0.png", b""))
    Image.fromarray(ink_on_clear).save("d/clear.png")
    Image.fromarray(levels * np.uint16(257)).save("d/deep.png")
    image.convert("CMYK").save("d/print.tif")
    palette = Image.fromarray(255 - levels)
    palette.putpalette(np.repeat(np.arange(255, -1, -1), 3).tolist())
    palette.save("d/palette.gif")
    Image.fromarray(np.rot90(levels, -1)).save("d/turned.png", exif=upright)
    plain, *others = LocalPatterns().planes(read("d").domains[0].samples)
    assert plain.mean() > 0.05
    # Resizing rounds an 8-bit picture twice, and a pattern is the difference of two levels.
    np.testing.assert_allclose(others, [plain] * 5, atol=2 / 255)


def test_a_blank_picture_is_kept_and_gives_no_nan(write, read):
    Image.new("RGBA", (9, 9)).save(write("d/clear.png", b""))
    samples = read("d").domains[0].samples
    assert not LocalPatterns().planes(samples).any()
    assert not unit_pictures(samples).any()


def test_resizing_is_bilinear_and_width_comes_first(write, read):
    Image.fromarray(np.tile(np.uint8([0, 200]), (2, 1))).save(write("d/1.png", b""))
    assert read("d", size=(4, 3)).domains[0].samples[0].tolist() == [[0, 50, 150, 200]] * 3


def test_unreadable_pictures_make_one_list_or_are_skipped(draw, write, read, refusal):
    draw("r/a/top/good.png", "r/a/side/good.png", "r/b/good.png")
    noise = np.random.default_rng(0).integers(0, 256, (64, 64), dtype=np.uint8)
    Image.fromarray(noise).save("whole.jpg")
    Path("r/b/link.png").symlink_to("nowhere")
    broken = [
        write("r/a/side/cut.jpg", Path("whole.jpg").read_bytes()[:1500]),
        write("r/a/top/empty.png", b"") + " (empty)",
        write("r/b/page.jpg", "<html>"),
        write("r/b/large.png", png_header(17_600, 10_000)) + " (over 175 megapixels)",
        write("r/b/huge.png", png_header(50_000, 50_000)) + " (over 175 megapixels)",
        "r/b/link.png",
    ]
    message = refusal("r")
    assert all(text in message for text in [*broken, "--skip-unreadable"])
    a, b = read("r", skip_unreadable=True, size=(8, 6)).domains
    assert a.ids.tolist() == ["side/good.png", "top/good.png"]
    assert a.labels.tolist() == ["side", "top"]
    np.testing.assert_array_equal(a.samples[1], Image.open("r/a/top/good.png"))
    assert "page.jpg" in b.notes[0]
    Path("r/b/good.png").unlink()
    assert "r/b: no picture is readable" in refusal("r", skip_unreadable=True)


def test_the_same_picture_in_two_domains_is_reported(draw, read):
    draw("r/a/top/1.png", "r/a/top/2.png", "r/b/1.png")
    assert read("r").notes == ()
    Image.open("r/a/top/2.png").convert("RGB").save("r/b/copy.bmp")
    assert "top/2.png = copy.bmp" in read("r").notes[0]


def test_pictures_stay_with_their_ids_on_several_threads(draw, read):
    draw(*(f"d/{index}.png" for index in range(50)))
    with use_jobs(3):
        domain = read("d", size=(8, 6)).domains[0]
    np.testing.assert_array_equal(domain.samples, [Image.open(f"d/{id_}") for id_ in domain.ids])


def test_a_size_beyond_memory_is_refused(draw, refusal):
    draw("d/1.png")
    assert "smaller --size" in refusal("d", size=(10**7, 10**7))


def test_pictures_in_arrays(read, refusal):
    np.savez("grey.npz", X=[PAGE, 255 - PAGE], y=["a", "b"])
    np.save("red.npy", np.broadcast_to([0.5, 0, 0], (2, 9, 7, 3)))
    grey, red = read("grey.npz", "red.npy", size=(4, 3)).domains
    assert (grey.samples.dtype, red.samples.dtype) == (np.uint8, np.float32)
    np.testing.assert_array_equal(grey.samples, [PAGE, 255 - PAGE])
    np.testing.assert_allclose(red.samples, np.full((2, 3, 4), 0.1495), rtol=1e-6)
    np.save("first.npy", np.zeros((2, 3, 5, 5)))
    assert "(n, height, width, 3)" in refusal("first.npy")
