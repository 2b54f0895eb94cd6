"""The short phrase of corpora/labelling.md, from a bare head or from a whole constituent."""

from spacy.tokens import Span, Token

MAX_ADDED_TOKENS = 6
_MAX_PHRASE_TOKENS = 9
_MAX_WHOLE_TOKENS = 12
_PREMODIFIERS = {"det", "predet", "poss", "amod", "compound", "nmod", "nummod", "quantmod"}
_NOMINALS = {"NOUN", "PROPN", "PRON", "NUM"}
_NAMES = {"PERSON", "ORG", "GPE", "LOC", "FAC", "NORP"}
_QUANTITIES = {"dozens", "scores", "hundreds", "thousands", "tens", "millions", "some", "many", "most"}
_RELATIVES = {"who", "whom", "whose", "which", "that", "where", "when", "what"}
_PLACE_ADVERBS = {"home", "abroad", "overseas"}


def is_relative(span: Span) -> bool:
    return span[-1].lower_ in _RELATIVES and len(span) <= 2


def widened(head: Span) -> Span:
    """The phrase around a head. A modifier, such as "Russian" in "Russian general", stays as it is."""
    doc, root = head.doc, head.root
    is_modifier = root.dep_ in _PREMODIFIERS - {"poss"} or root.pos_ not in _NOMINALS
    if is_modifier and not any(word.dep_ == "det" for word in root.lefts):
        return head
    end = max(head.end, _end(root, doc[:]))
    if end - head.end > MAX_ADDED_TOKENS:
        end = head.end
    starts = [start for start in _starts(root) if start < head.start]
    # Half a noun phrase is worse than its head alone.
    for start in starts[::-1]:
        if end - start - len(head) <= MAX_ADDED_TOKENS:
            return _without_stray_marks(doc[start:end])
    return head if starts else doc[head.start : end]


def shrunk(element: Span) -> list[Span]:
    """The phrase of each member of a constituent, or none if it is no noun phrase."""
    element = _trimmed(element)
    if not len(element):
        return []
    if len(element) == 1:
        word = element[0]
        fits = word.pos_ in _NOMINALS or word.ent_type_ == "NORP" or word.lower_ in _PLACE_ADVERBS
        return [element] if fits and word.lower_ not in ("there", "here") else []
    root = element.root
    # A second attachment outside means that the parser and the corpus disagree on the constituent.
    outside = [word for word in element if not _inside(word.head, element) and not word.is_punct]
    if len(outside) > 1:
        return []
    heads = [root, *(word for word in root.conjuncts if _inside(word, element))]
    phrases = [_phrase(head, element) for head in heads]
    fit = all(head.pos_ in _NOMINALS for head in heads)
    return phrases if fit and all(0 < len(phrase) <= _MAX_PHRASE_TOKENS for phrase in phrases) else []


def whole(element: Span) -> list[Span]:
    """A crime or a sentence: all of it but the preposition."""
    element = _trimmed(element)
    if len(element) > 2 and element[0].lower_ in ("charges", "suspicion") and element[1].lower_ == "of":
        element = element[2:]
    is_clause = any(word.tag_ in ("VBD", "VBZ", "VBP", "MD", "WDT", "WP", ",") for word in element)
    return [element] if 0 < len(element) <= _MAX_WHOLE_TOKENS and not is_clause else []


def dates(element: Span) -> list[Span]:
    """The element, if it is a date or a time and nothing more."""
    element = _trimmed(element)
    named = [word for word in element if word.ent_type_ in ("DATE", "TIME") or word.shape_ == "dddd"]
    rest = [word for word in element if word not in named and word.pos_ != "DET"]
    is_age = any(word.lower_ in ("age", "aged", "old") for word in element)
    return [element] if named and not rest and not is_age else []


def _phrase(head: Token, element: Span) -> Span:
    start = max(element.start, _starts(head)[0])
    return _without_stray_marks(head.doc[start : _end(head, element)])


def _end(head: Token, within: Span) -> int:
    last = head
    while _is_quantity(last) and (objects := _objects_of(last)) and _inside(objects[0], within):
        last = objects[0]
    end = _name_end(last)
    # The "11" of "Flight 11".
    end = max([end, *(word.i + 1 for word in last.rights if word.dep_ == "nummod" and word.i == end)])
    return min(end, within.end)


def _starts(head: Token) -> list[int]:
    """Where the head's own phrase starts, and then each quantity that it is "of"."""
    modifiers = [word.left_edge.i for word in head.lefts if word.dep_ in _PREMODIFIERS]
    if head.like_num:
        modifiers += [word.left_edge.i for word in head.lefts if word.dep_ == "advmod"]
    start = min([head.i, *modifiers])
    if head.dep_ == "pobj" and head.head.lower_ == "of" and _is_quantity(quantity := head.head.head):
        return [start, *(earlier for earlier in _starts(quantity) if earlier < start)]
    return [start]


def _name_end(head: Token) -> int:
    names = (name for name in head.doc.ents if name.label_ in _NAMES and _inside(head, name))
    name = next(names, None)
    if name is None or head.pos_ != "PROPN":
        return head.i + 1
    return max(head.i + 1, name.end - (name[-1].tag_ == "POS"))


def _is_quantity(word: Token) -> bool:
    return word.like_num or word.lower_ in _QUANTITIES


def _objects_of(word: Token) -> list[Token]:
    return [noun for of in word.rights if of.lower_ == "of" for noun in of.rights if noun.dep_ == "pobj"]


def _inside(word: Token, span: Span) -> bool:
    return span.start <= word.i < span.end


def _trimmed(span: Span) -> Span:
    def leads(word: Token) -> bool:
        if word.dep_ in ("quantmod", "advmod") and word.head.like_num:
            return False
        if word.lower_ == "at" and word.i + 1 < span.end and word.nbor().lower_ == "least":
            return False
        return word.tag_ in ("IN", "TO", "RP") or word.lower_ in ("back", "away", "out")

    while len(span) and (leads(span[0]) or span[0].is_punct):
        span = span[1:]
    while len(span) and (span[-1].tag_ == "POS" or span[-1].is_punct):
        span = span[:-1]
    return span


def _without_stray_marks(span: Span) -> Span:
    quotes = [word for word in span if word.is_quote and word.tag_ != "POS"]
    return span[1:] if len(quotes) == 1 and span[0].is_quote else span
