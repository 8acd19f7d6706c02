"""The kinds of model that methods store. Importing them lets `Fitted.unpack` know them."""

from dacli.methods.alignment.dann.model import NetworkModel
from dacli.methods.alignment.kernel import GaussianColumns
from dacli.methods.alignment.mapped import MappedModel
from dacli.methods.priors.reweighted import Reweighted
from dacli.methods.signed_sums import SignedSums

__all__ = ["GaussianColumns", "MappedModel", "NetworkModel", "Reweighted", "SignedSums"]
