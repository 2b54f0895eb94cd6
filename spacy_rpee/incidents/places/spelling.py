"""Keys under which the spellings of one name meet: "Ar-Raqqah" and "raqqah", "Gdańsk" and "GDANSK"."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from .words import ADMINISTRATIVE

# Unicode does not take these apart into a letter and an accent.
_WHOLE_LETTERS = {"ł": "l", "ı": "i", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
_ARTICLE = re.compile(rb"\n(?:the|a[ldnrstz]|ash)[ -]")
_LINK = re.compile(rb"[ -](?:[ae][ldnrsz]|[ei])[ -]")  # "Deir ez-Zor", "Mazar-i-Sharif"
_SAINT = re.compile(rb"\nst\.? ")
_NOT_IN_KEYS = bytes(set(range(128)) - set(b"\n0123456789abcdefghijklmnopqrstuvwxyz"))
_KINDS = "|".join(sorted(ADMINISTRATIVE))
_KIND_OF_REGION = re.compile(
    rf"^(?:(?:{_KINDS}|borough|city) of|county|provincia d[ei]|kabupaten|muhafazat) "
    rf"|(?: autonomous| regional)? (?:{_KINDS}|republic|shi)['’]?$|-do$",
    re.IGNORECASE,
)


def keys_of(names: Sequence[str]) -> list[bytes]:
    """The names, which hold no line breaks, are worked on as one text: a gazetteer has many."""
    text = unicodedata.normalize("NFKD", "\n".join(["", *names])).casefold()
    for letter, plain in _WHOLE_LETTERS.items():
        text = text.replace(letter, plain)
    letters = _SAINT.sub(b"\nsaint", _ARTICLE.sub(b"\n", text.encode("ascii", "ignore")))
    return _LINK.sub(b"", letters).translate(None, _NOT_IN_KEYS).split(b"\n")[1:]


@lru_cache(maxsize=10_000)
def key_of(name: str) -> bytes:
    return keys_of([" ".join(name.split())])[0]


def bare(name: str) -> str:
    """A region's name without the word for its kind: "Borno" for "Borno State"."""
    return _KIND_OF_REGION.sub("", name)
