"""The number format in which torch is quickest on this processor."""

import torch


def quickest_dtype() -> torch.dtype:
    # Without the hardware for it, bf16 is far slower than fp32.
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
