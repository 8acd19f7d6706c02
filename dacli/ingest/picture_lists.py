"""List files as DomainNet and Office-Home have them: lines such as `sketch/donut/x.jpg 93`."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from dacli.core.errors import InputError
from dacli.core.labels import UNLABELLED
from dacli.ingest.archives import Parts, split_path
from dacli.ingest.files import first_bytes, is_file, is_folder
from dacli.ingest.folders import WRAPPER, visible_paths
from dacli.ingest.formats import (
    ARRAY_SUFFIXES,
    has_data_name,
    has_picture_name,
    reading,
    stem_of,
    suffix_of,
)
from dacli.ingest.label_table import add_label, read_picture_labels
from dacli.ingest.layout import PictureFolder
from dacli.ingest.options import ReadOptions
from dacli.ingest.own_outputs import holds_predictions
from dacli.ingest.text import read_text

_LIST_SUFFIXES = (".txt", ".lst", ".list")
_TABLE_SUFFIXES = (".csv", ".tsv")
_SNIFFED_BYTES = 4096
_PROBED_LINES = 20
_LAST_GAP = re.compile(r"[ \t,;](?=[^ \t,;]*$)")
_TWO_NAMES = re.compile(r'"?(file|image|picture|path|id)[^,;\t]*[,;\t ]"?(label|class)"?', re.I)


def is_picture_list(path: Path) -> bool:
    if suffix_of(path) in _TABLE_SUFFIXES:
        return any(label for _, label in _first_entries(path))
    return suffix_of(path) in _LIST_SUFFIXES and bool(_first_entries(path))


def is_label_table(path: Path) -> bool:
    if stem_of(path).lower() not in ("labels", "label") or holds_predictions(path):
        return False
    if suffix_of(path) in _LIST_SUFFIXES:
        # Many a labels.txt holds only the names of the classes.
        return is_picture_list(path)
    return has_data_name(path) and suffix_of(path) not in {*ARRAY_SUFFIXES, ".zip"}


def read_labels(path: Path, options: ReadOptions) -> dict[str, str]:
    """Return the label of each picture that a list or a table names."""
    if suffix_of(path) in _LIST_SUFFIXES:
        return _read_lines(path, options.encoding)
    return read_picture_labels(path, options)


def lists_among(paths: Sequence[Path]) -> list[Path]:
    """Return the lists of a folder. Names without any label may be a mere note, and make none."""
    entries = {path: _first_entries(path) for path in paths if suffix_of(path) in _LIST_SUFFIXES}
    lists = [path for path in entries if entries[path] and not is_label_table(path)]
    return lists if any(label for path in lists for _, label in entries[path]) else []


def read_picture_list(path: Path, name: str, encoding: str | None) -> PictureFolder:
    written = read_labels(path, ReadOptions(encoding=encoding))
    labels: dict[Parts, str] = {}
    for text, label in written.items():
        add_label(labels, split_path(text), label, f"{path}: {text!r}")
    if not labels:
        raise InputError(f"{path}: names no picture; write lines like 'sketch/donut/1.jpg 93'")
    paths = list(labels)
    shared = _shared_folders(paths)
    root, dropped = _find_root(path, next(iter(written)), paths, len(shared))
    start = _domain_depth(stem_of(path), paths, shared)
    files = tuple(_joined(root, parts[dropped:]) for parts in paths)
    notes = []
    if dropped:
        notes.append(f"{path.name} says {'/'.join(shared[:dropped])}, which was read as {root}.")
    return PictureFolder(
        name,
        path,
        tuple("/".join(parts[start:]) for parts in paths),
        files,
        tuple(labels.values()),
        tuple(notes),
        _label_tables(path, files, _joined(root, shared[dropped:start])),
    )


def _read_lines(path: Path, encoding: str | None) -> dict[str, str]:
    """Return the label of each path, UNLABELLED where its line has none."""
    labels: dict[str, str] = {}
    for count, (number, line) in enumerate(content_lines(read_text(path, encoding).lines())):
        if entry := _entry(line):
            add_label(labels, *entry, f"{path}, line {number}: {entry[0]!r}")
        elif count or not _TWO_NAMES.fullmatch(line):
            raise InputError(
                f"{path}, line {number}: {line[:60]!r} is not a picture's path and its label; "
                "write it like 'sketch/donut/1.jpg 93'"
            )
    return labels


def content_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the lines that are neither empty nor comments, with their numbers."""
    for number, line in enumerate(lines, 1):
        if (text := line.strip(" \t,;\r\n\xa0")) and not text.startswith("#"):
            yield number, text


