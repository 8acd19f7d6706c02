"""Methods for features that the label causes, and that each domain shifts in its own way."""
