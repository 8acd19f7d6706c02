"""From users' files to domains."""

from dacli.ingest.data_frames import Frames, encode_frame, read_frames
from dacli.ingest.dataset import read_dataset
from dacli.ingest.inventory import Survey, survey
from dacli.ingest.label_table import read_label_table
from dacli.ingest.new_data import NewData, read_new
from dacli.ingest.options import Input, ReadOptions, parse_input

__all__ = [
    "Frames",
    "Input",
    "NewData",
    "ReadOptions",
    "Survey",
    "encode_frame",
    "parse_input",
    "read_dataset",
    "read_frames",
    "read_label_table",
    "read_new",
    "survey",
]
