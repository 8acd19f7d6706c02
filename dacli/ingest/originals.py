"""Read the pictures of a survey again, in colour, by the hashes that `preprocess` stored."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image

from dacli.core.errors import InputError
from dacli.ingest.colour import array_colour, read_colour
from dacli.ingest.decoding import UnreadableError
from dacli.ingest.files import open_file
from dacli.ingest.formats import reading
from dacli.ingest.hashes import array_hash, stream_hash
from dacli.ingest.inventory import Survey
from dacli.ingest.layout import DataFile
from dacli.ingest.matrices import read_matrices


class Originals:
    def __init__(self, survey: Survey) -> None:
        self._readers: dict[str, Callable[[], Image.Image]] = {
            hashed: partial(_read_unchanged, path, hashed)
            for path, hashed in survey.file_hashes.items()
            if hashed
        }
        files = [part for part in survey.parts if isinstance(part, DataFile)]
        for domains in read_matrices(files, survey.options, has_tables=False):
            for pixels in (pixels for domain in domains for pixels in domain.samples):
                self._readers[array_hash(pixels)] = partial(array_colour, pixels)

    def read(self, hashed: str) -> Image.Image:
        return self._readers[hashed]()


def _read_unchanged(path: Path, hashed: str) -> Image.Image:
    # Embedding can take hours, so the very bytes that are decoded are checked.
    with reading(path), open_file(path) as file:
        content = io.BytesIO(file.read())
    if stream_hash(content) != hashed:
        raise InputError(f"{path} has changed since it was read; run `dacli preprocess` again")
    try:
        return read_colour(content, path)
    except UnreadableError as error:
        raise InputError(
            f"{path} cannot be read in colour ({error}); replace or remove it"
        ) from error
