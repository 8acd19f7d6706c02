"""libyaml's parser, which is ten times as fast as PyYAML's, under PyYAML's composer.

libyaml's own composer crashes the process on deep nesting; this one raises RecursionError.
"""

from typing import TextIO

from yaml.composer import Composer
from yaml.cyaml import CParser  # type: ignore[attr-defined]
from yaml.resolver import BaseResolver


class Loader(Composer, CParser, BaseResolver):
    def __init__(self, stream: TextIO) -> None:
        CParser.__init__(self, stream)
        Composer.__init__(self)
        BaseResolver.__init__(self)