def _entry(line: str) -> tuple[str, str] | None:
    """Split at the last gap, since the path may hold spaces."""
    *before, last = (text.strip(' \t,;"') for text in _LAST_GAP.split(line))
    if before and has_picture_name(before[0]):
        return before[0], last
    if has_picture_name(whole := line.strip('"')):
        return whole, UNLABELLED
    cells = [cell.strip(' "') for cell in re.split(r"[\t,;]", line)]
    return (cells[0], cells[1]) if len(cells) == 2 and has_picture_name(cells[0]) else None


def _first_entries(path: Path) -> list[tuple[str, str]]:
    """Return the entries at the start of a list, and nothing for any other file."""
    if not is_file(path):
        return []
    with reading(path):
        start = first_bytes(path, _SNIFFED_BYTES)
    # What tells a list is ASCII, which this leaves readable in any encoding.
    lines = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff").decode("latin-1")
    texts = [text for _, text in content_lines(re.split(r"[\r\n]", lines))]
    if texts and _TWO_NAMES.fullmatch(texts[0]):
        del texts[0]
    entries = list(map(_entry, texts))
    return list(filter(None, entries)) if entries and entries[0] else []


def _shared_folders(paths: Sequence[Parts]) -> Parts:
    levels = zip(*{parts[:-1] for parts in paths}, strict=False)
    return tuple(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _find_root(path: Path, first: str, paths: list[Parts], shared: int) -> tuple[Path, int]:
    """Return where the paths start, and how many of their folders are of another machine."""
    probes = paths[:: max(1, len(paths) // _PROBED_LINES)]
    near = [path.parent, _joined(path.parent, ("..",))]
    near += [folder / WRAPPER for folder in near]
    tries = [(Path(Path(first).anchor), 0)] if Path(first).is_absolute() else []
    for dropped in range(shared + 1):
        # DomainNet has sketch.zip beside its lists.
        packed = [folder / f"{paths[0][dropped]}.zip" for folder in near]
        tries += [(root, dropped) for root in near + packed]
    tries += [(root, 0) for root in path.absolute().parents]
    for root, dropped in tries:
        if is_folder(root) and any(is_file(_joined(root, p[dropped:])) for p in probes):
            return root, dropped
    raise InputError(
        f"{path}: its pictures, such as {first!r}, are not in its folder or one above it; "
        "put the list in the folder where its paths start"
    )


def _domain_depth(stem: str, paths: list[Parts], shared: Parts) -> int:
    """Return how many leading folders lie outside the domain's, and so are no part of an id."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold()))

    for depth, name in reversed(list(enumerate(shared, 1))):
        if letters(name) and letters(stem).startswith(letters(name)):
            return depth
    return min(len(shared), max(0, max(map(len, paths)) - 2))


def _label_tables(path: Path, files: Sequence[Path], top: Path) -> tuple[Path, ...]:
    """Return those beside the list, in the domain's folder, and beside its pictures."""
    folders = dict.fromkeys([path.parent, top, *(file.parent for file in files)])
    found = (each for folder in filter(is_folder, folders) for each in visible_paths(folder))
    return tuple(each for each in found if is_label_table(each) and each != path)


def _joined(root: Path, parts: Parts) -> Path:
    # Not left to the system, which cannot follow ".." in an archive.
    return Path(os.path.normpath(root.joinpath(*parts))) if ".." in parts else root.joinpath(*parts)
