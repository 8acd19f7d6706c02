"""What an input was found to hold, before any of it is read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dacli.ingest.description import Description


@dataclass(frozen=True, eq=False)
class PictureFolder:
    """One domain of pictures."""

    name: str
    path: Path
    """A folder, an archive or a list file."""
    ids: tuple[str, ...]
    files: tuple[Path, ...]
    labels: tuple[str, ...]
    notes: tuple[str, ...]
    label_tables: tuple[Path, ...]
    """Those whose labels are to replace `labels`."""

    def only(self, kept: Sequence[int]) -> "PictureFolder":
        return replace(
            self,
            ids=tuple(self.ids[index] for index in kept),
            files=tuple(self.files[index] for index in kept),
            labels=tuple(self.labels[index] for index in kept),
        )


@dataclass(frozen=True)
class DataFile:
    """A table or an array file."""

    name: str
    path: Path
    one_domain: bool
    """If false, the file may turn out to hold several domains, which have their own names."""


Part = PictureFolder | DataFile


@dataclass(frozen=True)
class Layout:
    """What one input holds."""

    parts: tuple[Part, ...]
    notes: tuple[str, ...] = ()
    description: Description | None = None
    is_root: bool = False
    """The subfolders were taken as domains."""
    is_flat: bool = False
    """The subfolders were taken as labels, though they could be domains without labels."""
