"""From users' files to domains."""

from dacli.ingest.dataset import read_dataset
from dacli.ingest.inventory import Survey, survey
from dacli.ingest.label_table import read_label_table
from dacli.ingest.options import Input, ReadOptions, parse_input

__all__ = [
    "Input",
    "ReadOptions",
    "Survey",
    "parse_input",
    "read_dataset",
    "read_label_table",
    "survey",
]
