"""The template classifier of Kanger (2023)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from dacli.classifiers.base import Classifier, Model
from dacli.classifiers.relevance import Blocks, fit_relevance
from dacli.core.arrays import Array
from dacli.core.errors import InputError, add_note
from dacli.core.labeled import Labeled
from dacli.core.memory import require_memory
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.numerics.softmax import fit_temperature, softmax


@dataclass(frozen=True, eq=False)
class TemplateModel(Model):
    kind = "template"
    templates: Array
    """(classes, features), after the correction of their intensity."""
    intensities: Array
    """Each class's total intensity before the correction."""
    relevance: Array
    """Each feature's factor."""
    temperature: float
    source_accuracy: float
    """Balanced, in percent, with each sample left out of its template and all factors at one."""

    def distances(self, rows: Rows) -> Array:
        """Return each sample's weighted L1 distance to each template."""
        folding = rows.folded()
        templates = np.zeros((len(self.templates), folding.rows.width))
        templates[:, folding.places] = self.templates
        # A method may have moved the source, so that its columns no longer repeat each other.
        if not np.array_equal(templates[:, folding.places], self.templates):
            folding, templates = rows.unfolded(), self.templates
        rows, relevance = folding.rows, folding.totals(self.relevance)
        templates = templates.astype(rows.dtype)

        def measure(chunk: Array) -> Array:
            gaps = np.empty_like(chunk)
            # `dot`, since `@` keeps other threads waiting when its result is small.
            return np.stack(
                [
                    np.abs(np.subtract(chunk, template, out=gaps), out=gaps).dot(relevance)
                    for template in templates
                ],
                axis=1,
                dtype=float,
            )

        return rows.apply(measure, "Distances to the templates")

    def probabilities(self, rows: Rows) -> Array:
        return softmax(self.distances(rows) / -self.temperature)

    def details(self, classes: tuple[str, ...]) -> dict[str, Any]:
        details: dict[str, Any] = {
            "intensity": dict(zip(classes, self.intensities.tolist(), strict=True)),
            "source_balanced_accuracy": self.source_accuracy,
        }
        if len(classes) == 2 and self.intensities[0] > 0:
            details["relative_intensity"] = float(self.intensities[1] / self.intensities[0])
        return details


@dataclass(frozen=True, kw_only=True)
class Template(Classifier):
    """The label whose mean source pattern is nearest in L1 distance.

    Reference: Kanger (2023).
    """

    name = "template"
    wants_scaling = False
    learns_shares = False

    intensity: bool = param(
        True, "Give all templates the same total intensity, so that the faintest does not win."
    )
    relevance: str = param(
        "none",
        "Learn a factor for each block or pixel (in a table: each column).",
        choices=("none", "block", "pixel"),
    )
    block: int = param(8, "The side of a block, in pixels.", ge=1)
    alpha: float = param(0.1, "How firmly the relevance factors are held at one.", gt=0)

    def fit(self, data: Labeled, seed: int) -> TemplateModel:
        folding = data.rows.folded()
        folded, counts = replace(data, rows=folding.rows), folding.totals()
        folded_means = folded.class_means("Templates")
        means = folded_means.take(folding.places, axis=1)
        intensities, balance = means.sum(axis=1), data.balanced_shares()
        if self.intensity and (np.abs(means).sum(axis=1) > 2 * intensities).any():
            # Entries that cancel would give a small sum, and so a huge correction.
            add_note(
                "template: the features have both signs and so no intensity; it was not corrected"
            )
            return self.for_signed_features().fit(data, seed)
        if self.intensity and intensities.min() == 0:
            raise InputError(
                f"template: the features of label {data.classes[intensities.argmin()]!r} are "
                "all 0, so their intensity cannot be corrected; use -c intensity=false"
            )
        held_out = partial(self._held_out_distances, folded, folded_means, counts)
        if self.relevance == "none":
            distances = held_out(lambda gaps: gaps.dot(counts))
            relevance = np.ones(data.rows.width)
            temperature = fit_temperature(-distances, data.y, balance)
        else:
            blocks = self._blocks(data)
            by_block = held_out(lambda gaps: blocks.sums(gaps.take(folding.places, axis=1)))
            factors, temperature = fit_relevance(by_block, data.y, balance, self.alpha)
            distances, relevance = by_block.sum(axis=2), blocks.spread(factors)
        accuracy = 100 * balance @ (distances.argmin(axis=1) == data.y)
        templates = means * self._correction(intensities)[:, None]
        return TemplateModel(templates, intensities, relevance, temperature, float(accuracy))

    def for_signed_features(self) -> "Template":
        return replace(self, intensity=False)

    def _correction(self, intensities: Array) -> Array:
        """Return the factors that bring each template (last axis) to the mean intensity."""
        ones = np.ones_like(intensities)
        if not self.intensity:
            return ones
        mean = intensities.mean(axis=-1, keepdims=True)
        return np.divide(mean, intensities, out=ones, where=intensities > 0)

    def _blocks(self, data: Labeled) -> Blocks:
        if data.counts().min() < 2:
            raise InputError(
                "template: relevance factors need two source samples of each label, and "
                f"{data.classes[data.counts().argmin()]!r} has one; use -c relevance=none"
            )
        blocks = Blocks.over(data.rows.shape, self.block if self.relevance == "block" else 1)
        require_memory(
            16 * len(data.y) * len(data.classes) * math.prod(blocks.grid),
            "fitting the relevance factors",
            "use -c relevance=block with a larger -c block",
        )
        return blocks

    def _held_out_distances(
        self, data: Labeled, means: Array, counts: Array, total: Callable[[Array], Array]
    ) -> Array:
        """Return `total` of each sample's gaps to each template made without that sample.

        Without x, its class has the mean (1 + s) mean - s x, where s is the mass of x over that of
        the others. A sample that has nearly all the mass of its class stays in its template.
        `counts` says how many features each column stands for.
        """
        own, intensities = data.masses, means @ counts
        others = data.class_masses()[data.y] - own
        own_share = np.divide(own, others, out=np.zeros_like(own), where=others > 1e-3 * own)
        means = means.astype(data.rows.dtype)

        def measure(chunk: Array, span: slice) -> Array:
            share = np.equal.outer(data.y[span], np.arange(len(means))) * own_share[span, None]
            correction = self._correction(
                (1 + share) * intensities - share * chunk.dot(counts)[:, None]
            )
            # |x - c ((1 + s) mean - s x)| = (1 + c s) |x - c (1 + s) / (1 + c s) mean|
            outer = 1 + correction * share
            inner = (correction * (1 + share) / outer).astype(chunk.dtype)
            gaps, totals = np.empty_like(chunk), []
            for code, mean in enumerate(means):
                np.multiply(inner[:, code, None], mean, out=gaps)
                np.abs(np.subtract(chunk, gaps, out=gaps), out=gaps)
                totals.append((total(gaps).T * outer[:, code]).T)
            return np.stack(totals, axis=1)

        return np.concatenate(list(data.rows.stream(measure, "Leaving each sample out")))
