"""A language's tokenizer, for text that comes without a pipeline."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from ..errors import RpeeError

if TYPE_CHECKING:
    from spacy.language import Language


@cache
def blank_pipeline(lang: str, *, scratch: bool = False) -> Language:
    """The `scratch` one is apart, so that emptying its vocabulary harms no doc. It takes any language."""
    import spacy

    try:
        nlp = spacy.blank(lang)
    except ImportError as error:
        if scratch:  # the doc came from a tokenizer of the user's own
            return spacy.blank("xx")
        raise RpeeError(
            f"spaCy cannot tokenize the language {lang!r}: {str(error).strip()} "
            "Give --lang a code such as en or zh, or xx for any language."
        ) from None
    if scratch:  # only its tokens' edges are read, and a new word's attributes cost more than finding those
        nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
    return nlp
