"""A network that timm saved."""

import logging

import timm
from PIL.Image import Image
from torch import Tensor

from dacli.features.embedding.model_folder import ModelFolder


class TimmNetwork:
    def __init__(self, folder: ModelFolder) -> None:
        # It would warn of the classifier's weights being left over.
        logging.getLogger("timm").setLevel(logging.ERROR)
        # Without classes, the output is what the classifier would have got.
        self.module = timm.create_model(f"local-dir:{folder.path}", pretrained=True, num_classes=0)
        self._transform = timm.data.create_transform(
            **timm.data.resolve_model_data_config(self.module)
        )

    def inputs(self, picture: Image) -> Tensor:
        return self._transform(picture)

    def features(self, batch: Tensor) -> Tensor:
        return self.module(batch)
