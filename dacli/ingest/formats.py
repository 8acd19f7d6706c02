"""Tell what a file holds from its name and its first bytes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dacli.core.errors import InputError
from dacli.ingest.files import first_bytes, is_file

ARRAY_SUFFIXES = {".mat", ".npy", ".npz"}
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls"}
PARQUET_SUFFIXES = {".parquet", ".pq"}
_BINARY_SUFFIXES = ARRAY_SUFFIXES | WORKBOOK_SUFFIXES | PARQUET_SUFFIXES
_TEXT_SUFFIXES = {".csv", ".tsv", ".tab", ".dat", ".data", ".svm", ".svmlight", ".libsvm"}

# Formats that are not decoded are here too, so that they are reported rather than passed over.
_PICTURE_NAME = re.compile(
    r".*\.(jpe?g|jpe|jfif|png|bmp|tiff?|webp|gif|p[bgpn]m|hei[cf]|avif|jp2|jxl)", re.I | re.S
)
_PICTURE_START = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|BM....\0\0\0\0|II[*+]\0|MM\0[*+]|RIFF....WEBP", re.S
)
_NOT_THE_FILE = {
    "a web page; download the data again, or save its table as CSV": re.compile(
        rb"(\xef\xbb\xbf)?\s*<(!doctype html|html)", re.I
    ),
    "a pointer to a file in Git LFS; run `git lfs pull`": re.compile(rb"version \S+git-lfs"),
}
_WORKBOOK_STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_NOT_READ = {
    suffix: advice
    for suffixes, advice in {
        ".zip .tar .tgz .7z .rar .bz2 .xz": "this archive is not read; unpack it first",
        ".h5 .hdf5": "HDF5 is not read; save X and y with numpy.savez",
        ".pkl .pickle .joblib .pt .pth": "pickles can run code; save X and y with numpy.savez",
        ".json .jsonl .arff .feather": "this format is not read; save the table as CSV",
        ".ods .xlsb .numbers": "this kind of workbook is not read; save it as .xlsx",
    }.items()
    for suffix in suffixes.split()
}
_DATA_SUFFIXES = _BINARY_SUFFIXES | _TEXT_SUFFIXES | {".ods", ".zip"}


def _ungzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def suffix_of(path: Path) -> str:
    """Return the extension in lower case: `.csv` for `a.CSV.gz`."""
    return _ungzipped(path).suffix.lower()


def stem_of(path: Path) -> str:
    """Return the name without its extension: `a` for `a.csv.gz`."""
    return _ungzipped(path).stem


def has_data_name(path: Path) -> bool:
    """Tell whether a file in a folder is meant as data, be it in a form that is refused."""
    return suffix_of(path) in _DATA_SUFFIXES


def has_picture_name(name: str) -> bool:
    return _PICTURE_NAME.fullmatch(name) is not None


def is_picture(path: Path) -> bool:
    """Tell whether a file is named like a picture or begins like one."""
    if has_picture_name(path.name):
        return True
    if not is_file(path):
        return False
    with reading(path):
        return _PICTURE_START.match(first_bytes(path, 12)) is not None


def is_workbook(path: Path) -> bool:
    """Go by the content too: many a file called `.xls` is plain text."""
    with reading(path):
        start = first_bytes(path, 4)
    return suffix_of(path) in WORKBOOK_SUFFIXES - {".xls"} or start in _WORKBOOK_STARTS


def refuse_unsupported(path: Path) -> None:
    """Raise for a file that cannot be a domain, saying what to give instead."""
    if advice := _NOT_READ.get(suffix_of(path)):
        raise InputError(f"{path}: {advice}")
    if suffix_of(path) in _BINARY_SUFFIXES and path != _ungzipped(path):
        raise InputError(f"{path}: only text is read gzipped; unpack it first")
    if not is_file(path):
        raise InputError(f"{path}: not a regular file; save the data to a file and give that")
    if is_picture(path):
        raise InputError(f"{path}: one picture is no domain; give the folder that holds it")
    with reading(path):
        start = first_bytes(path, 64)
    for content, pattern in _NOT_THE_FILE.items():
        if pattern.match(start):
            raise InputError(f"{path}: holds {content}")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the system's refusal to read `path` into a message."""
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise InputError(f"{path}: {cause}; check the path and its permissions") from error


@contextmanager
def decoding(path: Path, remedy: str) -> Iterator[None]:
    """Turn a library's failure on a damaged file, which can be of any type, into a message."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        # A panic in a library written in Rust is no Exception.
        raise InputError(f"{path}: damaged, or not a {path.suffix} file; {remedy}") from error
