"""Ctrl-C ends a command quietly, whenever it comes. This is imported first, so it imports nothing slow."""

import _thread
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from typing import Any

INTERRUPTED = 130  # the exit status


def is_command() -> bool:
    """Whether the process is `rpee` or `python -m spacy_rpee`, both of which import the package first."""
    if sys.argv[:1] == ["-m"]:  # until Python has found the module
        return sys.orig_argv[-len(sys.argv)].removeprefix("-m") == "spacy_rpee"
    return bool(sys.argv) and os.path.basename(sys.argv[0]) in ("rpee", "rpee.exe")


@contextmanager
def interruptible() -> Iterator[None]:
    """Around a command's work, which must clear up after itself and so needs a KeyboardInterrupt."""
    was_pressed = False

    def interrupt(*_: object) -> None:
        nonlocal was_pressed
        was_pressed = True
        raise KeyboardInterrupt

    def on_unraisable(unraisable: Any) -> None:
        # One that strikes a finalizer would be printed, and the command would go on.
        if unraisable.exc_type is KeyboardInterrupt:
            Timer(0.05, _thread.interrupt_main).start()
        elif not was_pressed:
            hook(unraisable)

    handler, hook = signal.getsignal(signal.SIGINT), sys.unraisablehook
    try:
        try:
            sys.unraisablehook = on_unraisable
            if callable(handler):  # a background job ignores Ctrl-C
                signal.signal(signal.SIGINT, interrupt)
            yield
        finally:
            signal.signal(signal.SIGINT, handler)
            sys.unraisablehook = hook
    except (KeyboardInterrupt, Exception) as error:
        # A library that is interrupted while it is imported may raise an error of its own instead.
        if not was_pressed and not isinstance(error, KeyboardInterrupt):
            raise
        sys.exit(INTERRUPTED)


# Before and after the work there is nothing to clear up, and no `except` around the imports.
if is_command() and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
