"""The user's files, as they are now beside what `preprocess` read."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from dacli.core.errors import InputError
from dacli.ingest import Input, ReadOptions, Survey, survey
from dacli.ingest.files import is_file, is_folder
from dacli.store.index import DatasetEntry
from dacli.store.workdir import Workdir


def record_inputs(
    workdir: Workdir, dataset: DatasetEntry, inputs: Sequence[Input], options: ReadOptions
) -> None:
    """Note where the files lie, so that they are found from any folder and after a move."""
    dataset["inputs"] = [
        asdict(each) | {"path": workdir.seen_from_here(each.path)} for each in inputs
    ]
    exclude = options.exclude and workdir.seen_from_here(Path(options.exclude))
    dataset["options"] = dataset["options"] | {"exclude": exclude}


def recorded_inputs(workdir: Workdir, dataset: DatasetEntry) -> tuple[list[Input], ReadOptions]:
    inputs = [
        Input(workdir.locate(each["path"]), each["name"], each["one_domain"])
        for each in dataset["inputs"]
    ]
    options = ReadOptions(**dataset["options"])
    if options.exclude:
        options = replace(options, exclude=str(workdir.locate(options.exclude)))
    return inputs, options


def survey_again(workdir: Workdir, dataset: DatasetEntry) -> tuple[str, Survey | None]:
    """Tell whether the files are current, changed or missing; if current, give their survey."""
    inputs, options = recorded_inputs(workdir, dataset)
    try:
        if not all(is_file(each.path) or is_folder(each.path) for each in inputs):
            return "missing", None
        found = survey(inputs, options)
    except InputError:
        return "changed", None
    return ("current", found) if found.digest == dataset["digest"] else ("changed", None)
