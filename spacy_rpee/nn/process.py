"""What torch needs of its process: memory that is kept or returned, and threads after a fork."""

import ctypes
import os
import platform
from collections.abc import Callable
from functools import cache, partial
from multiprocessing.context import get_spawning_popen

import torch

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_freed_memory() -> None:
    """For training: do not hand each large tensor back to the kernel, only to fault it in again."""
    if libc := _glibc():
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        libc.mallopt(_M_MMAP_MAX, 0)  # the highest threshold is less than the gradient of the word embeddings


def return_freed_memory() -> None:
    """For prediction: tensors of ever new sizes leave holes in the heap, hundreds of megabytes in all."""
    if libc := _glibc():
        libc.malloc_trim(0)


class WorkerGuard:
    """Whatever holds one runs on a single thread in a worker, whether that is forked or spawned."""

    def __init__(self) -> None:
        _guard_forks()

    def __reduce__(self) -> tuple[Callable, tuple]:
        return (WorkerGuard if get_spawning_popen() is None else _guard_in_worker), ()


@cache
def _guard_forks() -> None:
    # OpenMP's threads do not survive a fork, and a child that waits for them hangs.
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


def _guard_in_worker() -> WorkerGuard:
    torch.set_num_threads(1)  # each worker would otherwise take every core
    return WorkerGuard()
