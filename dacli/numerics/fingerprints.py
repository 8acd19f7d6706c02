"""A number for each row that depends on its content alone."""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map


def row_fingerprints(samples: Array) -> Array:
    """Return a 64-bit hash of each sample."""
    flat = samples.reshape(len(samples), -1)
    row_bytes = flat.shape[1] * flat.itemsize
    word = next(size for size in (8, 4, 2, 1) if row_bytes % size == 0)
    salts = _scramble(np.arange(1, row_bytes // word + 1, dtype=np.uint64))

    def fingerprint(span: slice) -> Array:
        chunk = np.ascontiguousarray(flat[span])
        if chunk.dtype.kind == "f":
            # One bit pattern for 0.0 and -0.0, and one for every NaN.
            chunk = chunk + 0
            if np.isnan(chunk.min()):
                chunk[np.isnan(chunk)] = np.nan
        return np.einsum("ij->i", _scramble(chunk.view(f"u{word}") + salts))

    return np.concatenate(thread_map(fingerprint, spans(len(flat), (1 << 17) // len(salts))))


def _scramble(words: Array) -> Array:
    """Apply the finaliser of SplitMix64 (Steele, Lea and Flood 2014) in place."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        words ^= words >> np.uint64(shift)
        words *= np.uint64(factor)
    words ^= words >> np.uint64(31)
    return words
