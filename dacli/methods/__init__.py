"""Adaptation methods, by the names that `--method` takes."""

from dacli.methods.alignment.adversarial import Adversarial
from dacli.methods.alignment.coral import CorrelationAlignment
from dacli.methods.alignment.gfk import GeodesicFlowKernel
from dacli.methods.alignment.jda import JointDistributionAdaptation
from dacli.methods.alignment.meda import ManifoldEmbeddedAlignment
from dacli.methods.alignment.sa import SubspaceAlignment
from dacli.methods.alignment.tca import TransferComponents
from dacli.methods.auto.method import Auto
from dacli.methods.base import Adapted, Method, Task
from dacli.methods.causal.cip import ConditionalInvariance
from dacli.methods.causal.cirm import ResidualMatching
from dacli.methods.causal.dip import DomainInvariantProjection
from dacli.methods.none import NoAdaptation
from dacli.methods.priors.label_shift import LabelShift
from dacli.methods.pseudo.self_training import SelfTraining
from dacli.methods.transport.class_regularised import ClassRegularised
from dacli.methods.transport.jdot import JointDistribution
from dacli.methods.transport.mapping import BarycentricMapping
from dacli.methods.transport.ot import OptimalTransport
from dacli.methods.transport.ot_linear import LinearTransport
from dacli.methods.transport.unbalanced import UnbalancedTransport
from dacli.methods.weighting.importance import Importance
from dacli.methods.weighting.kmm import KernelMeanMatching
from dacli.methods.weighting.ulsif import LeastSquaresImportance

__all__ = ["METHODS", "Adapted", "Method", "Task"]

_ALL: tuple[type[Method], ...] = (
    Auto,
    NoAdaptation,
    LabelShift,
    Importance,
    KernelMeanMatching,
    LeastSquaresImportance,
    Adversarial,
    CorrelationAlignment,
    SubspaceAlignment,
    GeodesicFlowKernel,
    TransferComponents,
    JointDistributionAdaptation,
    ManifoldEmbeddedAlignment,
    OptimalTransport,
    BarycentricMapping,
    ClassRegularised,
    UnbalancedTransport,
    LinearTransport,
    JointDistribution,
    ConditionalInvariance,
    DomainInvariantProjection,
    ResidualMatching,
    SelfTraining,
)
METHODS = {method.name: method for method in _ALL}
