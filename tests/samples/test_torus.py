import numpy as np
import pytest

from dacli.samples.donuts.noise import RING_ANGLES
from dacli.samples.donuts.torus import HEIGHT, WIDTH, Camera, Torus

RING, TUBE = 48.0, 22.0
COLUMN, ROW = 128, 84


def even_torus(degrees, *, flatness=1.0, roll=0.0, column=COLUMN, row=ROW):
    camera = Camera(
        elevation=float(np.radians(degrees)), roll=roll, column=column, row=row, flatness=flatness
    )
    return Torus(np.full_like(RING_ANGLES, RING), np.full_like(RING_ANGLES, TUBE), camera)


def silhouette(torus):
    surface = torus.surface()
    coverage = np.zeros(HEIGHT * WIDTH)
    coverage[surface.pixels] = surface.coverage
    return coverage.reshape(HEIGHT, WIDTH)


@pytest.mark.parametrize("flatness", [1.0, 0.7])
@pytest.mark.parametrize("degrees", [10, 25, 45, 70, 90])
def test_silhouette_has_the_extent_of_the_closed_form(degrees, flatness):
    sin, cos = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    coverage = silhouette(even_torus(degrees, flatness=flatness))

    height = 2 * (RING * sin + TUBE * np.hypot(sin, flatness * cos))
    assert coverage.max(axis=1).sum() == pytest.approx(height, abs=0.3)
    assert coverage.max(axis=0).sum() == pytest.approx(2 * (RING + TUBE), abs=0.3)


def test_seen_from_above_it_covers_an_annulus():
    assert silhouette(even_torus(90)).sum() == pytest.approx(4 * np.pi * RING * TUBE, rel=0.01)


@pytest.mark.parametrize(("beyond", "covered"), [(-2, 1), (2, 0)])
def test_the_hole_opens_where_the_sine_of_the_elevation_is_tube_over_ring(beyond, covered):
    degrees = np.degrees(np.arcsin(TUBE / RING)) + beyond
    assert silhouette(even_torus(degrees))[ROW, COLUMN] == covered


def test_a_torus_partly_outside_the_picture_is_cut_off():
    whole = silhouette(even_torus(60))
    cut = silhouette(even_torus(60, column=0, row=0))

    np.testing.assert_allclose(
        cut[: HEIGHT - ROW, : WIDTH - COLUMN], whole[ROW:, COLUMN:], atol=0.01
    )
    assert not cut[HEIGHT - ROW :].any()
    assert not cut[:, WIDTH - COLUMN :].any()


def test_what_a_ray_hits_projects_back_onto_its_pixel_and_is_visible():
    torus = even_torus(30, flatness=0.85, roll=0.2)
    surface = torus.surface()
    solid = surface.coverage == 1
    points = torus.on_surface(surface.around[None, solid], surface.across[None, solid])

    row, column = np.divmod(surface.pixels[solid], WIDTH)
    assert np.hypot(points.column - column, points.row - row).max() < 1
    assert points.visible.mean() > 0.99


@pytest.mark.parametrize("degrees", [20, 80])
def test_the_underside_is_hidden(degrees):
    around = RING_ANGLES[None]
    underside = even_torus(degrees).on_surface(around, np.full_like(around, -np.pi / 2))
    assert not underside.visible.any()


def test_the_outline_runs_along_the_edge_of_the_silhouette():
    torus = even_torus(35, flatness=0.85, roll=-0.15)
    around = RING_ANGLES[None]
    outline = torus.on_surface(around, torus.outline(around))
    coverage = silhouette(torus)

    def coverage_at(scale):
        row, column = ROW + scale * (outline.row - ROW), COLUMN + scale * (outline.column - COLUMN)
        return coverage[np.rint(row).astype(int), np.rint(column).astype(int)]

    assert outline.visible.all()
    assert coverage_at(0.97).min() == 1
    assert coverage_at(1.03).max() == 0
