"""Linear structural causal models, and the estimators whose risk under a shift they make exact."""
