"""Sample sets, rendered from a seed, on which to try the commands."""

from dacli.samples.catalog import SAMPLE_SETS
from dacli.samples.sample_set import SampleSet
from dacli.samples.writing import Written, write_sample_set

__all__ = ["SAMPLE_SETS", "SampleSet", "Written", "write_sample_set"]
