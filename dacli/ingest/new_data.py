"""Read one more file or folder the way a data set was read."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dacli.core.domain import Domain
from dacli.core.errors import InputError
from dacli.core.labels import UNLABELLED
from dacli.core.recipe import Recipe
from dacli.ingest.archives import Parts
from dacli.ingest.dataset import read_dataset
from dacli.ingest.files import is_file, is_folder
from dacli.ingest.folders import list_folder
from dacli.ingest.formats import ARRAY_SUFFIXES, is_picture, suffix_of
from dacli.ingest.hashes import file_hash
from dacli.ingest.inventory import Survey, survey
from dacli.ingest.layout import DataFile, PictureFolder
from dacli.ingest.matrices import read_new_matrix
from dacli.ingest.new_table import read_new_table
from dacli.ingest.options import Input, ReadOptions
from dacli.ingest.rows import column_key
from dacli.ingest.sources import open_sources
from dacli.ingest.svmlight import is_svmlight, read_new_svmlight
from dacli.ingest.text import Text
from dacli.store.artifact import digest


@dataclass(frozen=True)
class NewData:
    domain: Domain
    """Its samples have the recipe's shape, and no labels."""
    survey: Survey


def read_new(path: Path, recipe: Recipe, options: ReadOptions | None = None) -> NewData:
    """Read `path`; `options` say how it was saved, where that differs from the earlier files."""
    shape, options = recipe["shape"], options or ReadOptions()
    options = replace(
        options,
        size=(shape[1], shape[0]) if len(shape) > 1 else options.size,
        encoding=options.encoding or recipe.get("encoding"),
        samples_in=options.samples_in or recipe.get("samples_in"),
    )
    found = _survey(path, options)
    part = found.parts[0]
    if isinstance(part, DataFile):
        domain = _read_file(part, recipe, options)
    elif len(shape) > 1:
        (domain,) = read_dataset(found).domains
    else:
        raise _mismatch(path, "pictures", recipe)
    labels = np.full(len(domain.ids), UNLABELLED)
    return NewData(replace(domain, labels=labels, notes=found.notes + domain.notes), found)


def _survey(path: Path, options: ReadOptions) -> Survey:
    if is_file(path) and is_picture(path):
        return _loose_pictures(path.parent, [(path.name,)], options)
    try:
        return survey([Input(path, one_domain=True)], options)
    except InputError:
        # New pictures need no labels, so they may lie in folders of any depth.
        if is_folder(path) and (pictures := list_folder(path).pictures):
            return _loose_pictures(path, pictures, options)
        raise


def _loose_pictures(root: Path, pictures: list[Parts], options: ReadOptions) -> Survey:
    ids = tuple(map("/".join, pictures))
    files = tuple(root.joinpath(*parts) for parts in pictures)
    folder = PictureFolder("new", root, ids, files, (UNLABELLED,) * len(ids), (), ())
    hashes = {file: file_hash(file) for file in files}
    return Survey(options, (folder,), None, (), hashes, digest(list(hashes.values())))


def _read_file(file: DataFile, recipe: Recipe, options: ReadOptions) -> Domain:
    shape = recipe["shape"]
    if suffix_of(file.path) in ARRAY_SUFFIXES:
        domain = read_new_matrix(file, shape, options.samples_in)
        held = domain.samples.shape[1:]
        if len(held) > 1 and len(shape) > 1:
            from dacli.ingest.pictures import resize_arrays

            return resize_arrays(domain, options.size)
        if list(held) != shape:
            raise _mismatch(file.path, _kind(list(held)), recipe)
        return domain
    if len(shape) > 1:
        raise _mismatch(file.path, "a table", recipe)
    plan = recipe.get("table")
    keys = [column_key(each["name"]) for each in plan["features"]] if plan else []
    (source,) = open_sources(file, options, keys).values()
    if isinstance(source, Text) and is_svmlight(source):
        return read_new_svmlight(source, file.name, recipe.get("first_index", 1), shape[0])
    return read_new_table(file.name, source, recipe, options.decimal)


def _mismatch(path: Path, held: str, recipe: Recipe) -> InputError:
    return InputError(
        f"{path} holds {held}, but the model was fitted on {_kind(recipe['shape'])}; "
        "give data in that form"
    )


def _kind(shape: list[int]) -> str:
    return "pictures" if len(shape) > 1 else f"{shape[0]} features"
