"""Find the samples that a user means, however the names are written."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from dacli.core.errors import InputError, listing
from dacli.ingest.archives import Parts, split_path
from dacli.ingest.formats import has_picture_name

_AFTER_DOMAIN = re.compile(r"\s*[:,;\s]\s*")
_DEEPEST = 40


class Sample(NamedTuple):
    domain: str
    position: int
    id: str
    place: str = ""
    """A picture's whole path."""


def find_mentions(
    names: Collection[str], samples: Iterable[Sample], origin: str
) -> dict[str, Sample]:
    """Return the sample of each name that has one. A name that fits several equally is refused."""
    whole: dict[Parts, list[str]] = {}
    tails: dict[Parts, list[str]] = {}
    for name in names:
        for key in {_key(name), _key(_AFTER_DOMAIN.sub("/", name, count=1))} - {()}:
            whole.setdefault(key, []).append(name)
            for tail in _tails(key)[1:]:
                tails.setdefault(tail, []).append(name)
    last_names = {key[-1] for key in whole}

    def fits(sample: Sample) -> Iterator[tuple[int, Iterable[str]]]:
        """Yield the names that fit, with a rank that is lower for a closer fit."""
        id_ = _key(sample.id)
        if not id_ or last_names.isdisjoint((id_[-1], _without_extension(id_)[-1])):
            return
        yield 0, (text for text in (sample.id, f"{sample.domain}/{sample.id}") if text in names)
        full, place = (*_key(sample.domain), *id_), _key(sample.place)
        for key in (id_, full):
            yield 1, whole.get(key, ())
        if place:
            for key in (*_tails(full), *_tails(place)):
                yield 2, whole.get(key, ())
                yield 4, whole.get(_without_extension(key), ())
            # A whole path from another machine.
            for key in (full, place[-len(id_) - 1 :]):
                yield 3, tails.get(key, ())

    best: dict[str, tuple[int, dict[Sample, None]]] = {}
    for sample in samples:
        for rank, fitting in fits(sample):
            for name in fitting:
                if name not in best or rank < best[name][0]:
                    best[name] = rank, {}
                if rank == best[name][0]:
                    best[name][1][sample] = None
    for name, (_, found) in best.items():
        if len(found) > 1:
            choices = listing((f"{each.domain}/{each.id}" for each in found), 3)
            raise InputError(f"{origin}: {name!r} could be any of {choices}; write which it is")
    return {name: next(iter(best[name][1])) for name in names if name in best}


def _key(text: str) -> Parts:
    # macOS stores accents apart from their letters, and Windows ignores letter case.
    names = split_path(unicodedata.normalize("NFC", text).casefold())
    return tuple(name.strip() for name in names[-_DEEPEST:] if name != "..")


def _tails(key: Parts) -> list[Parts]:
    return [key[start:] for start in range(len(key))]


def _without_extension(key: Parts) -> Parts:
    return (*key[:-1], key[-1].rpartition(".")[0]) if has_picture_name(key[-1]) else key
