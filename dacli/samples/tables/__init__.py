"""Sample sets of two CSV files, each with one known kind of shift."""
