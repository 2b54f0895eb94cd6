"""How two names stand to each other."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from . import english
from .english import GENERATIONS, LEGAL_FORMS, LINKS, NOUNS, PARTICLES
from .terms import plain

_WORD = re.compile(r"[^\W_](?:[\w.&]|['’](?!s\b))*")
_SMALL = LINKS | {"the", "and", "in", "de"}


def shortening(short: Sequence[str], full: Sequence[str]) -> str:
    """How the keys of one name could be short for another's, or nothing."""
    if short == full:
        return ""
    if len(short) == 1 and len(full) > 1 and short[0] in acronyms_of(full):
        return "acronym"
    if len(short) > len(full):
        return ""
    if len(short) < len(full) and tuple(short) == tuple(full[: len(short)]):
        rest = full[len(short) :]
        return "legal" if LEGAL_FORMS.issuperset(rest) else "junior" if rest[0] in GENERATIONS else "start"
    own, other = _without_generation(short), _without_generation(full)
    if len(own) < len(short) and len(other) < len(full) and short[-1] != full[-1]:
        return ""
    if len(own) < len(other) and own == other[-len(own) :]:
        is_surname = all(key in PARTICLES for key in own[:-1]) and LINKS.isdisjoint(other)
        return "surname" if is_surname else "end"
    if len(own) == 1:
        if len(other) > 1 and other[-1] in (f"al-{own[0]}", f"el-{own[0]}"):
            return "surname"  # "Assad" of "Bashar al-Assad"
        is_misspelt = len(other) > 1 and _is_one_slip(own[0], other[-1])
        return "part" if own[0] in other else "misspelt" if is_misspelt else ""
    remaining = iter(other)
    if all(any(_abbreviates(key, word) for word in remaining) for key in own):
        return "variant" if own[-1] == other[-1] and _abbreviates(own[0], other[0]) else "part"
    return ""


def _without_generation(keys: Sequence[str]) -> tuple[str, ...]:
    return tuple(keys[:-1] if len(keys) > 1 and keys[-1] in GENERATIONS else keys)


def _abbreviates(short: str, full: str) -> bool:
    if full.startswith(short):
        return len(short) == 1 or len(full) - len(short) not in (1, 2)  # "Paul" is not "Paula"
    return short.endswith(("ie", "y")) and len(short) > 4 and short[:4] == full[:4] and not full.endswith("y")


def _is_one_slip(one: str, other: str) -> bool:
    is_near = len(one) > 5 and one[0] == other[0] and abs(len(one) - len(other)) < 2
    return is_near and SequenceMatcher(None, one, other).ratio() > 0.85


def acronyms_of(keys: Sequence[str]) -> set[str]:
    words = [word for key in keys for word in key.split("-") if word]
    large = "".join(word[0] for word in words if word not in _SMALL)
    found = {large, "".join(word[0] for word in words if word != "the")}
    if large.startswith("us") and words[0] == "united":
        found |= {"us" if words[2:] == ["of", "america"] else large[2:]}
    elif words[:2] == ["islamic", "state"]:
        found |= {"is", "isis", "isil"}
    elif words[0] in ("us", "uk", "un"):
        found |= {large[1:], words[0] + large[1:]}
    return {one for one in found if len(one) > 1}


def keys_of(name: str) -> tuple[str, ...]:
    """Its words, without an article or a title before them."""
    keys = [plain(word) for word in _WORD.findall(re.sub(r"['’]s\b", "", name))]
    while len(keys) > 1 and (keys[0] == "the" or (keys[0] in english.TITLES and keys[-1] not in NOUNS)):
        del keys[0]
    return tuple(keys)


def same_name(one: str, other: str) -> bool:
    """Whether both are one name in full. A middle name or "Inc." may differ, but a surname is too little."""
    short, full = sorted((keys_of(one), keys_of(other)), key=lambda keys: (len(keys), len("".join(keys))))
    if not short:
        return one == other
    how = shortening(short, full)
    if how == "start":
        return full[len(short) :] == ("of", "america")
    if how == "end":
        return _SMALL.isdisjoint(full[: -len(short)]) and full[0] not in english.COMPASS - {"united"}
    return short == full or how in ("legal", "junior", "variant")
