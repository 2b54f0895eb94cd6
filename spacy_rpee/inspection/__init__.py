"""What a corpus holds, and what will go wrong in training on it."""

from .display import describe
from .report import inspect_corpora
from .warnings import training_warnings

__all__ = ["describe", "inspect_corpora", "training_warnings"]
