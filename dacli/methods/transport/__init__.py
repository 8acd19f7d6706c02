"""Methods for a target that is a transformed source."""
