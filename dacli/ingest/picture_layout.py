"""Decide which folders of pictures are domains, and which are labels."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dacli.core.errors import InputError, listing
from dacli.core.labels import UNLABELLED
from dacli.ingest.folders import WRAPPER, Contents, is_subfolder, passed_over
from dacli.ingest.layout import Layout, PictureFolder
from dacli.ingest.picture_lists import is_label_table

_UNDECODED = re.compile("[\udc80-\udcff]")


def domain_layout(name: str, contents: Contents) -> Layout:
    """Read the folder as one domain."""
    return Layout((_picture_folder(name, contents),))


def picture_layout(name: str, contents: Contents, has_roles: bool, alone: bool) -> Layout:
    """Read the folder as one domain or as a root of domains, whichever its shape shows."""
    folders = _picture_folders(contents)
    if not folders:
        return domain_layout(name, contents)
    if [folder.lower() for folder in folders] == [WRAPPER]:
        if not has_roles and all(len(parts) <= 3 for parts in contents.pictures):
            return domain_layout(name, contents)
        return _root_layout(name, contents.below(folders[0]), _label_tables(contents, 1))
    if _label_tables(contents, 1) and not (has_roles or alone):
        return domain_layout(name, contents)
    if (
        has_roles
        or _label_tables(contents, 2)
        or any(len(parts) > 2 for parts in contents.pictures)
    ):
        return _root_layout(name, contents)
    # One level of folders: the labels of one domain, or domains without labels.
    if not alone:
        return replace(domain_layout(name, contents), is_flat=True)
    read_as = f"The folders in {name} ({listing(folders)}) were read as"
    if any(len(parts) == 1 for parts in contents.pictures):
        note = f"{read_as} part of it, as pictures lie beside them; give domains each as a path."
        return replace(domain_layout(name, contents), notes=(note,))
    root = _root_layout(name, contents)
    note = f"{read_as} domains; if they are the labels of one domain, give it as NAME=PATH."
    return replace(root, notes=(*root.notes, note))


def _root_layout(name: str, contents: Contents, tables_above: tuple[Path, ...] = ()) -> Layout:
    folders = _picture_folders(contents)
    tables = tables_above + _label_tables(contents, 1)
    rest = [
        parts
        for parts in contents.pictures + contents.others
        if parts[0] not in folders and contents.folder / parts[0] not in tables
    ]
    for path in (contents.folder / parts[0] for parts in rest if len(parts) == 1):
        if is_subfolder(path) and not path.is_symlink():
            raise InputError(f"{path}: this domain is empty; add pictures or remove the folder")
    return Layout(
        tuple(_picture_folder(folder, contents.below(folder), tables) for folder in folders),
        passed_over(rest, f"in {name}, as part of no domain of pictures"),
        is_root=True,
    )


def _picture_folder(
    name: str, contents: Contents, tables_above: tuple[Path, ...] = ()
) -> PictureFolder:
    start = 1 if {top.lower() for top in _picture_folders(contents)} == {WRAPPER} else 0
    paths = ["/".join(parts) for parts in contents.pictures]
    ids = tuple(map(_as_text, paths))
    folders = [id_.split("/")[start:-1] for id_ in ids]
    tables = tables_above + _label_tables(contents)
    others = (parts for parts in contents.others if contents.folder.joinpath(*parts) not in tables)
    notes = passed_over(others, "as holding no picture")
    if recoded := [id_ for id_, path in zip(ids, paths, strict=True) if id_ != path]:
        notes += (f"Names not in the system's encoding were read as {listing(recoded, 3)}.",)
    deep = [id_ for id_, levels in zip(ids, folders, strict=True) if len(levels) > 1]
    if not tables and 2 * len(deep) > len(ids):
        example = contents.folder / deep[0]
        raise InputError(
            f"{example}: too many folder levels for the domain {name!r}, whose pictures belong "
            f"in LABEL/FILE; give the folder above the labels, as in NAME={example.parents[1]}"
        )
    if deep and not tables:
        notes += (f"Pictures in subfolders take their top folder's label: {listing(deep, 3)}.",)
    labels = tuple(levels[0].strip() if levels else UNLABELLED for levels in folders)
    files = tuple(contents.folder / path for path in paths)
    return PictureFolder(name, contents.folder, ids, files, labels, notes, tables)


def _as_text(path: str) -> str:
    """Python keeps the undecodable bytes of a name in a form that no table can hold."""
    if not _UNDECODED.search(path):
        return path
    with suppress(UnicodeError):
        return os.fsencode(path).decode()
    return os.fsencode(path).decode("cp1252", errors="backslashreplace")


def _picture_folders(contents: Contents) -> list[str]:
    return sorted({parts[0] for parts in contents.pictures if len(parts) > 1})


def _label_tables(contents: Contents, depth: int | None = None) -> tuple[Path, ...]:
    others = (parts for parts in contents.others if depth in (None, len(parts)))
    return tuple(filter(is_label_table, (contents.folder.joinpath(*parts) for parts in others)))
