"""Which arithmetic a device is fastest in."""

import torch

from ..errors import RpeeError


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device has instructions for bfloat16. Emulating them is slower than float32."""
    if device.type == "cuda":
        with torch.cuda.device(device):
            return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type != "cpu":
        return False
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


def has_int8(device: torch.device) -> bool:
    """Whether PyTorch has oneDNN's integer kernels, on a CPU that runs them faster than float32."""
    is_built = device.type == "cpu" and torch.backends.mkldnn.is_available()
    return is_built and bool(torch.cpu.get_capabilities().get("avx2"))


def is_available(precision: str, device: torch.device) -> bool:
    return precision != "int8" or has_int8(device)


def prediction_type(
    precision: str, device: torch.device, *, may_reduce: bool, may_quantize: bool = False
) -> torch.dtype:
    """Under "auto", `may_reduce` allows 16 bits and `may_quantize` int8."""
    if not is_available(precision, device):
        raise RpeeError(
            "The precision int8 needs an x86 CPU with AVX2, and a PyTorch with oneDNN. Use --precision auto."
            if device.type == "cpu"
            else f"The precision int8 needs a CPU, not {device}. Use --device cpu or --precision auto."
        )
    if precision != "auto":
        return getattr(torch, precision)
    if may_quantize and has_int8(device):
        return torch.int8
    if may_reduce and has_bfloat16(device):
        return torch.bfloat16
    return torch.float16 if may_reduce and device.type == "cuda" else torch.float32
