"""Faster ways to the same single-precision sums on an x86 processor."""

from functools import partial

import torch


def use_fast_kernels(network: torch.nn.Module) -> None:
    if not (torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()):
        return
    # Torch gives linear layers to MKL, which on AMD processors has half the speed of oneDNN.
    onednn_linear = getattr(torch.ops.mkldnn, "_linear_pointwise", None)
    for layer in network.modules():
        if type(layer) is torch.nn.Conv2d:
            # oneDNN's own layout, which saves two copies around each convolution.
            layer.to(memory_format=torch.channels_last)
        elif type(layer) is torch.nn.Linear and onednn_linear:
            plain = {"attr": "none", "scalars": [], "algorithm": ""}
            layer.forward = partial(onednn_linear, W=layer.weight, B=layer.bias, **plain)
