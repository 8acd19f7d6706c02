"""A file that the user names as output is overwritten, unless dacli reads it."""

from collections.abc import Collection, Sequence
from pathlib import Path

from dacli.core.errors import InputError
from dacli.ingest import Input, ReadOptions, parse_input, survey
from dacli.store.workdir import Workdir, is_own_file


def require_harmless(
    output: Path, read: Sequence[str], options: ReadOptions | None, workdir: Path | None
) -> None:
    """Refuse an artifact, a file among those `read` by this call, or an input of `workdir`."""
    if is_own_file(output.resolve()):
        raise InputError(f"{output} is a part of a work directory; name another file to write")
    if not output.is_file():
        return
    role = None
    if _is_read(output, list(map(parse_input, read)), options or ReadOptions(), ()):
        role = "this command"
    elif workdir and _was_read(output, Workdir(workdir)):
        role = str(workdir)
    if role:
        raise InputError(f"{output} is an input of {role}; name another file to write")


def _was_read(file: Path, workdir: Workdir) -> bool:
    dataset = workdir.index["dataset"]
    if dataset is None:
        return False
    inputs = [
        Input(workdir.locate(each["path"]), each["name"], each["one_domain"])
        for each in dataset["inputs"]
    ]
    domains = [domain["name"] for domain in dataset["domains"]]
    return _is_read(file, inputs, ReadOptions(**dataset["options"]), domains)


def _is_read(
    file: Path, inputs: Sequence[Input], options: ReadOptions, domains: Collection[str]
) -> bool:
    """`domains` are the names that the inputs gave when they were read, if they were."""
    inputs = [each for each in inputs if each.path.exists()]
    if any(file.samefile(each.path) for each in inputs):
        return True
    if not any(_lies_in(file, each.path) for each in inputs):
        return False
    try:
        found = survey([each for each in inputs if _lies_in(file, each.path)], options)
    except InputError:
        return True
    files = {*found.file_hashes, *([found.description.path] if found.description else [])}
    if domains and set(domains) <= {part.name for part in found.parts}:
        # Any other table came later, as the predictions that were written beside the data do.
        files -= {part.path for part in found.parts if part.name not in domains}
    return any(path.exists() and file.samefile(path) for path in files)


def _lies_in(file: Path, given: Path) -> bool:
    folder = given.parent if given.suffix in (".yaml", ".yml") else given
    places = (file.absolute(), file.resolve())
    return any(parent.samefile(folder) for place in places for parent in place.parents)
