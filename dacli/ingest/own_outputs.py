"""Recognise what dacli wrote beside the data, so that it is not read as more data."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path

from dacli.ingest.files import first_bytes, is_file, open_file
from dacli.ingest.formats import reading, suffix_of

_PREDICTIONS = re.compile(rb'id,label,confidence,"?p_')
# As `audit` writes it, or as a spreadsheet saves it again.
_ONLY_LABELS = re.compile(rb'(\xef\xbb\xbf)?"?id"?[,;]"?label"?[\r\n]')
_MODEL_ARRAYS = {"meta.npy", "classes.npy", "model.kind.npy"}


def holds_predictions(path: Path) -> bool:
    return _begins(path, _PREDICTIONS)


def is_own_output(path: Path) -> bool:
    """Tell whether the file holds predictions, a model, or labels without features."""
    if suffix_of(path) == ".npz" and is_file(path):
        # A damaged file is reported when it is read.
        with suppress(Exception), open_file(path) as file, zipfile.ZipFile(file) as archive:
            return set(archive.namelist()) >= _MODEL_ARRAYS
    return holds_predictions(path) or _begins(path, _ONLY_LABELS)


def _begins(path: Path, pattern: re.Pattern[bytes]) -> bool:
    with reading(path):
        return is_file(path) and pattern.match(first_bytes(path, 32)) is not None
