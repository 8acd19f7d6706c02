"""From users' files to domains."""

from typing import TYPE_CHECKING

from dacli.core.lazy import OnDemand

if TYPE_CHECKING:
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

_HOMES = {
    "Frames": "data_frames",
    "encode_frame": "data_frames",
    "read_frames": "data_frames",
    "read_dataset": "dataset",
    "Survey": "inventory",
    "survey": "inventory",
    "read_label_table": "label_table",
    "NewData": "new_data",
    "read_new": "new_data",
    "Input": "options",
    "ReadOptions": "options",
    "parse_input": "options",
}
__getattr__ = OnDemand(__name__, _HOMES).attribute
