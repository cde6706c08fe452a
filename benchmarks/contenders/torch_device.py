"""Where the peers run. On a GPU, PyTorch multiplies in float32 by default, as we do."""

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def wait_for_device() -> None:
    if DEVICE == "cuda":
        torch.cuda.synchronize()
