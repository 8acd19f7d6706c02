"""Decide which files make up which domain, and which folders are labels."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dacli.core.errors import InputError, listing
from dacli.core.labels import UNLABELLED, label_key
from dacli.ingest.description import DESCRIPTION_NAMES, Description, read_description
from dacli.ingest.folders import Contents, Parts, list_folder
from dacli.ingest.formats import has_data_name, reading, refuse_unsupported, stem_of, suffix_of
from dacli.ingest.options import Input

# Office-31 has this level between a domain and its labels.
_WRAPPER = "images"
_PROSE = ("readme", "license", "licence", "notes", "citation", "changelog", "requirements")


@dataclass(frozen=True)
class PictureFolder:
    """One domain of pictures."""

    name: str
    path: Path
    ids: tuple[str, ...]
    labels: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class DataFile:
    """A table or an array file."""

    name: str
    path: Path
    one_domain: bool
    """If false, the file may turn out to hold several domains, which have their own names."""


@dataclass(frozen=True)
class Layout:
    """What one input holds."""

    parts: tuple[PictureFolder | DataFile, ...]
    notes: tuple[str, ...] = ()
    description: Description | None = None
    is_root: bool = False
    """The subfolders were taken as domains."""
    is_flat: bool = False
    """The subfolders were taken as labels, though they could be domains without labels."""


def find_layouts(inputs: Sequence[Input], relabel: Sequence[tuple[str, str]]) -> list[Layout]:
    """Return the layout of each input."""
    layouts = [_layout(given, alone=len(inputs) == 1) for given in inputs]
    renames = [pair for one in layouts if one.description for pair in one.description.labels]
    renamed = {label_key(label) for pair in (*renames, *relabel) for label in pair}
    labels = [_folder_labels(layout) for layout in layouts]
    for index, layout in enumerate(layouts):
        elsewhere = set().union(*labels[:index], *labels[index + 1 :])
        if layout.is_root:
            folders = {label_key(part.name) for part in layout.parts}
            doubt = "other domains have such labels" if folders & elsewhere else None
        else:
            folders = labels[index]
            is_foreign = elsewhere and folders.isdisjoint(elsewhere | renamed)
            doubt = "no other domain has such labels" if layout.is_flat and is_foreign else None
        if doubt:
            path = inputs[index].path
            raise InputError(
                f"{path}: its folders ({listing(sorted(folders))}) could be labels or domains, as "
                f"{doubt}; write NAME={path} if they are labels, else give each as a path"
            )
    return layouts


def _folder_labels(layout: Layout) -> set[str]:
    folders = [part for part in layout.parts if isinstance(part, PictureFolder)]
    return {label_key(label) for folder in folders for label in set(folder.labels)} - {UNLABELLED}


def _layout(given: Input, alone: bool) -> Layout:
    with reading(given.path):
        given.path.stat()
    if given.path.name in DESCRIPTION_NAMES:
        given = replace(given, path=given.path.parent)
    if not given.path.is_dir():
        return Layout((_data_file(given.path, given.name, given.is_one_domain),))
    described = [path for name in DESCRIPTION_NAMES if (path := given.path / name).is_file()]
    if len(described) > 1:
        raise InputError(f"{given.path}: holds both dataset.yaml and dataset.yml; keep one")
    description = read_description(described[0]) if described else None
    contents = list_folder(given.path)
    if files := _data_files(contents):
        layout = _file_layout(given, contents, files)
    else:
        layout = _picture_layout(given, contents, description, alone)
    return replace(layout, description=description)


def _data_file(path: Path, name: str | None, one_domain: bool) -> DataFile:
    refuse_unsupported(path)
    return DataFile(name or stem_of(path), path, one_domain)


def _data_files(contents: Contents) -> list[Path]:
    """Return the folder's tables, or nothing where it is a folder of pictures."""
    paths = [contents.folder / parts[0] for parts in contents.others if len(parts) == 1]
    paths = [path for path in paths if not path.is_dir()]
    files = [path for path in paths if has_data_name(path)]
    if contents.pictures:
        # A plot beside the tables does not make a folder of pictures.
        return files if len(files) > len(contents.pictures) else []
    return files or [
        path
        for path in paths
        if suffix_of(path) == ".txt" and not path.name.lower().startswith(_PROSE)
    ]


def _file_layout(given: Input, contents: Contents, files: list[Path]) -> Layout:
    names = [path.name for path in files]
    if given.is_one_domain and len(files) > 1:
        raise InputError(
            f"{given.path}: holds several tables ({listing(names)}) where one domain is needed; "
            "give one of the files"
        )
    name = _domain_name(given) if given.is_one_domain else None
    rest = [parts for parts in contents.others + contents.pictures if parts[0] not in names]
    return Layout(
        tuple(_data_file(path, name, given.is_one_domain) for path in files),
        _passed_over(rest, f"in {_domain_name(given)}, as not among its tables"),
    )


