"""Import torchvision, also where it was built for another torch.

Installing the CPU build of torch first, and then timm from PyPI, gives such a pair. Its compiled
operators then do not load, which is harmless here, as only object detection calls them. But the
import fails where it describes two of them.
"""

import sys
from importlib import import_module
from importlib.util import find_spec

import torch

_DESCRIBED = ("nms", "qnms")
_SCHEMA = "(Tensor dets, Tensor scores, float iou_threshold) -> Tensor"


def import_torchvision() -> None:
    """Do so before timm or transformers does. The latter also works where there is none."""
    if not find_spec("torchvision"):
        return
    try:
        import_module("torchvision")
    except RuntimeError as error:
        if "torchvision::nms" not in str(error):
            raise
        for name in _DESCRIBED:
            torch.library.define(f"torchvision::{name}", _SCHEMA)
        for half_loaded in [name for name in sys.modules if name.startswith("torchvision.")]:
            del sys.modules[half_loaded]
        import_module("torchvision")
