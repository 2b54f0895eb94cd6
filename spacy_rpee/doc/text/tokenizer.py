"""`spacy_rpee.Tokenizer.v1`: spaCy's tokenizer, with marks kept apart from words."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from spacy.language import Language, create_tokenizer
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import registry

from .words import cut_at_words

TOKENIZER = "spacy_rpee.Tokenizer.v1"


class WordTokenizer(Tokenizer):
    """Its tokens end where the model's words do, so the trigger in "killed.[3]" is a Span of "killed"."""

    def __call__(self, text: str) -> Doc:
        return cut_at_words(super().__call__(text), text)


def _create(nlp: Language) -> Tokenizer:
    # spaCy's own is made only for its patterns, and so without the exceptions, which are slow to add.
    defaults = type("Defaults", (nlp.Defaults,), {"tokenizer_exceptions": {}})
    plain: Any = SimpleNamespace(vocab=nlp.vocab, Defaults=defaults)
    _, (vocab, _, *patterns), *_ = create_tokenizer()(plain).__reduce__()
    return WordTokenizer(vocab, nlp.Defaults.tokenizer_exceptions, *patterns)


@registry.tokenizers(TOKENIZER)
def create_word_tokenizer() -> Callable[[Language], Tokenizer]:
    return _create
