"""Keeping torch usable in forked workers."""

import os
from functools import cache, partial

import torch


@cache
def guard_forks() -> None:
    """OpenMP's threads do not survive a fork, and a child that waits for them hangs. So children use one."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))
