"""Finding a quoted phrase in a text as whole words."""

import re
import unicodedata

_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


def _is_in_spaced_word(character: str) -> bool:
    """Whether it is a letter or digit of a script that shows where its words end."""
    return unicodedata.category(character)[0] in "LMN" and not unicodedata.name(character, "").startswith(
        _UNSPACED_SCRIPTS
    )


def _cuts_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and all(map(_is_in_spaced_word, text[offset - 1 : offset + 1]))


def find_quote(text: str, quote: str) -> list[tuple[int, int]]:
    """Every place where the quote stands as whole words. Any white space matches any other."""
    pattern = re.compile(r"\s+".join(map(re.escape, quote.split())))
    places, position = [], 0
    while found := pattern.search(text, position):
        whole = not (_cuts_word(text, found.start()) or _cuts_word(text, found.end()))
        if whole:
            places.append(found.span())
        position = found.end() if whole else found.start() + 1
    return places
