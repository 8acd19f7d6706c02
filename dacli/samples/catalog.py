"""The sample sets by name."""

from dacli.samples.donuts.dataset import DONUTS
from dacli.samples.sample_set import SampleSet

SAMPLE_SETS: dict[str, SampleSet] = {"donuts": DONUTS}
