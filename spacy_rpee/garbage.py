"""Keeping Python's garbage collector away from what is not garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_started: set[str] = set()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Only whoever paused it lets it go on, so that it may be nested or used in several threads."""
    thresholds = gc.get_threshold()
    if thresholds[0]:
        gc.set_threshold(0)  # srsly would undo `gc.disable`
    try:
        yield
    finally:
        if thresholds[0] and not gc.get_threshold()[0]:  # what the program has set meanwhile stays
            gc.set_threshold(*thresholds)


@contextmanager
def starting(what: str) -> Iterator[None]:
    """Around imports and loading, whose objects the collector would search again and again.

    It rests only the first time for each `what`, or a program that loads in a loop would never free anything.
    """
    if what in _started:
        yield
        return
    _started.add(what)
    with collector_paused():
        try:
            yield
        finally:
            if not gc.get_freeze_count():  # what the caller has frozen stays so
                gc.freeze()
                gc.unfreeze()  # which leaves all in the oldest generation, where they are seldom searched
