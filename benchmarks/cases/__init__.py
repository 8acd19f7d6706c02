"""One module per group. Its `cases(setting)` yields what to compare."""
