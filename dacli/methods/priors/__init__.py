"""Methods for label shift: the class shares change, and each class stays as it is."""
