"""The ready models, the largest input that is accepted, and what several layers must agree on."""

from typing import Literal, get_args

from .errors import RpeeError

ReadyModel = Literal["en_rpee", "en_rpee_sm"]  # each is a distribution in project/
DEFAULT_MODEL: ReadyModel = "en_rpee"
STUDENT_LAYERS, STUDENT_EPOCHS = 4, 3.0  # of `rpee distill`

# Stands in a word that was divided at a line end, where the hyphen may or may not belong to the word.
OPTIONAL_HYPHEN = "\xad"

# The HTML elements that set their text apart from what stands around them.
_BLOCK_TAGS = (
    "address article aside blockquote body caption center dd details div dl dt figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 head header hr html li main nav ol option p pre section summary table tbody td tfoot "
    "th thead title tr ul"
)
BLOCK_TAGS = tuple(_BLOCK_TAGS.split())

Precision = Literal["auto", "float32", "bfloat16", "float16", "int8"]
PRECISIONS = get_args(Precision)

# The usual names of a column or key that holds the text. Those in one group are equally likely.
_TEXT_GROUPS = (
    "text",
    "body content contents fulltext rawtext maintext bodytext articletext articlebody articlecontent "
    "documenttext storytext newstext texts texte texto testo tekst текст 正文 文本 本文",
    "article story document sentence paragraph passage narrative abstract message tweet",
)
TEXT_NAMES = [set(group.split()) for group in _TEXT_GROUPS]

MAX_TEXT_CHARACTERS = 1_000_000  # spaCy's own `max_length`
MAX_LINE_CHARACTERS = 64_000_000
MAX_FILE_BYTES = 500_000_000  # of a file that is read whole
MAX_NESTING = 100
MAX_SEED = 2**32 - 1
PLACE_CONTEXT_CHARACTERS = 20_000  # within which names tell of a namesake, or of where an incident was
MAX_NAMES_BEFORE, MAX_NAMES_AFTER = 100, 50  # the mentions of names among which a pronoun's is sought
MAX_NAMESAKES = 30  # the longer names with a word of its own that a name is compared with
MAX_CONTEXT_SENTENCES = 5  # on either side of a trigger's own
# A mention is compared with at most so many earlier ones of its type, at most so many sentences before it.
MAX_EARLIER_MENTIONS, MAX_MERGING_SENTENCES = 20, 100
MAX_CAUSE_SENTENCES = 20  # between a death or an injury and its cause

MAX_DATELINE_LINES, MAX_DATELINE_CHARACTERS = 8, 1_000  # from the top of a text
MAX_VALUE_DISTANCE = 3_000  # characters from a mention to its incident's date or count, unless in the lead


def check_text_length(length: int) -> None:
    if length > MAX_TEXT_CHARACTERS:
        raise RpeeError(
            f"the text is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters. "
            "Divide it into several documents."
        )
