"""The key `features`: what pictures are turned into."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dacli.core.errors import InputError, unknown_name
from dacli.core.params import AUTO
from dacli.features.embedding.models import HOG, find_model
from dacli.pipeline.embed import embed
from dacli.pipeline.lbp import PatternChoice, lbp
from dacli.store.workdir import Workdir

LBP, PIXELS, TABLE = "lbp", "pixels", "table"

_BUILT_IN = (PIXELS, LBP, HOG)
_PATTERN_KEYS = ("variant", "threshold")


@dataclass(frozen=True)
class Features:
    name: str
    """`table`, a built-in name, or a network's name or folder."""
    patterns: PatternChoice | None = None

    @staticmethod
    def configured(base: Path, name: str, parameters: Mapping[str, str]) -> "Features":
        if name == LBP:
            for key in parameters:
                if key not in _PATTERN_KEYS:
                    raise unknown_name("lbp parameter", key, _PATTERN_KEYS)
            patterns = PatternChoice.of(*map(parameters.get, _PATTERN_KEYS))
            has_threshold = patterns.patterns.variant == "binary"
            return Features(LBP, patterns if has_threshold else PatternChoice.of(None, None))
        if name not in (TABLE, *_BUILT_IN):
            if "\0" not in name and (base / name).is_dir():
                name = str(base / name)
            elif "/" not in name:
                problem = unknown_name("features", name, _BUILT_IN)
                raise InputError(f"{problem}, or give a network's hub name or folder")
        if parameters:
            raise InputError(f"the features {name} have no parameters")
        return Features(name)

    @property
    def is_tuned(self) -> bool:
        """Whether each task's source chooses a setting."""
        return self.patterns is not None and self.patterns.tuned

    def identity(self) -> dict[str, Any]:
        """Return their kind and settings, as runs record them, without computing any."""
        if self.name in (TABLE, PIXELS):
            return {"kind": self.name}
        if self.patterns is None:
            return find_model(self.name).settings
        patterns = self.patterns.patterns
        threshold = {"threshold": AUTO if self.is_tuned else patterns.threshold}
        own = threshold if patterns.variant == "binary" else {}
        return {"kind": LBP, "variant": patterns.variant, **own}

    def make(self, workdir: Workdir, device: str) -> None:
        """Make these the newest features."""
        if self.patterns:
            lbp(workdir, self.patterns)
        elif self.name not in (TABLE, PIXELS):
            embed(workdir, self.name, device)
