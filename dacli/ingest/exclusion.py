"""`--exclude FILE`: the samples to leave out.

Pictures go before their files are opened, so a broken one does no harm. Rows go after they were
numbered, so the others keep their ids.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dacli.core.domain import Domain
from dacli.core.errors import InputError, listing
from dacli.ingest.formats import PARQUET_SUFFIXES, WORKBOOK_SUFFIXES, has_picture_name, suffix_of
from dacli.ingest.hashes import PictureDomain
from dacli.ingest.label_table import is_id_heading, read_id_column
from dacli.ingest.layout import Part, PictureFolder
from dacli.ingest.mentions import Sample, find_mentions
from dacli.ingest.picture_lists import content_lines
from dacli.ingest.sources import read_rows
from dacli.ingest.text import read_text

_COMMENT = re.compile(r"\s#(?![0-9])")
_GAP = re.compile(r'["\s,;]|$')
_LONGEST_PATH = 1024


@dataclass(frozen=True)
class Exclusion:
    path: Path
    names: tuple[str, ...]

    @staticmethod
    def read(path: Path, encoding: str | None) -> "Exclusion":
        names = read_id_column(path, encoding)
        if names is None:
            names = [_name_in(line) for _, line in content_lines(_lines(path, encoding))]
            names = names[1:] if names and is_id_heading(names[0]) else names
        return Exclusion(path, tuple(dict.fromkeys(filter(None, names))))

    def of_pictures(self, parts: Sequence[Part]) -> tuple[list[Part], "Exclusion"]:
        """Return the parts without the named pictures, and the names that are left."""
        found = self._find(
            Sample(part.name, index, id_, str(part.files[index].absolute()))
            for part in parts
            if isinstance(part, PictureFolder)
            for index, id_ in enumerate(part.ids)
        )
        remaining = list(parts)
        for number, part in enumerate(parts):
            if isinstance(part, PictureFolder):
                kept, notes = self._kept(part.name, len(part.ids), found)
                remaining[number] = replace(part.only(kept), notes=part.notes + notes)
        return remaining, replace(self, names=tuple(n for n in self.names if n not in found))

    def of_rows(self, domains: Sequence[Domain]) -> tuple[list[Domain], list[str]]:
        """Return the domains without the named rows, and a note on the names that fit nothing."""
        if not self.names:
            return list(domains), []
        found = self._find(
            Sample(domain.name, index, id_)
            for domain in domains
            for index, id_ in enumerate(domain.ids.tolist())
        )
        remaining = []
        for domain in domains:
            kept, notes = self._kept(domain.name, len(domain.ids), found)
            remaining.append(_only(domain, kept, notes) if notes else domain)
        strangers = [repr(name) for name in self.names if name not in found]
        note = (
            f"{self.path.name} names samples that do not exist ({len(strangers):,}): "
            f"{listing(strangers)}; ids look like {remaining[0].name}/{remaining[0].ids[0]}."
        )
        return remaining, [note] if strangers else []

    def _find(self, samples: Iterable[Sample]) -> dict[str, Sample]:
        return find_mentions(dict.fromkeys(self.names), samples, str(self.path))

    def _kept(
        self, domain: str, count: int, found: dict[str, Sample]
    ) -> tuple[list[int], tuple[str, ...]]:
        gone = {each.position: each.id for each in found.values() if each.domain == domain}
        if len(gone) == count:
            raise InputError(f"{self.path}: leaves nothing of {domain}; leave out its path instead")
        note = f"Left out by {self.path.name} ({len(gone):,}): {listing(gone.values(), 5)}."
        return [index for index in range(count) if index not in gone], (note,) if gone else ()


def _lines(path: Path, encoding: str | None) -> Iterable[str]:
    if suffix_of(path) in WORKBOOK_SUFFIXES | PARQUET_SUFFIXES:
        return ("\t".join(row.cells) for row in read_rows(path, encoding))
    return read_text(path, encoding).lines()


def _name_in(line: str) -> str:
    """Drop a comment, and whatever follows a picture's name: its label, or a reason."""
    for gap in _GAP.finditer(line[:_LONGEST_PATH]):
        if (
            has_picture_name(name := line[: gap.start()])
            and "\t#" not in name
            and " # " not in name
        ):
            return name.replace('"', "")
    return _COMMENT.split(line)[0].strip().strip('"')


def _only(domain: Domain, kept: list[int], notes: tuple[str, ...]) -> Domain:
    rows = np.array(kept)
    if isinstance(domain, PictureDomain):
        domain = replace(domain, originals=domain.originals[rows])
    return replace(
        domain,
        samples=domain.samples[rows],
        ids=domain.ids[rows],
        labels=domain.labels[rows],
        notes=domain.notes + notes,
    )
