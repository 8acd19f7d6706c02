import numpy as np
import pytest
from scipy.ndimage import uniform_filter

from dacli.samples.donuts.dataset import STYLES, render_picture
from dacli.samples.donuts.marks import dabs
from dacli.samples.donuts.scene import random_scene
from dacli.samples.donuts.torus import HEIGHT, WIDTH, Curves


def pictures(domain, view):
    return np.stack([render_picture(domain, view, number, seed=0) for number in range(1, 13)])


@pytest.mark.parametrize("view", ["top", "side"])
def test_sketches_are_dark_lines_on_white(view):
    sketches = pictures("sketch", view)

    assert sketches.shape[1:] == (HEIGHT, WIDTH)
    assert (sketches == 255).mean(axis=(1, 2)).min() > 0.7
    assert (sketches < 160).sum(axis=(1, 2)).min() > 200


@pytest.mark.parametrize("view", ["top", "side"])
def test_paintings_have_coloured_textured_backgrounds(view):
    margins = pictures("painting", view)[:, :, :10]

    assert np.ptp(margins, axis=3).mean(axis=(1, 2)).min() > 15
    assert margins[..., 1].std(axis=(1, 2)).min() > 1


@pytest.mark.parametrize("view", ["top", "side"])
def test_cartoons_are_flat_colours_inside_bold_outlines(view):
    cartoons = pictures("cartoon", view)
    like_the_neighbour = (cartoons[:, :, 1:] == cartoons[:, :, :-1]).all(axis=3)

    assert like_the_neighbour.mean(axis=(1, 2)).min() > 0.6
    assert (cartoons.max(axis=3) < 70).sum(axis=(1, 2)).min() > 800


@pytest.mark.parametrize("view", ["top", "side"])
def test_chalk_is_light_on_a_dark_board(view):
    greys = pictures("chalk", view).mean(axis=3)

    assert np.median(greys, axis=(1, 2)).max() < 100
    assert (greys > 160).sum(axis=(1, 2)).min() > 200


@pytest.mark.parametrize("view", ["top", "side"])
def test_halftones_are_fine_dots_that_merge_on_the_donut(view):
    greys = pictures("halftone", view).mean(axis=3)
    blurred = uniform_filter(greys, (1, 9, 9))

    assert (greys - blurred).std(axis=(1, 2)).min() > 15
    assert np.ptp(blurred, axis=(1, 2)).min() > 80


def test_top_views_are_taller_than_side_views():
    top, side = (
        (pictures("sketch", view) < 200).any(axis=2).sum(axis=1) for view in ("top", "side")
    )
    assert np.median(top) > 1.2 * np.median(side)


@pytest.mark.parametrize("domain", STYLES)
def test_the_view_changes_no_random_choice(domain):
    def after_drawing(seed, elevation):
        rng = np.random.default_rng(seed)
        scene = random_scene(rng, elevation)
        STYLES[domain].draw(scene, rng)
        torus = scene.torus
        return torus.ring_radius, torus.camera.row, scene.plate_radius, rng.bit_generator.state

    for seed in range(8):
        assert after_drawing(seed, 0.3) == after_drawing(seed, 1.4)


def test_a_dab_covers_the_area_of_its_tip():
    point = Curves(np.array([[40.3]]), np.array([[20.6]]), np.array([[True]]))
    pixels, coverage, _ = dabs(point, radius=3)

    row, column = np.divmod(pixels, WIDTH)
    assert coverage.sum() == pytest.approx(9 * np.pi, rel=0.03)
    assert np.average([column, row], axis=1, weights=coverage) == pytest.approx(
        [40.3, 20.6], abs=0.05
    )


@pytest.mark.parametrize(("column", "visible"), [(-5.0, True), (WIDTH + 5.0, True), (40.0, False)])
def test_hidden_points_and_points_outside_the_picture_leave_no_mark(column, visible):
    point = Curves(np.array([[column]]), np.array([[20.0]]), np.array([[visible]]))
    assert dabs(point, radius=2)[0].size == 0
