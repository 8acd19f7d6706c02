"""The source model, as `auto` uses it."""

import numpy as np

from dacli.classifiers import Model
from dacli.core.arrays import Array
from dacli.features.statistics import mean_and_deviation
from dacli.methods.auto.evidence import ENOUGH_HELD_OUT, Trial
from dacli.methods.base import Task
from dacli.methods.priors.reweighted import Reweighted
from dacli.methods.priors.shares import held_out_probabilities
from dacli.numerics.softmax import fit_temperature


def tempered_source_model(task: Task) -> tuple[Model, Array]:
    """Return it with the same labels and calibrated probabilities, and its hits when held out."""
    held, held_out = held_out_probabilities(task)
    if not len(held_out):
        return task.source_model, np.empty(0, bool)
    temperature = fit_temperature(np.log(held_out + 1e-12), held.y)
    model = Reweighted(task.source_model, 1 / temperature, np.ones(len(held.classes)))
    return model, held_out.argmax(axis=1) == held.y


def moved_source_model(task: Task, shares: Array) -> Trial:
    """Try it on a target whose mean is moved to that of a source with these class shares."""
    offset = mean_and_deviation(task.target)[0] - shares @ task.source.class_means()
    beliefs = task.source_model.probabilities(task.target.map(lambda x: x - offset))
    held, held_out = held_out_probabilities(task, ENOUGH_HELD_OUT)
    learnt = task.source.shares() if task.classifier.learns_shares else 1.0
    return Trial.judged(beliefs / learnt, held, held_out / learnt, shares)
