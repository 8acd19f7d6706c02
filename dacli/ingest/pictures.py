"""Domains of pictures, from folders or from arrays."""

import hashlib
from collections.abc import Sequence
from itertools import chain, combinations
from pathlib import Path

import numpy as np

from dacli.core.arrays import Array
from dacli.core.domain import Domain
from dacli.core.errors import InputError, listing
from dacli.core.memory import require_memory
from dacli.core.parallel import spans, thread_stream
from dacli.ingest.decoding import UnreadableError, quiet_decoding
from dacli.ingest.grey import array_grey, read_grey
from dacli.ingest.hashes import PictureDomain, array_hash
from dacli.ingest.inventory import Survey
from dacli.ingest.layout import PictureFolder

_PICTURES_PER_TASK = 8


def read_folders(folders: Sequence[PictureFolder], survey: Survey) -> list[Domain]:
    """Return one domain per folder; unreadable pictures of all of them make one error."""
    with quiet_decoding():
        results = [_read_folder(folder, survey) for folder in folders]
    unreadable = [failure for _, failures in results for failure in failures]
    if unreadable and not survey.options.skip_unreadable:
        raise InputError(
            f"unreadable pictures ({len(unreadable)}): {', '.join(unreadable)}; "
            "replace or remove them, or add --skip-unreadable"
        )
    for folder, (domain, failures) in zip(folders, results, strict=True):
        if not len(domain.ids):
            raise InputError(
                f"{folder.path}: no picture is readable: {listing(failures, 3)}; "
                "replace them or leave the folder out"
            )
    return [domain for domain, _ in results]


def _read_folder(folder: PictureFolder, survey: Survey) -> tuple[Domain, list[str]]:
    size = survey.options.size

    def attempt(file: Path) -> Array | str:
        try:
            return read_grey(file, size)
        except UnreadableError as error:
            return f"{file} ({error})"

    count = len(folder.ids)
    samples = _allocate(folder.name, count, size, np.uint8)
    batches = thread_stream(
        lambda span: list(map(attempt, folder.files[span])),
        spans(count, _PICTURES_PER_TASK),
        f"Reading {folder.name}",
    )
    kept: list[int] = []
    failures = []
    for index, result in enumerate(chain.from_iterable(batches)):
        if isinstance(result, str):
            failures.append(result)
            continue
        if result.itemsize > samples.itemsize:
            shallow, samples = samples, _allocate(folder.name, count, size, np.float32)
            samples[: len(kept)] = shallow[: len(kept)]
        samples[len(kept)] = result
        kept.append(index)
    skipped = (f"Skipped as unreadable: {', '.join(failures)}.",) if failures else ()
    ids, labels = np.array(folder.ids)[kept], np.array(folder.labels)[kept]
    originals = np.array([survey.file_hashes[folder.files[index]] for index in kept])
    domain = PictureDomain(
        folder.name, samples[: len(kept)], ids, labels, folder.notes + skipped, originals=originals
    )
    return domain, failures


def resize_arrays(domain: Domain, size: tuple[int, int]) -> Domain:
    """Turn samples (n, height, width) or (n, height, width, 3) into resized grey levels."""
    dtype = np.uint8 if domain.samples.dtype == np.uint8 else np.float32
    samples = _allocate(domain.name, len(domain.samples), size, dtype)
    tasks = spans(len(samples), 8 * _PICTURES_PER_TASK)
    batches = thread_stream(
        lambda span: [array_grey(pixels, size) for pixels in domain.samples[span]],
        tasks,
        f"Reading {domain.name}",
    )
    for span, batch in zip(tasks, batches, strict=True):
        samples[span] = batch
    originals = np.array(list(map(array_hash, domain.samples)))
    return PictureDomain(
        domain.name, samples, domain.ids, domain.labels, domain.notes, originals=originals
    )


def _allocate(name: str, count: int, size: tuple[int, int], dtype: type[np.generic]) -> Array:
    width, height = size
    require_memory(
        count * width * height * np.dtype(dtype).itemsize,
        f"holding the {count:,} pictures of {name} at {width}x{height}",
        "choose a smaller --size",
    )
    return np.empty((count, height, width), dtype)


def shared_picture_notes(domains: Sequence[Domain]) -> list[str]:
    """Report pictures that two domains have in common, whatever their names and formats."""
    dtype = np.result_type(*(domain.samples.dtype for domain in domains))
    ids_by_content = {
        domain.name: {
            hashlib.sha256(picture.astype(dtype, copy=False).data).digest(): id_
            for picture, id_ in zip(domain.samples, domain.ids.tolist(), strict=True)
        }
        for domain in domains
    }
    notes = []
    for (first, ours), (second, theirs) in combinations(ids_by_content.items(), 2):
        same = [f"{id_} = {theirs[key]}" for key, id_ in ours.items() if key in theirs]
        if same:
            notes.append(
                f"The same pictures are in {first} and {second} ({len(same)}), which inflates "
                f"accuracy from one to the other: {listing(same, 3)}."
            )
    return notes
