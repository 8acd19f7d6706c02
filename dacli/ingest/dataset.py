"""Read the files of a survey, and check that their domains fit together."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dacli.core.domain import Dataset, Domain
from dacli.core.errors import InputError, unknown_name
from dacli.core.recipe import Recipe
from dacli.ingest.description import Description
from dacli.ingest.formats import ARRAY_SUFFIXES, is_workbook, suffix_of
from dacli.ingest.inventory import Survey
from dacli.ingest.layout import DataFile, PictureFolder
from dacli.ingest.options import ReadOptions
from dacli.ingest.relabel import label_notes, relabel, without_placeholders
from dacli.ingest.text import Text

if TYPE_CHECKING:
    from dacli.ingest.grid import Grid

_Found = dict[PictureFolder | DataFile, list[Domain]]


def read_dataset(survey: Survey) -> Dataset:
    """Return the domains in the order of the inputs."""
    options, description = survey.options, survey.description
    files = [part for part in survey.parts if isinstance(part, DataFile)]
    folders = [part for part in survey.parts if isinstance(part, PictureFolder)]
    has_label_table = any(folder.label_tables for folder in folders)
    # A label table has used these two.
    for_files = replace(options, label=None, id=None) if has_label_table else options
    found, recipe, file_notes = _read_files(files, for_files)
    notes = [*survey.notes, *file_notes]
    # What can be checked before any picture is decoded is checked first.
    places = [
        (name, part.path)
        for part in survey.parts
        for name in ([domain.name for domain in found[part]] if part in found else [part.name])
    ]
    _check_names(places, description)
    _check_shapes(found, folders)
    has_pictures = bool(folders) or next(iter(found.values()))[0].samples.ndim > 2
    if has_pictures:
        from dacli.ingest.pictures import read_folders, resize_arrays, shared_picture_notes

        found = {
            part: [resize_arrays(domain, options.size) for domain in domains]
            for part, domains in found.items()
        }
        for folder, domain in zip(folders, read_folders(folders, survey), strict=True):
            found[folder] = [domain]
    domains = [domain for part in survey.parts for domain in found[part]]
    if survey.exclusion:
        domains, unmatched = survey.exclusion.of_rows(domains)
        notes += unmatched
    if has_pictures:
        notes += shared_picture_notes(domains)
    declared = description or Description(Path(), (), None, ())
    for pairs, origin in ((declared.labels, declared.path.name), (options.relabel, "--relabel")):
        domains, unused = relabel(domains, pairs, origin)
        notes += unused
    domains = without_placeholders(domains)
    if not options.continuous_label:
        notes += label_notes(domains)
    recipe["shape"] = list(domains[0].samples.shape[1:])
    return Dataset(tuple(domains), recipe, declared.sources, declared.target, tuple(notes))


def _read_files(files: list[DataFile], options: ReadOptions) -> tuple[_Found, Recipe, list[str]]:
    """Return each file's domains, how they were read, and notes. Only needed readers are loaded."""
    arrays = [file for file in files if suffix_of(file.path) in ARRAY_SUFFIXES]
    others = [file for file in files if file not in arrays]
    sparse, sources = _opened(others, options) if others else ({}, [])
    found: _Found = {}
    if arrays:
        from dacli.ingest.matrices import read_matrices

        found.update(zip(arrays, read_matrices(arrays, options, bool(sources)), strict=True))
    if options.sheet is not None and not any(is_workbook(file.path) for file in files):
        raise InputError("--sheet names a sheet, but no input is a workbook; leave it out")
    recipe = Recipe(
        shape=[], encoding=options.encoding, samples_in=options.samples_in, first_index=1
    )
    if sparse:
        from dacli.ingest.svmlight import read_svmlight

        names = [file.name for file in sparse]
        domains, recipe["first_index"] = read_svmlight(list(sparse.values()), names)
        found |= {file: [domain] for file, domain in zip(sparse, domains, strict=True)}
    if not sources:
        flags = {"--domain": options.domain, "--id": options.id, "--drop": options.drop or None}
        if not arrays:
            flags["--label"] = options.label
        if given := [flag for flag, value in flags.items() if value is not None]:
            raise InputError(f"{given[0]} names a column, but no input has columns; leave it out")
        return found, recipe, []

    from dacli.ingest.sheet import open_grids
    from dacli.ingest.tables import read_tables

    grids = open_grids([source for _, _, source in sources], options.label)
    named = [replace(file, name=name) for file, name, _ in sources]
    tables = read_tables(named, grids, options, not found)
    recipe["table"] = tables.recipe
    notes = list(tables.notes)
    if found:
        notes.append("Columns are matched by position, since not all files name theirs.")
    for (file, _, _), split in zip(sources, tables.domains, strict=True):
        found.setdefault(file, []).extend(split)
    return found, recipe, notes


def _opened(
    files: list[DataFile], options: ReadOptions
) -> tuple[dict[DataFile, Text], list[tuple[DataFile, str, "Text | Grid"]]]:
    """Return the files in the svmlight format, and all other files' tables with their names."""
    from dacli.ingest.sources import open_sources
    from dacli.ingest.svmlight import is_svmlight

    sparse: dict[DataFile, Text] = {}
    sources: list[tuple[DataFile, str, Text | Grid]] = []
    for file in files:
        for name, source in open_sources(file, options).items():
            if isinstance(source, Text) and is_svmlight(source):
                sparse[file] = source
            else:
                sources.append((file, name, source))
    return sparse, sources


def _check_names(places: list[tuple[str, Path]], description: Description | None) -> None:
    paths: dict[str, Path] = {}
    for name, path in places:
        if name in paths:
            raise InputError(
                f"{paths[name]} and {path} both give a domain called {name!r}; "
                "leave one out, or name them apart with NAME=PATH"
            )
        paths[name] = path
    if description is not None:
        for role in (*description.sources, description.target):
            if role is not None and role not in paths:
                raise InputError(f"{description.path}: {unknown_name('domain', role, paths)}")


def _check_shapes(found: _Found, folders: list[PictureFolder]) -> None:
    places = {"pictures": folders[0].path} if folders else {}
    for part, domains in found.items():
        for samples in (domain.samples for domain in domains):
            kind = f"{samples.shape[1]} features" if samples.ndim == 2 else "pictures"
            places.setdefault(kind, part.path)
    if len(places) > 1:
        (kind, path), (other_kind, other_path) = list(places.items())[:2]
        raise InputError(
            f"{path} holds {kind} but {other_path} holds {other_kind}; "
            "give all domains in one form, with the same features"
        )
