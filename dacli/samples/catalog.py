"""The sample sets by name."""

from dacli.samples.donuts.dataset import DONUTS
from dacli.samples.sample_set import SampleSet
from dacli.samples.tables.covariate_shift import COVARIATE_SHIFT
from dacli.samples.tables.label_shift import LABEL_SHIFT
from dacli.samples.tables.moons import MOONS

SAMPLE_SETS: dict[str, SampleSet] = {
    "donuts": DONUTS,
    "label-shift": LABEL_SHIFT,
    "covariate-shift": COVARIATE_SHIFT,
    "moons": MOONS,
}
