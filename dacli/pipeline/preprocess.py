"""The first stage: users' files to stored domains."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dacli.core.arrays import Array
from dacli.core.domain import Dataset, Domain
from dacli.core.errors import InputError
from dacli.core.labels import label_counts, label_key
from dacli.core.recipe import Recipe
from dacli.core.sparse import pack_samples
from dacli.core.version import __version__
from dacli.ingest import Input, ReadOptions, Survey, parse_input, read_dataset, survey
from dacli.ingest.discovery import find_layouts
from dacli.ingest.hashes import PictureDomain
from dacli.pipeline.inputs import record_inputs
from dacli.pipeline.roles import Roles, RolesUnsettled, current_roles, take_flags
from dacli.store.artifact import Artifact, digest
from dacli.store.index import DatasetEntry, DomainEntry, RoleFlags
from dacli.store.workdir import Workdir, file_name


class Preprocessed(NamedTuple):
    dataset: DatasetEntry
    columns: list[str]
    label_counts: dict[str, dict[str, int]]
    roles: Roles | None
    notes: list[str]
    unchanged: bool


def preprocess(
    workdir: Workdir,
    paths: Sequence[str],
    options: ReadOptions,
    flags: RoleFlags,
    force: bool = False,
) -> Preprocessed:
    """Read the domains at `paths`, and at those flags that name a path."""
    inputs, flags = _inputs_and_names(paths, flags, options)
    found = survey(inputs, options)
    earlier = workdir.index["dataset"]
    unchanged = (
        not force
        and earlier is not None
        and (earlier["digest"], earlier["version"]) == (found.digest, __version__)
        and all(workdir.holds(each["samples"], each["labels"]) for each in earlier["domains"])
        and "recipe" in workdir.read(earlier["domains"][0]["samples"], ()).meta
    )
    dataset = earlier.copy() if earlier and unchanged else _store(workdir, found)
    # The same files may lie elsewhere now, and `status` should look for them there.
    record_inputs(workdir, dataset, inputs, options)
    workdir.change(lambda index: index.update({"dataset": dataset}))
    take_flags(workdir, flags)

    notes, roles = list(dataset["notes"]), None
    try:
        roles = current_roles(workdir)
    except RolesUnsettled as unsettled:
        notes.append(f"before fitting: {unsettled}")
    counts = {
        domain["name"]: workdir.read(domain["labels"], ()).meta["counts"]
        for domain in dataset["domains"]
    }
    columns = workdir.read(dataset["domains"][0]["samples"], ["columns"]).arrays["columns"]
    return Preprocessed(dataset, columns.tolist(), counts, roles, notes, unchanged)


def stored_recipe(workdir: Workdir, samples_file: str) -> Recipe:
    """Return how these samples were read, so that new data can be read the same way."""
    recipe: Recipe | None = workdir.read(samples_file, ()).meta.get("recipe")
    if recipe is None:
        raise InputError(
            f"{workdir.path} does not record how its data was read; run `dacli preprocess` again"
        )
    return recipe


def _inputs_and_names(
    paths: Sequence[str], flags: RoleFlags, options: ReadOptions
) -> tuple[list[Input], RoleFlags]:
    """Add the paths among the flags to the inputs, and put their domains' names in the flags."""
    given = list(map(parse_input, paths))
    inputs = list(given)

    def name_of(text: str) -> str:
        wanted = replace(parse_input(text), one_domain=True)
        is_plain_word = wanted.name is None and text == wanted.path.stem
        if given and is_plain_word and not wanted.path.exists():
            return text
        known = _domain_names(given, options)
        if text in known.values():
            return text
        if wanted.path.resolve() in known and wanted.name is None:
            return known[wanted.path.resolve()]
        inputs.append(wanted)
        return next(iter(_domain_names([wanted], options).values()))

    sources = list(map(name_of, flags["sources"]))
    target = None if flags["target"] is None else name_of(flags["target"])
    return inputs, RoleFlags(sources=sources, target=target)


def _domain_names(inputs: Sequence[Input], options: ReadOptions) -> dict[Path, str]:
    layouts = find_layouts(inputs, options)
    return {part.path.resolve(): part.name for layout in layouts for part in layout.parts}


def _store(workdir: Workdir, found: Survey) -> DatasetEntry:
    dataset = read_dataset(found)
    described = found.description.labels if found.description else ()
    return DatasetEntry(
        digest=found.digest,
        version=__version__,
        inputs=[],
        options=asdict(found.options),
        domains=[_store_domain(workdir, each, dataset, found) for each in dataset.domains],
        shape=list(dataset.domains[0].samples.shape[1:]),
        renamed=_composed(described, found.options.relabel),
        roles=RoleFlags(sources=list(dataset.sources), target=dataset.target),
        notes=[
            *dataset.notes,
            *(f"{domain.name}: {note}" for domain in dataset.domains for note in domain.notes),
        ],
    )


def _store_domain(workdir: Workdir, domain: Domain, dataset: Dataset, found: Survey) -> DomainEntry:
    ids, labels = _narrowed(domain.ids), _narrowed(domain.labels)
    counts = label_counts(labels)
    samples = pack_samples(domain.samples) | {"ids": ids, "columns": np.array(dataset.columns, str)}
    if isinstance(domain, PictureDomain):
        # Pictures with the same grey levels can still differ in colour.
        samples["originals"] = domain.originals
    entry = DomainEntry(
        name=domain.name,
        count=len(ids),
        labelled=sum(counts.values()),
        samples=file_name("samples", domain.name, digest(domain.name, *samples.values())),
        labels=file_name("labels", domain.name, digest(domain.name, labels)),
    )
    meta = {
        "stage": "preprocess",
        "settings": asdict(found.options),
        "inputs": [found.digest],
        "domain": domain.name,
    }
    workdir.add(entry["samples"], Artifact(meta | {"recipe": dataset.recipe}, samples))
    workdir.add(entry["labels"], Artifact(meta | {"counts": counts}, {"labels": labels}))
    return entry


def _narrowed(texts: Array) -> Array:
    """Make the width of the text type owe nothing to other domains' texts."""
    return texts.astype(f"U{np.strings.str_len(texts).max(initial=1)}", copy=False)


def _composed(*renamings: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Return what each old label, by its key, is called after all renamings in turn."""
    total: dict[str, str] = {}
    for pairs in renamings:
        step = {label_key(old): new for old, new in pairs}
        total = step | {old: step.get(label_key(new), new) for old, new in total.items()}
    return total
