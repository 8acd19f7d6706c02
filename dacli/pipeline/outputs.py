"""A file that the user names as output is overwritten, unless dacli reads it."""

from collections.abc import Collection, Sequence
from pathlib import Path

from dacli.core.errors import InputError
from dacli.ingest import Input, ReadOptions, parse_input, survey
from dacli.pipeline.inputs import recorded_inputs
from dacli.store.workdir import Workdir, is_own_file

# A description or a list stands for files in its folder.
_POINTERS = (".yaml", ".yml", ".txt")


def require_harmless(
    output: Path, read: Sequence[str], options: ReadOptions | None, workdir: Path | None
) -> None:
    """Refuse an artifact, a file among those `read` by this call, or an input of `workdir`."""
    if is_own_file(output.resolve()):
        role = "a part of a work directory"
    elif not output.is_file():
        return
    elif _is_read(output, list(map(parse_input, read)), options or ReadOptions()):
        role = "an input of this command"
    elif workdir and _was_read(output, Workdir(workdir)):
        role = f"an input of {workdir}"
    else:
        return
    raise InputError(f"{output} is {role}; name another file to write")


def _was_read(file: Path, workdir: Workdir) -> bool:
    dataset = workdir.index["dataset"]
    if dataset is None:
        return False
    domains = [domain["name"] for domain in dataset["domains"]]
    return _is_read(file, *recorded_inputs(workdir, dataset), domains)


def _is_read(
    file: Path, inputs: Sequence[Input], options: ReadOptions, domains: Collection[str] = ()
) -> bool:
    """`domains` are the names that the inputs gave when they were read, if they were."""
    # An input's parent is a file where the input lies in an archive.
    named = [path for each in inputs for path in (each.path, *each.path.parents)]
    if _is_among(file, [*named, *([Path(options.exclude)] if options.exclude else [])]):
        return True
    holders = [each for each in inputs if _lies_in(file, each.path)]
    if not holders:
        return False
    try:
        found = survey(holders, options)
    except InputError:
        return True
    files = set(found.files)
    if domains and set(domains) <= {part.name for part in found.parts}:
        # Any other table came later, as the predictions that were written beside the data do.
        files -= {part.path for part in found.parts if part.name not in domains}
    return _is_among(file, files)


def _lies_in(file: Path, given: Path) -> bool:
    folder = given.parent if given.suffix in _POINTERS else given
    return given.exists() and _is_among(folder, [*file.absolute().parents, *file.resolve().parents])


def _is_among(path: Path, others: Collection[Path]) -> bool:
    """Compare the files themselves, whatever links or spellings lead to them."""
    return any(other.exists() and path.samefile(other) for other in others)
