"""File formats, each to and from the record."""

from .conversion import convert, read_corpus, write_corpus
from .ledger import Ledger
from .options import Options

__all__ = ["Ledger", "Options", "convert", "read_corpus", "write_corpus"]
