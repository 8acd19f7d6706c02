"""Sizes and values are those that the data sets' authors and files state."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

CARDS = Path(__file__).parents[2] / "data"


@pytest.mark.parametrize(
    ("folder", "label", "sizes", "shape", "classes"),
    [
        ("office_caltech_surf", None, [1123, 958, 157, 295], (800,), 10),
        ("office_caltech_googlenet", None, [958, 157, 295], (1024,), 10),
        ("usps_mnist", None, [1800, 2000], (256,), 10),
        ("amazon_reviews", None, [2000, 1999, 1999], (400,), 2),
        ("heart_disease", "last", [303, 294, 123, 200], (13,), 5),
        ("wine_quality", "quality", [1599, 4898], (11,), 7),
        ("gas_drift", None, [445, 1244, 161], (128,), 6),
        ("pacs", None, [220, 220, 220], (84, 128), 4),
    ],
)
def test_public_data_loads_as_it_lies(real_data, read, folder, label, sizes, shape, classes):
    domains = read(real_data / folder, label=label).domains
    assert [domain.samples.shape for domain in domains] == [(size, *shape) for size in sizes]
    assert len({label for domain in domains for label in domain.labels}) == classes


def test_heart_values_match_numpy(real_data, read):
    path = real_data / "heart_disease" / "processed.switzerland.data"
    expected = np.genfromtxt(path, delimiter=",")[:, :-1]
    np.testing.assert_allclose(read(path, label="14").domains[0].samples, expected, rtol=1e-15)


def test_cartoons_match_plain_pillow(real_data, read):
    folder = real_data / "pacs" / "cartoon" / "dog"
    expected = [
        Image.open(path).convert("L").resize((128, 84), Image.Resampling.BILINEAR)
        for path in sorted(folder.iterdir())
    ]
    np.testing.assert_array_equal(read(folder).domains[0].samples, expected)


@pytest.mark.parametrize(
    ("folder", "label", "classes"),
    [("heart_disease", "last", {"healthy", "ill"}), ("wine_quality", "quality", {"poor", "good"})],
)
def test_the_description_beside_a_card_fits_its_data(real_data, read, folder, label, classes):
    Path(folder).mkdir()
    for path in (*(real_data / folder).iterdir(), CARDS / folder / "dataset.yaml"):
        shutil.copyfile(path, Path(folder, path.name))
    dataset = read(folder, label=label)

    assert {*dataset.sources, dataset.target} <= {domain.name for domain in dataset.domains}
    assert all(set(domain.labels) == classes for domain in dataset.domains)
