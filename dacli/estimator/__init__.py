"""The methods as a scikit-learn estimator."""

from dacli.estimator.adapter import Adapter

__all__ = ["Adapter"]
