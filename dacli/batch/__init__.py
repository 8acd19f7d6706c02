"""Grids of experiments: from a YAML file to cells, their results and the numbers of a table."""
