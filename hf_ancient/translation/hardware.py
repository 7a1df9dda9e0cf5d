"""Which device and precision are fastest here."""

import ctypes
import os
import platform

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_fast_bf16(device: torch.device) -> bool:
    """Without instructions for it, bfloat16 is emulated and several times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("amx_bf16") or capabilities.get("avx512_bf16"))


def trade_memory_for_speed() -> None:
    """Keep what each training step would otherwise make again: oneDNN's kernels, and pages of freed tensors."""
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "12000")
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        libc = ctypes.CDLL("libc.so.6")
        libc.mallopt(mmap_threshold, 1 << 25)
        libc.mallopt(trim_threshold, 1 << 30)
