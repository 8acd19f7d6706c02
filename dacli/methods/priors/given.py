"""Class shares that a user typed."""

import re

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, listing, unknown_name
from dacli.core.labels import NO_CLASS, encode

# A label may hold colons and commas; a share is a number that ends the text or precedes a comma.
_ENTRY = re.compile(
    r"(.+?)[:=]\s*(-?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*(%?)\s*(?:,|$)", re.DOTALL
)
_SUM_SLACK = 0.021


def parse_shares(text: str, classes: tuple[str, ...]) -> Array:
    """Read `LABEL:SHARE,...`, in fractions or in percent."""
    entries = list(_ENTRY.finditer(text))
    if not entries or entries[-1].end() < len(text):
        example = ",".join(f"{label}:{1 / len(classes):.2g}" for label in classes[:3])
        raise InputError(f"priors={text}: write them as LABEL:SHARE,..., such as {example}")
    shares = np.full(len(classes), np.nan)
    for entry in entries:
        label = entry[1].strip()
        code = encode(np.array([label]), classes)[0]
        if code == NO_CLASS:
            raise InputError(f"priors: {unknown_name('label', label, classes)}")
        if not np.isnan(shares[code]):
            raise InputError(f"priors: the label {label!r} is given twice")
        shares[code] = float(entry[2]) / (100 if entry[3] else 1)
        if shares[code] < 0:
            raise InputError(f"priors: the share of {label!r} is negative")
    if missing := [repr(classes[code]) for code in np.flatnonzero(np.isnan(shares))]:
        raise InputError(f"priors: give a share for {listing(missing)} too; it may be 0")
    total = shares.sum()
    if min(abs(total - 1), abs(total / 100 - 1)) > _SUM_SLACK:
        raise InputError(f"priors: the shares add up to {total:g}; they should to 1, or to 100")
    return shares / total
