"""Render a sample set into a folder, unless it is there already."""

from dataclasses import asdict, dataclass
from pathlib import Path

from dacli.core.errors import InputError, listing, unknown_name
from dacli.samples.catalog import SAMPLE_SETS
from dacli.samples.folder import SampleFolder
from dacli.samples.sample_set import Counts, Request


@dataclass(frozen=True)
class Written:
    """A sample set on disk."""

    folder: Path
    counts: Counts
    unchanged: bool
    """The folder held this set already, and nothing was done."""


def write_sample_set(
    name: str,
    folder: Path,
    *,
    seed: int = 0,
    size: int | None = None,
    sources: int = 1,
    force: bool = False,
) -> Written:
    """Render the set `name` into `folder`, with `size` samples in each source and in the target.

    The folder must be new, empty, or hold an earlier sample set, which is then replaced. `force`
    renders an unchanged set again; it never allows the loss of a file that the user made or edited.
    """
    if name not in SAMPLE_SETS:
        raise unknown_name("sample set", name, SAMPLE_SETS)
    sample_set = SAMPLE_SETS[name]
    size = sample_set.default_size if size is None else size
    if size < sample_set.least_size:
        raise InputError(f"{name}: --size must be at least {sample_set.least_size}, got {size}")
    if seed < 0:
        raise InputError(f"{name}: --seed must be 0 or more, got {seed}")
    _check_sources(name, sources)

    request = Request(seed=int(seed), size=int(size), sources=int(sources))
    settings = {"name": name, "revision": sample_set.revision, **asdict(request)}
    if sources == 1:
        # A record that does not name the number stands for one source.
        del settings["sources"]
    try:
        destination = SampleFolder.open(folder)
        unchanged = not force and destination.holds(settings)
        if not unchanged:
            # Before the wait for the pictures, not only after it.
            destination.require_unedited()
            destination.replace(sample_set.render(request), settings)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot write the sample set ({error.strerror}); choose another folder"
        ) from error
    return Written(folder, sample_set.count(request), unchanged)


def _check_sources(name: str, sources: int) -> None:
    most = SAMPLE_SETS[name].most_sources
    if 1 <= sources <= most:
        return
    if most > 1:
        raise InputError(f"{name}: --sources must be from 1 to {most}, got {sources}")
    others = [other for other, entry in SAMPLE_SETS.items() if entry.most_sources > 1]
    raise InputError(f"{name} has one source; leave out --sources, which is for {listing(others)}")
