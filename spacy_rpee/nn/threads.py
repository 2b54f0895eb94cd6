"""One thread for each worker process, as in `nlp.pipe(n_process=N)`."""

import os
from collections.abc import Callable
from functools import cache, partial
from multiprocessing.context import get_spawning_popen

import torch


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
