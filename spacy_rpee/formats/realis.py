"""From a corpus's own attributes to the standard `realis`."""

from collections.abc import Mapping
from typing import Any

from ..attributes import ACTUAL, NEGATED, OTHER, REALIS, Attributes, folded, realis_of, respelled

ACE_ATTRIBUTES = ("modality", "polarity", "genericity", "tense")
ERE_REALIS = "ere_realis"

# What each value says, in lower case. ACTUAL here means only that it says nothing against.
_FLAGS = {
    **dict.fromkeys(("negation", "negated"), {"true": NEGATED, "false": ACTUAL}),
    **dict.fromkeys(("speculation", "speculated"), {"true": OTHER, "false": ACTUAL}),
}
_CUES = {
    **_FLAGS,
    "polarity": {"negative": NEGATED, "positive": ACTUAL},
    "modality": {"other": OTHER, "asserted": ACTUAL},
    "genericity": {"generic": OTHER, "specific": ACTUAL},
    "tense": {"future": OTHER, **dict.fromkeys(("past", "present", "unspecified"), ACTUAL)},
}


def from_ace(attributes: Mapping[str, Any]) -> Attributes:
    return _with_realis(attributes, is_complete=attributes.keys() >= set(ACE_ATTRIBUTES))


def from_ere(attributes: Mapping[str, Any]) -> Attributes:
    """ERE's own attribute has our name and other values, so it is kept under another."""
    renamed = {ERE_REALIS if name == REALIS else name: value for name, value in attributes.items()}
    realis = realis_of({"attributes": attributes})
    return {**renamed, REALIS: realis} if realis else renamed


def from_flags(attributes: Mapping[str, Any]) -> Attributes:
    """For corpora that mark negation or speculation. A realis that is given stands."""
    if REALIS in respelled(attributes) or _FLAGS.keys().isdisjoint(map(folded, attributes)):
        return dict(attributes)
    return _with_realis(attributes, is_complete=True)


def _with_realis(attributes: Mapping[str, Any], *, is_complete: bool) -> Attributes:
    said = {
        _CUES[folded(name)].get(folded(value)) for name, value in attributes.items() if folded(name) in _CUES
    }
    for realis in (NEGATED, OTHER):
        if realis in said:
            return {**attributes, REALIS: realis}
    return {**attributes, REALIS: ACTUAL} if is_complete and said == {ACTUAL} else dict(attributes)
