"""Decide which files make up which domain."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dacli.core.errors import InputError, listing
from dacli.core.labels import UNLABELLED, label_key
from dacli.ingest.description import DESCRIPTION_NAMES, read_description
from dacli.ingest.files import file_size, has_archive_name, in_archive, is_file, is_folder
from dacli.ingest.folders import (
    WRAPPER,
    Contents,
    is_prose,
    is_subfolder,
    list_folder,
    passed_over,
    unwrapped,
    visible_paths,
)
from dacli.ingest.formats import (
    has_data_name,
    reading,
    refuse_unsupported,
    stem_of,
    suffix_of,
)
from dacli.ingest.layout import DataFile, Layout, PictureFolder
from dacli.ingest.options import Input, ReadOptions
from dacli.ingest.own_outputs import is_own_output
from dacli.ingest.picture_layout import domain_layout, picture_layout
from dacli.ingest.picture_lists import (
    is_label_table,
    is_picture_list,
    lists_among,
    read_picture_list,
)


def find_layouts(inputs: Sequence[Input], options: ReadOptions) -> list[Layout]:
    """Return the layout of each input."""
    finder = _Finder(options, alone=len(inputs) == 1)
    layouts = list(map(finder.layout, inputs))
    renames = [pair for one in layouts if one.description for pair in one.description.labels]
    renamed = {label_key(label) for pair in (*renames, *options.relabel) for label in pair}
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
    folders = [p for p in layout.parts if isinstance(p, PictureFolder) and not p.label_tables]
    return {label_key(label) for folder in folders for label in set(folder.labels)} - {UNLABELLED}


@dataclass(frozen=True)
class _Finder:
    options: ReadOptions
    alone: bool
    """Whether the call has no other input."""

    def layout(self, given: Input) -> Layout:
        path = given.path
        if is_folder(path):
            return self._archive(given) if has_archive_name(path) else self._folder(given, path)
        with reading(path):
            file_size(path)
        is_list = is_picture_list(path)
        if path.name in DESCRIPTION_NAMES or (is_list and is_label_table(path)):
            return self.layout(replace(given, path=path.parent))
        name = given.name or stem_of(path)
        if is_list:
            return Layout((read_picture_list(path, name, self.options.encoding),))
        if has_archive_name(path):
            raise InputError(f"{path}: an archive in an archive is not read; unpack the outer one")
        refuse_unsupported(path)
        return Layout((DataFile(name, path, given.is_one_domain),))

    def _archive(self, given: Input) -> Layout:
        layout = self._folder(given, unwrapped(given.path))
        if len(layout.parts) == 1 and not layout.is_root:
            part = replace(layout.parts[0], name=_name(given))
            part = replace(part, path=given.path) if isinstance(part, PictureFolder) else part
            layout = replace(layout, parts=(part,))
        packed = in_archive(given.path)
        return replace(layout, notes=layout.notes + (packed[0].notes if packed else ()))

    def _folder(self, given: Input, folder: Path) -> Layout:
        described = [path for name in DESCRIPTION_NAMES if is_file(path := folder / name)]
        if len(described) > 1:
            raise InputError(f"{folder}: holds both dataset.yaml and dataset.yml; keep one")
        description = read_description(described[0]) if described else None
        has_roles = description is not None and bool(description.sources or description.target)
        layout = self._lists(given, folder, has_roles) or self._files(given, folder, has_roles)
        return replace(layout, description=description)

    def _lists(self, given: Input, folder: Path, has_roles: bool) -> Layout | None:
        paths = [path for path in visible_paths(folder) if not self._is_exclude_file(path)]
        lists = lists_among(paths)
        is_one_domain = given.is_one_domain or not (self.alone or has_roles)
        if not lists or (is_one_domain and len(lists) > 1):
            return None
        names = [_name(given)] if is_one_domain else map(stem_of, lists)
        parts = tuple(
            read_picture_list(path, name, self.options.encoding)
            for path, name in zip(lists, names, strict=True)
        )
        used = listing(path.name for path in lists)
        note = f"In {_name(given)}, only the pictures that its lists name were read: {used}."
        return Layout(parts, (note,))

    def _files(self, given: Input, folder: Path, has_roles: bool) -> Layout:
        contents = list_folder(folder)
        if files := [path for path in _data_files(contents) if not self._is_exclude_file(path)]:
            return self._file_layout(given, contents, files)
        if not contents.pictures:
            found = listing("/".join(parts) for parts in contents.others) or "nothing"
            raise InputError(
                f"{given.path}: no pictures, and no tables at its top level (found {found}); "
                "give a folder of pictures, or each table's path"
            )
        if given.is_one_domain:
            return domain_layout(_name(given), contents)
        return picture_layout(_name(given), contents, has_roles, self.alone)

    def _file_layout(self, given: Input, contents: Contents, files: list[Path]) -> Layout:
        names = [path.name for path in files]
        tables = tuple(filter(is_label_table, files))
        if not any(map(has_archive_name, files)):
            tables = ()
        files = [path for path in files if path not in tables]
        if given.is_one_domain and len(files) > 1:
            raise InputError(
                f"{given.path}: holds several tables ({listing(names)}) where one domain is "
                "needed; give one of the files"
            )
        name = _name(given) if given.is_one_domain else None
        finder = replace(self, alone=self.alone and len(files) == 1)
        layouts = [finder.layout(Input(path, name)) for path in files]
        rest = [parts for parts in contents.others + contents.pictures if parts[0] not in names]
        return Layout(
            tuple(
                replace(part, label_tables=tables + part.label_tables)
                if isinstance(part, PictureFolder)
                else part
                for layout in layouts
                for part in layout.parts
            ),
            passed_over(rest, f"in {_name(given)}, as not among its tables")
            + tuple(note for layout in layouts for note in layout.notes),
        )

    def _is_exclude_file(self, path: Path) -> bool:
        """Such a file, kept with the data, looks like a table or a list of pictures."""
        given = Path(self.options.exclude or "")
        is_given = path.name == given.name and path.resolve() == given.resolve()
        return is_given or stem_of(path).lower() in ("exclude", "excluded")


def _data_files(contents: Contents) -> list[Path]:
    """Return the folder's tables and archives, or nothing where it is a folder of pictures."""
    paths = [contents.folder / parts[0] for parts in contents.others if len(parts) == 1]
    paths = [path for path in paths if not is_subfolder(path)]
    files = [path for path in paths if has_data_name(path)]
    files = [path for path in files if is_label_table(path) or not is_own_output(path)]
    if contents.pictures:
        # A plot beside the tables does not make a folder of pictures.
        is_labelled = any(map(is_label_table, files))
        return files if len(files) > len(contents.pictures) and not is_labelled else []
    return files or [path for path in paths if suffix_of(path) == ".txt" and not is_prose(path)]


def _name(given: Input) -> str:
    # Not resolved: a link is named as the user sees it.
    path = Path(os.path.abspath(given.path))  # noqa: PTH100
    if has_archive_name(path):
        path = path.with_suffix("")
        path = path.with_suffix("") if has_data_name(path) else path
    return given.name or (path.parent if path.name.lower() == WRAPPER else path).name
