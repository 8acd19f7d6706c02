"""The one way to run a method on a task: arrays in, target probabilities out."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from dacli.classifiers import Model
from dacli.core.arrays import Array
from dacli.core.errors import DacliError, Note
from dacli.core.fitted import Fitted
from dacli.core.parallel import serial_blas
from dacli.features.normalize import Domains, Step, fill_missing, step_fitter
from dacli.features.pictures import plain_rows
from dacli.methods import Adapted, Method, Task
from dacli.pipeline.arrange import ArrangedTarget, Featurize, arrange_sources, restore_sources
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.subsample import draw_per_class
from dacli.pipeline.view import View

# The thesis's binary patterns, which it calls collapsed, gave one label to 86% of the target.
_COLLAPSED_SHARE = 0.85
_FEWEST_TO_COLLAPSE = 5
_REUSED_BYTES = 16 << 20


@dataclass(frozen=True)
class Predictor:
    """A fitted normalisation and, where there is one, the model that follows it."""

    steps: tuple[Step, ...]
    model: Model | None
    notes: tuple[str, ...] = ()
    """Those that were raised in fitting them."""

    def pack(self) -> dict[str, Array]:
        arrays = self.model.pack("model") if self.model else {}
        for number, step in enumerate(self.steps):
            arrays |= step.pack(f"step{number}")
        return arrays | {"fit_notes": np.array(self.notes, dtype=str)}

    @staticmethod
    def unpack(arrays: Mapping[str, Array]) -> "Predictor":
        steps: list[Step] = []
        while f"step{len(steps)}.kind" in arrays:
            steps.append(cast(Step, Fitted.unpack(arrays, f"step{len(steps)}")))
        model = cast(Model, Fitted.unpack(arrays, "model")) if "model.kind" in arrays else None
        return Predictor(tuple(steps), model, tuple(arrays["fit_notes"].tolist()))


@dataclass(frozen=True)
class Solution:
    classes: tuple[str, ...]
    adapted: Adapted
    """With the probabilities and weights in the order of the input."""
    predictor: Predictor
    notes: tuple[str, ...]
    view: View | None


def solve(
    sources: Mapping[str, tuple[Array, Array]],
    target: Array,
    settings: ModelSettings,
    method: Method,
    featurize: Featurize = plain_rows,
    source_fit: Predictor | None = None,
    with_view: bool = False,
) -> Solution:
    """Label the target's samples from each source's (samples, text labels).

    `source_fit` saves fitting again what method `none` gave on the same data and settings.
    """
    # Once it has freed such a block, glibc reuses smaller ones instead of having each zeroed anew.
    np.empty(_REUSED_BYTES, np.uint8)
    with serial_blas(), _collected_notes() as notes:
        arranged_sources = draw_per_class(
            arrange_sources(sources), settings.per_class, settings.seed
        )
        labeled = [source.labeled(featurize) for source in arranged_sources]
        arranged = ArrangedTarget(target)
        domains: Domains = [*(s.rows for s in labeled), featurize(target).take(arranged.order)]
        if source_fit:
            notes += source_fit.notes
        fitters = list(map(step_fitter, settings.steps))
        stored = (target, *(samples for samples, _ in sources.values()))
        if not source_fit and any(np.isnan(samples.min()) for samples in stored):
            fitters.insert(0, fill_missing)
        steps, unscaled = [], domains
        for each in source_fit.steps if source_fit else fitters:
            steps.append(each if isinstance(each, Step) else each(domains))
            unscaled, domains = domains, steps[-1].apply_all(domains)

        def task_on(domains: Domains, model: Model | None) -> Task:
            parts = (replace(s, rows=rows) for s, rows in zip(labeled, domains, strict=False))
            return Task(tuple(parts), domains[-1], settings.classifier, settings.seed, model)

        task = task_on(domains, source_fit.model if source_fit else None)
        if settings.has_default_scaling:
            adapted = method.adapt_unscaled(task, task_on(unscaled, None))
        else:
            adapted = method.adapt(task)
        view = View.of(task, adapted) if with_view else None

    probabilities = arranged.restore(adapted.probabilities)
    if not np.isfinite(probabilities).all():
        raise DacliError(
            f"{method.name} gave probabilities that are not finite; look for extreme values in "
            "the features, or scale them with --normalize"
        )
    if adapted.weights is not None:
        adapted = replace(adapted, weights=restore_sources(arranged_sources, adapted.weights))
    return Solution(
        task.source.classes,
        replace(adapted, probabilities=probabilities),
        Predictor(tuple(steps), adapted.model, tuple(notes)),
        (*notes, *_collapse_notes(probabilities, task)),
        view,
    )


@contextmanager
def _collected_notes() -> Iterator[list[str]]:
    """Gather the warnings of the enclosed work, each once."""
    notes: list[str] = []

    def keep(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in notes:
            notes.append(str(message))

    with warnings.catch_warnings():
        warnings.simplefilter("always", Note)
        warnings.showwarning = keep
        yield notes


def _collapse_notes(probabilities: Array, task: Task) -> list[str]:
    counts = np.bincount(probabilities.argmax(axis=1))
    commonest, total = counts.argmax(), counts.sum()
    if total < _FEWEST_TO_COLLAPSE or counts[commonest] < _COLLAPSED_SHARE * total:
        return []
    source_share = task.source.shares()[commonest]
    return [
        f"nearly all target samples ({counts[commonest]:,} of {total:,}) got one label, "
        f"{task.source.classes[commonest]!r}, which has {source_share:.0%} of the source; unless "
        "the target is that uneven, the run has collapsed: try other features or settings"
    ]
