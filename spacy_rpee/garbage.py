"""Keeping Python's garbage collector away from what is not garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def making_lasting_objects() -> Iterator[None]:
    """Around imports and loading. The collector would search their million objects again and again."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # what the caller has frozen stays so
            gc.freeze()
            gc.unfreeze()  # which leaves all in the oldest generation, where they are seldom searched
        gc.enable()
