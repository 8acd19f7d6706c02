"""Adaptation methods, by the names that `--method` takes."""

from collections.abc import MutableMapping

from dacli.core.lazy import OnDemand
from dacli.methods.base import Adapted, Method, Task

__all__ = ["METHODS", "Adapted", "Method", "Task"]


METHODS: MutableMapping[str, type[Method]] = OnDemand(
    __name__,
    {
        "auto": "auto.method:Auto",
        "none": "none:NoAdaptation",
        "label-shift": "priors.label_shift:LabelShift",
        "importance": "weighting.importance:Importance",
        "kmm": "weighting.kmm:KernelMeanMatching",
        "ulsif": "weighting.ulsif:LeastSquaresImportance",
        "adversarial": "alignment.adversarial:Adversarial",
        "coral": "alignment.coral:CorrelationAlignment",
        "sa": "alignment.sa:SubspaceAlignment",
        "gfk": "alignment.gfk:GeodesicFlowKernel",
        "tca": "alignment.tca:TransferComponents",
        "jda": "alignment.jda:JointDistributionAdaptation",
        "meda": "alignment.meda:ManifoldEmbeddedAlignment",
        "ot": "transport.ot:OptimalTransport",
        "ot-map": "transport.mapping:BarycentricMapping",
        "ot-class": "transport.class_regularised:ClassRegularised",
        "ot-unbalanced": "transport.unbalanced:UnbalancedTransport",
        "ot-linear": "transport.ot_linear:LinearTransport",
        "jdot": "transport.jdot:JointDistribution",
        "cip": "causal.cip:ConditionalInvariance",
        "dip": "causal.dip:DomainInvariantProjection",
        "cirm": "causal.cirm:ResidualMatching",
        "self-training": "pseudo.self_training:SelfTraining",
    },
)