def _picture_layout(
    given: Input, contents: Contents, description: Description | None, alone: bool
) -> Layout:
    if not contents.pictures:
        found = listing("/".join(parts) for parts in contents.others) or "nothing"
        raise InputError(
            f"{given.path}: no pictures, and no tables at its top level (found {found}); "
            "give a folder of pictures, or each table's path"
        )
    name = _domain_name(given)
    folders = sorted({parts[0] for parts in contents.pictures if len(parts) > 1})
    has_roles = description is not None and bool(description.sources or description.target)
    if given.is_one_domain or not folders:
        return Layout((_picture_folder(name, contents),))
    if [folder.lower() for folder in folders] == [_WRAPPER]:
        return _picture_layout_in_wrapper(name, contents, folders[0], has_roles)
    if has_roles or any(len(parts) > 2 for parts in contents.pictures):
        return _root_layout(name, contents)
    # One level of folders: the labels of one domain, or domains without labels.
    read_as = f"The folders in {name} ({listing(folders)}) were read as"
    if not alone:
        return Layout((_picture_folder(name, contents),), is_flat=True)
    if any(len(parts) == 1 for parts in contents.pictures):
        note = f"{read_as} labels, as pictures lie beside them; give domains each as a path."
        return Layout((_picture_folder(name, contents),), (note,))
    root = _root_layout(name, contents)
    note = f"{read_as} domains without labels; if they are labels, give it as NAME=PATH."
    return replace(root, notes=(*root.notes, note))


def _picture_layout_in_wrapper(
    name: str, contents: Contents, wrapper: str, has_roles: bool
) -> Layout:
    """Read `images/` as the root of the domains if it is that deep, else as one domain's."""
    if not has_roles and all(len(parts) <= 3 for parts in contents.pictures):
        return Layout((_picture_folder(name, contents),))
    _refuse_label_table(contents)
    return _root_layout(name, contents.below(wrapper))


def _root_layout(name: str, contents: Contents) -> Layout:
    _refuse_label_table(contents)
    folders = sorted({parts[0] for parts in contents.pictures if len(parts) > 1})
    rest = [parts for parts in contents.pictures + contents.others if parts[0] not in folders]
    for path in (contents.folder / parts[0] for parts in rest if len(parts) == 1):
        if path.is_dir() and not path.is_symlink():
            raise InputError(f"{path}: this domain is empty; add pictures or remove the folder")
    return Layout(
        tuple(_picture_folder(folder, contents.below(folder)) for folder in folders),
        _passed_over(rest, f"in {name}, as part of no domain of pictures"),
        is_root=True,
    )


def _picture_folder(name: str, contents: Contents) -> PictureFolder:
    _refuse_label_table(contents)
    tops = {parts[0].lower() for parts in contents.pictures if len(parts) > 1}
    start = 1 if tops == {_WRAPPER} else 0
    folders = [parts[start:-1] for parts in contents.pictures]
    ids = tuple("/".join(parts) for parts in contents.pictures)
    notes = _passed_over(contents.others, "as holding no picture")
    deep = [id_ for id_, levels in zip(ids, folders, strict=True) if len(levels) > 1]
    if 2 * len(deep) > len(ids):
        example = contents.folder / deep[0]
        raise InputError(
            f"{example}: too many folder levels for the domain {name!r}, whose pictures belong "
            f"in LABEL/FILE; give the folder above the labels, as in NAME={example.parents[1]}"
        )
    if deep:
        notes += (f"Pictures in subfolders take their top folder's label: {listing(deep, 3)}.",)
    labels = tuple(levels[0].strip() if levels else UNLABELLED for levels in folders)
    return PictureFolder(name, contents.folder, ids, labels, notes)


def _refuse_label_table(contents: Contents) -> None:
    for parts in contents.others:
        path = contents.folder.joinpath(*parts)
        if stem_of(path).lower() in ("labels", "label") and has_data_name(path):
            raise InputError(
                f"{path}: a label table inside a picture folder is not read; move it out, then "
                "sort the pictures into one folder per label or give it to evaluate --labels"
            )


def _passed_over(paths: list[Parts], why: str) -> tuple[str, ...]:
    names = ["/".join(parts) for parts in paths]
    return (f"Passed over {why}: {listing(names, 5)}.",) if names else ()


def _domain_name(given: Input) -> str:
    # Not resolved: a link is named as the user sees it.
    folder = Path(os.path.abspath(given.path))  # noqa: PTH100
    return given.name or (folder.parent if folder.name.lower() == _WRAPPER else folder).name
