"""Keeping Python's garbage collector away from what is not garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_started: set[str] = set()


@contextmanager
def starting(what: str) -> Iterator[None]:
    """Around imports and loading, whose objects the collector would search again and again.

    It rests only the first time for each `what`, or a program that loads in a loop would never free anything.
    """
    thresholds = gc.get_threshold()
    if what in _started or not thresholds[0]:
        yield
        return
    _started.add(what)
    gc.set_threshold(0)  # srsly would undo `gc.disable`
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # what the caller has frozen stays so
            gc.freeze()
            gc.unfreeze()  # which leaves all in the oldest generation, where they are seldom searched
        gc.set_threshold(*thresholds)
