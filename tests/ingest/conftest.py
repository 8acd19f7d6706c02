import numpy as np
import pytest
from PIL import Image

from dacli.core.errors import InputError
from dacli.ingest import Input, ReadOptions, parse_input, read_dataset, survey


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def read():
    """Read paths as `preprocess` would."""

    def read(*paths, **options):
        inputs = [path if isinstance(path, Input) else parse_input(str(path)) for path in paths]
        return read_dataset(survey(inputs, ReadOptions(**options)))

    return read


@pytest.fixture(scope="session")
def refusal(read):
    """Return the one-line message with which paths are refused."""

    def refusal(*paths, **options):
        with pytest.raises(InputError) as caught:
            read(*paths, **options)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return refusal


@pytest.fixture
def write(tmp_path):
    """Write text or bytes, unchanged, and return the name."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def draw(write):
    """Save a different small picture under each name."""
    rng = np.random.default_rng(0)

    def draw(*names):
        for name in names:
            pixels = rng.integers(0, 256, (6, 8), dtype=np.uint8)
            Image.fromarray(pixels).save(write(name, b""), format="PNG")

    return draw
