"""libyaml's parser, which is ten times as fast as PyYAML's, under PyYAML's composer.

libyaml's own composer crashes the process on deep nesting; this one raises RecursionError.
"""

import sys
from typing import TextIO

from yaml.composer import Composer
from yaml.cyaml import CParser  # type: ignore[attr-defined]
from yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent, ScalarEvent
from yaml.resolver import BaseResolver


class Loader(Composer, CParser, BaseResolver):
    def __init__(self, stream: TextIO) -> None:
        CParser.__init__(self, stream)
        Composer.__init__(self)
        BaseResolver.__init__(self)


def line_past(stream: TextIO, limit: int) -> int | None:
    """Return the line of the first alias with which the content grows past `limit` characters."""
    size = 0
    sizes: dict[str | None, int] = {}
    unfinished: list[tuple[str | None, int]] = []
    for event in iter(Loader(stream).get_event, None):
        if isinstance(event, ScalarEvent):
            sizes[event.anchor] = len(event.value) or 1
            size += sizes[event.anchor]
        elif isinstance(event, AliasEvent):
            size += sizes.get(event.anchor, 1)
            if size > limit:
                return event.start_mark.line + 1 if event.start_mark else 1
        elif isinstance(event, CollectionStartEvent):
            unfinished.append((event.anchor, size))
            size += 1
            if len(unfinished) > sys.getrecursionlimit():
                raise RecursionError
        elif isinstance(event, CollectionEndEvent):
            anchor, start = unfinished.pop()
            sizes[anchor] = size - start
    return None
