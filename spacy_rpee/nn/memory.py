"""Telling glibc's allocator what suits large tensors. Elsewhere these do nothing."""

import ctypes
import platform
from functools import cache

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_freed_memory() -> None:
    """For training: do not hand each large tensor back to the kernel, only to fault it in again."""
    if libc := _glibc():
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        libc.mallopt(_M_MMAP_THRESHOLD, 1 << 25)


def return_freed_memory() -> None:
    """For prediction: tensors of ever new sizes leave holes in the heap, hundreds of megabytes in all."""
    if libc := _glibc():
        libc.malloc_trim(0)
