"""How a sentence is shown to the model, and where the words that it quotes stand."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial

from ..data.quotes import find_quote
from ..errors import RpeeError

_LOOKALIKES = str.maketrans("¦‘’`“”‐‑‒–—−", "|'''\"\"------")
_OCCURRENCE = re.compile(r"(.*\S) ?#(\d{1,4})")
_WRAPPING = "\"'“”‘’*` "


def shown(text: str) -> str:
    """On one line and without the answer's separator, so that no text can pass for a part of the request."""
    return " ".join(text.split()).replace("|", "¦")


def quoted(sentence: str, start: int, end: int) -> str:
    """The words as an answer should quote them."""
    places = find_quote(sentence, sentence[start:end])
    is_repeated = len(places) > 1 and (start, end) in places
    return shown(sentence[start:end]) + (f"#{places.index((start, end)) + 1}" if is_repeated else "")


def locate(sentence: str, quote: str) -> list[tuple[int, int]]:
    """The places that a quote may mean: one, unless it is repeated and has no number."""
    from ..doc.text.marks import PlainText, plain_text

    readings = [(quote, 0)]  # as it stands first, since a text may itself say "unit #2"
    if with_number := _OCCURRENCE.fullmatch(quote):
        readings.append((with_number[1], int(with_number[2])))
    readings += [(words.strip(_WRAPPING), occurrence) for words, occurrence in readings]
    loose = [partial(_find_loosely, read=read) for read in (PlainText.unchanged, plain_text)]
    finders: list[Callable] = [find_quote, *loose]
    for words, occurrence in readings:
        for find in finders if words else ():
            if len(places := find(sentence, words)) >= max(1, occurrence):
                return [places[occurrence - 1]] if occurrence else places
    raise RpeeError(f"{quote!r:.80} is not in the sentence as whole words")


def _find_loosely(sentence: str, words: str, read: Callable) -> list[tuple[int, int]]:
    """Whatever the letter case, the spacing, and the shape of quotation marks and dashes."""
    wanted = "".join(map(_folded, words))
    text, starts, ends, _ = read(sentence)
    origins = [index for index, character in enumerate(text) for _ in _folded(character)]
    found = re.finditer(re.escape(wanted), "".join(map(_folded, text))) if wanted else ()
    spellings = {sentence[starts[origins[match.start()]] : ends[origins[match.end() - 1]]] for match in found}
    return sorted({place for spelling in spellings for place in find_quote(sentence, spelling)})


@cache
def _folded(character: str) -> str:
    if character.isspace() or unicodedata.category(character) == "Cf":
        return ""
    return unicodedata.normalize("NFKD", character).casefold().translate(_LOOKALIKES)
