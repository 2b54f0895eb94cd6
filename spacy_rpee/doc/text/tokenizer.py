"""`spacy_rpee.Tokenizer.v1`: spaCy's tokenizer, with marks kept apart from words."""

from collections.abc import Callable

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
    _, settings, *_ = create_tokenizer()(nlp).__reduce__()
    return WordTokenizer(*settings)


@registry.tokenizers(TOKENIZER)
def create_word_tokenizer() -> Callable[[Language], Tokenizer]:
    return _create
