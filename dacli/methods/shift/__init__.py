"""Tests of whether the target differs from the source, and whether class shares explain it."""

from dacli.methods.shift.findings import Shift

__all__ = ["Shift"]
