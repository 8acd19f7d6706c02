"""Alignment by gradient reversal."""

from dataclasses import dataclass, replace

import numpy as np

from dacli.core.errors import add_note
from dacli.core.params import AUTO, param
from dacli.core.progress import progress
from dacli.methods.alignment.dann.inputs import Inputs
from dacli.methods.alignment.dann.search import OTHER_SHARES, ROUTES, Outcome, Search
from dacli.methods.alignment.dann.stages import Networks
from dacli.methods.alignment.dann.verdict import FEWEST_HELD_OUT, Verdict
from dacli.methods.alignment.thinning import thinned
from dacli.methods.base import Adapted, Method, Task


@dataclass(frozen=True, kw_only=True)
class Adversarial(Method):
    """Learn features that predict the label and do not tell the domain.

    Assumption: some features have the same distribution and meaning in both domains, and the
        class shares are the same. Where the shares differ it does harm, because it gives the
        target those of the source.
    Formula: min over phi and h of E_S loss(h(z), y) + strength max over Q of V, with z = phi(x)
        and V = E_T log Q(z) + E_S log(1 - Q(z)). The target's own scaling and rotation at the
        entry of phi are our addition; route=shared leaves them out.
    Reference: MIT 6.7900 lecture notes on domain adaptation, 2024; Ganin and others,
        "Domain-Adversarial Training of Neural Networks", JMLR 2016.
    """

    name = "adversarial"
    uses_classifier = False

    strength: float = param(
        6.0, "Final weight of the reversed gradient; 0 turns all alignment off.", ge=0, le=1000
    )
    route: str = param(
        AUTO,
        "How to align: give the target the source's mean and spread (moved), also learn to "
        "rotate it (turned), or train the feature map of both domains (shared).",
        choices=(AUTO, *ROUTES),
    )
    activation: str = param(AUTO, "Of the feature map.", choices=(AUTO, "linear", "relu"))
    hidden: int = param(32, "Units of the relu feature map.", ge=1, le=4096)
    steps: int = param(400, "Minibatches in each stage of training.", ge=10, le=100_000)
    # About as many as a stage of training visits.
    samples: int = param(30_000, "It is trained on about this many of a larger domain.", ge=2)

    def adapt(self, task: Task) -> Adapted:
        trained = thinned(task, self.samples)
        inputs = Inputs.of(trained.source, trained.target, np.random.default_rng(task.seed))
        search = Search(inputs, self.hidden, self.steps, self.strength, task.seed)
        with progress("Training"):
            if self.activation == AUTO:
                start = search.best_source_networks()
            else:
                start = search.source_networks(self.activation)
            if min(inputs.held_out_counts) < FEWEST_HELD_OUT:
                add_note(
                    f"nothing was aligned or measured: that takes {FEWEST_HELD_OUT} samples or "
                    "more in each domain"
                )
                return self._answer(task, inputs, start, "none")
            unaligned = search.follow("none", start)
            outcome = self._aligned(search, unaligned)

        verdict = outcome.verdict
        _note_failures(verdict, unaligned.verdict)
        last = verdict.source_accuracy, verdict.discriminator_accuracy
        source_curve, discriminator_curve = np.transpose([*outcome.networks.history, last])
        return replace(
            self._answer(task, inputs, outcome.networks, outcome.route),
            details={
                "source_accuracy": verdict.source_accuracy,
                "discriminator_accuracy": verdict.discriminator_accuracy,
                "source_accuracy_before": unaligned.verdict.source_accuracy,
                "discriminator_accuracy_before": unaligned.verdict.discriminator_accuracy,
                "domain_value": verdict.domain_value,
            },
            curves={"Source accuracy": source_curve, "Discriminator accuracy": discriminator_curve},
        )

    def _aligned(self, search: Search, unaligned: Outcome) -> Outcome:
        if not self.strength:
            return unaligned
        if self.route != AUTO:
            return search.follow(self.route, unaligned.networks)
        best = search.best_outcome(unaligned)
        if best.route == OTHER_SHARES:
            add_note(
                "the target looks like the source with other class shares, where alignment does "
                "harm, so nothing was aligned; try --method label-shift"
            )
            return unaligned
        return best

    def _answer(self, task: Task, inputs: Inputs, networks: Networks, route: str) -> Adapted:
        model = networks.model(networks.target)
        source_features = networks.model(inputs.source).features(task.source.rows)
        taken = {"route": route, "activation": networks.feature_map.activation}
        return Adapted(
            model.probabilities(task.target),
            model,
            chosen={key: value for key, value in taken.items() if getattr(self, key) == AUTO},
            aligned=(source_features, model.features(task.target)),
        )


def _note_failures(after: Verdict, before: Verdict) -> None:
    if after.tells_domains_apart:
        add_note(
            "the domains are not aligned: a discriminator is right about "
            f"{after.discriminator_accuracy:.0f}% of held-out samples (50% is aligned), so the "
            "source accuracy may not carry over; compare with other methods"
        )
    if after.lost_the_label(before):
        add_note(
            f"alignment lowered the source accuracy from {before.source_accuracy:.0f}% to "
            f"{after.source_accuracy:.0f}%, so the features have lost much of the label; "
            "lower -p strength, or use another method"
        )
