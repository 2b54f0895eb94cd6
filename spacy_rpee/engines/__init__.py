"""Extraction on Spark and Ray. Each is an extra, so import its module by name."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around the imports that an extra provides."""
    try:
        yield
    except ImportError as error:
        raise ImportError(
            f"A package that {extra.title()} extraction needs is missing or too old ({error}). "
            f'Install it with `pip install ".[{extra}]"` in a clone of spacy_rpee.'
        ) from error
