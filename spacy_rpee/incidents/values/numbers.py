"""Numbers as English news writes them: "1,200", "twenty-two", "two dozen", "3.2bn", "20 crore"."""

import re
from decimal import Decimal

from text_to_num import text2num

_LARGEST = 10**15  # so that any sum of counts still fits a 64-bit column
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    **dict.fromkeys(["thousand", "k"], 10**3),
    **dict.fromkeys(["lakh", "lac"], 10**5),
    **dict.fromkeys(["million", "mln", "mil", "mn", "m"], 10**6),
    **dict.fromkeys(["crore", "cr"], 10**7),
    **dict.fromkeys(["billion", "bln", "bil", "bn", "b"], 10**9),
    **dict.fromkeys(["trillion", "trn", "tn", "t"], 10**12),
}
_SCALE = "(?:dozen|hundred|thousand|lakh|lac|million|crore|billion|trillion)"
_SMALL = (
    "(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    "(?:[- ](?:one|two|three|four|five|six|seven|eight|nine)\\b)?"
    "|(?:thir|four|fif|six|seven|eigh|nine)teen|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven"
    "|twelve)"
)
# Thousands are set off by commas, in threes or in the Indian way, or by spaces.
_DIGITS = (
    r"(?:\d{1,3}(?:,\d{2,3}){0,4},\d{3}|\d{1,3}(?:[ \xa0\u202f\u2009]\d{3}){1,4}(?!\d)|\d{1,15})"
    r"(?:\.\d{1,6})?(?![.,]?\d)"
)
_IN_WORDS = (
    rf"(?:{_SMALL}(?:\s+and\s+a\s+half(?=\s+{_SCALE}))?|(?:half[- ]a|a\s+half|a|half|the)(?=[- ]{_SCALE}\b))"
    rf"(?:[-\s]{_SCALE}\b(?:\s+(?:and\s+)?{_SMALL}\b)?){{0,4}}\b"
)

#: How every number starts. Where it is looked for first, most words are passed over at once.
OPENS_NUMBER = r"\d|t[we]|th[ir]|f[oi]|s[ie]|e[il]|ni|ze|on|half|(?:a|the)[-\s]+(?:half|" + _SCALE + ")"
# These are to be matched in any letter case. Only beside a currency is "5m" a number, and not a length.
NUMBER = rf"(?:{_DIGITS}(?:[-\s]?{_SCALE}s?\b){{0,2}}|{_IN_WORDS})"
AMOUNT = rf"(?:{_DIGITS}(?:[-\s]?(?:{'|'.join(_SCALES)})(?:(?<=\w{{4}})s)?\b){{0,2}}|{_IN_WORDS})"


def number_of(words: str) -> int | float | None:
    """The value of what `NUMBER` or `AMOUNT` matched. None if the words make no number after all."""
    if digits := re.match(_DIGITS, words):
        value = Decimal(re.sub(r"[^\d.]", "", digits[0]))
        scales = [word.removesuffix("s") for word in re.findall("[a-z]+", words.casefold())]
    else:
        parts = re.findall("[a-z]+", words.casefold())
        scales = []
        if {"half", "dozen", "lakh", "lac", "crore"} & set(parts) or parts[-1] == "trillion":
            scales = [part for part in parts if part in _SCALES]
            parts = parts[: parts.index(scales[0])]
        whole = [
            part for part in parts if part not in ("a", "the", "half") and not (scales and part == "and")
        ]
        half = Decimal("0.5") if "half" in parts else 0
        if whole and whole[0] in _SCALES:
            whole.insert(0, "one")
        try:
            value = Decimal(text2num(" ".join(whole), "en") + half if whole else half or 1)
        except ValueError:
            return None
    for scale in scales:
        if scale not in _SCALES:
            return None
        value *= _SCALES[scale]
    if value > _LARGEST:
        return None
    return int(value) if value == int(value) else float(value)


def words_before(text: str, position: int, reach: int = 40) -> str:
    """The few characters in which a pattern that ends in `$` looks for what leads up to a phrase."""
    return text[max(0, position - reach) : position]
