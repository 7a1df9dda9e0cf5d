"""Which device and precision are fastest here."""

import ctypes
import os
import platform

import torch

from ..errors import InputError


def choose_device(name: str | torch.device | None = None) -> torch.device:
    """By default CUDA, MPS or the CPU, in that order."""
    counts = {
        "cuda": torch.cuda.device_count() if torch.cuda.is_available() else 0,
        "mps": int(torch.backends.mps.is_available()),
        "cpu": 1,
    }
    present = [kind for kind, count in counts.items() if count]
    kind, _, index = str(name or "auto").lower().partition(":")
    if kind == "auto":
        return torch.device(present[0])
    if kind not in present or (index and not (index.isdecimal() and int(index) < counts[kind])):
        raise InputError(f"there is no device {str(name)!r} here; choose from {', '.join(present)}")
    return torch.device(kind, int(index)) if index else torch.device(kind)


def fast_dtype(device: torch.device) -> torch.dtype:
    """Without instructions for it, bfloat16 is emulated and several times slower than float32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    if device.type == "mps":
        return torch.bfloat16 if torch.backends.mps.is_macos_or_newer(14, 0) else torch.float16
    capabilities = torch.cpu.get_capabilities()
    return torch.bfloat16 if capabilities.get("amx_bf16") or capabilities.get("avx512_bf16") else torch.float32


def has_fast_bf16(device: torch.device) -> bool:
    return fast_dtype(device) == torch.bfloat16


def trains_in_bf16(model: torch.nn.Module, device: torch.device) -> bool:
    """Asked for bfloat16, cuDNN runs an LSTM in float16, where the gradients of an unscaled loss round to 0."""
    in_cudnn = device.type == "cuda" and any(isinstance(each, torch.nn.LSTM) for each in model.modules())
    return has_fast_bf16(device) and not in_cudnn


def gpu_memory(device: torch.device) -> int | None:
    """In bytes; None for a CPU."""
    if device.type == "cuda":
        return torch.cuda.get_device_properties(device).total_memory
    return torch.mps.recommended_max_memory() if device.type == "mps" else None


def trade_memory_for_speed() -> None:
    """Keep what each training step would otherwise make again: oneDNN's kernels, and pages of freed tensors."""
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "12000")
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        libc = ctypes.CDLL("libc.so.6")
        libc.mallopt(mmap_threshold, 1 << 25)
        libc.mallopt(trim_threshold, 1 << 30)
