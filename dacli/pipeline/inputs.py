"""The user's files, as they are now beside what `preprocess` read."""

from dacli.core.errors import InputError
from dacli.ingest import Input, ReadOptions, Survey, survey
from dacli.store.index import DatasetEntry
from dacli.store.workdir import Workdir


def survey_again(workdir: Workdir, dataset: DatasetEntry) -> tuple[str, Survey | None]:
    """Tell whether the files are current, changed or missing; if current, give their survey."""
    inputs = [
        Input(workdir.locate(each["path"]), each["name"], each["one_domain"])
        for each in dataset["inputs"]
    ]
    if not all(each.path.exists() for each in inputs):
        return "missing", None
    try:
        found = survey(inputs, ReadOptions(**dataset["options"]))
    except InputError:
        return "changed", None
    return ("current", found) if found.digest == dataset["digest"] else ("changed", None)
