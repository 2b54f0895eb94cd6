"""Sentence boundaries by rule, where a doc brings none."""

import re
from collections.abc import Iterable

import numpy
from spacy.attrs import SENT_START
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Token

_STOPS = "".join(Sentencizer.default_punct_chars)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r]*\r|[\f\u2029]")
# Tokenizers often cut the full stop off these, above all in capitals. Joining two sentences by mistake loses
# nothing, while cutting one parts triggers from their arguments.
_ABBREVIATION = re.compile(
    "Adm|Amb|Asst|Atty|Brig|Capt|Cmdr|Col|Cpl|Det|Dr|Fr|Gen|Gov|Hon|Insp|Jr|Lt|Maj|Mr|Mrs|Ms|Pfc|Pres|Prof|Pvt|"
    "Rep|Reps|Rev|Sec|Sen|Sens|Sgt|Spc|Sr|Supt|Ave|Blvd|Ft|Mt|Rd|St|Assn|Bros|Co|Corp|Dept|Inc|Ltd|Univ|"
    "Ala|Ariz|Calif|Colo|Conn|Fla|Kan|Mich|Minn|Neb|Nev|Okla|Tenn|Tex|Wis|Jan|Feb|Aug|Sept|Oct|Nov|Dec|[Vv]s"
)
_BEFORE_NUMBER = re.compile("Nos?|NO|[Aa]pprox|Art|Fig|Vol|pp?|est|ca")


def sentence_starts(doc: Doc) -> list[int]:
    """The first token of each sentence. What the doc says stands, and rules decide the rest."""
    if not len(doc):
        return []
    flags = doc.to_array(SENT_START).astype("int64")
    if not doc.has_annotation("SENT_START", require_complete=True):
        by_rule = numpy.array(_starts_by_rule(doc))
        flags[by_rule[flags[by_rule] == 0]] = 1
    return [0, *(numpy.flatnonzero(flags[1:] == 1) + 1).tolist()]


def _starts_by_rule(doc: Doc) -> list[int]:
    starts = [0]
    has_stopped = began_lower = False
    previous: Token | None = None
    for token in doc:
        if token.text.isspace():
            continue
        if previous is not None:
            gap = doc[previous.i + 1 : token.i].text if token.i > previous.i + 1 else ""
            spaced = bool(gap or previous.whitespace_)
            closes = token.is_punct and (not spaced or token.text in "”’)]") and not _opens(token)
            # As in '"Why?" she asked' and 'et al. wrote'. Text typed all in lower case still breaks.
            goes_on = previous.text in ",;" or (token.text[0].islower() and not began_lower)
            if _BLANK_LINE.search(gap) or (has_stopped and not closes and not goes_on):
                starts.append(token.i)
                has_stopped, previous = False, None
            has_stopped &= closes
        has_stopped |= _is_stop(token, previous)
        if previous is None:
            began_lower = token.text[0].islower()
        previous = token
    return starts


def _opens(token: Token) -> bool:
    return token.is_left_punct and token.text not in "\"'" or token.text in "《「『（【"


def _is_stop(token: Token, previous: Token | None) -> bool:
    if token.text.strip(_STOPS):
        return False
    if token.text != "." or previous is None:
        return True
    following = token.nbor().text[0] if token.i + 1 < len(token.doc) else ""
    return not (
        (len(previous) == 1 and previous.text.isupper())
        or _ABBREVIATION.fullmatch(previous.text[0] + previous.text[1:].lower())
        or (following.isdigit() and _BEFORE_NUMBER.fullmatch(previous.text))
        # A tokenizer that goes by characters cuts "3.5" at its point.
        or (len(previous) == 1 and not token.whitespace_ and following.isalnum())
    )


def set_sentence_starts(doc: Doc, starts: Iterable[int]) -> None:
    """Set every token's boundary at once; `Token.is_sent_start` scans the whole doc for each token."""
    if not len(doc):
        return
    flags = numpy.full(len(doc), -1, dtype="int64")
    flags[[0, *(start for start in starts if start < len(doc))]] = 1
    doc.from_array([SENT_START], flags.astype("uint64").reshape(-1, 1))  # type: ignore[arg-type]
