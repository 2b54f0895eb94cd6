"""Denial and doubt that are marked as a span, a relation or an event, and not as an attribute."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection

from ...attributes import NEGATED, OTHER
from ...doc.blank import blank_pipeline
from .standoff import Standoff

# Whole labels, since Negative_regulation denies nothing. None stands for a cue that may say either.
_LABEL = "(has|is|event)?({})(cue|scope|marker|signal|trigger|word|phrase|span|by|of)?"
_CUES = {
    NEGATED: "neg|negat(ion|or|e[ds]?)",
    OTHER: "spec|specul[a-z]*|uncertain(ty)?|hedg[a-z]+|doubt[a-z]*|hypothetical|irrealis|(possi|proba)b.+",
    None: "modal(ity)?|certainty|confidence|factuality|polarity|conditional|cue",
}


def cues_of(standoff: Standoff, text: str, written: Collection[str], lang: str) -> list[set[str | None]]:
    """What is said of each event. The labels that rpee has `written` are types and roles, and no cues."""
    from ...doc.text.sentences import sentence_starts

    def says(label: str) -> set[str | None]:
        key = "" if label in written else re.sub("[^a-z]", "", label.lower())
        return {realis for realis, words in _CUES.items() if re.fullmatch(_LABEL.format(words), key)}

    events, triggers = standoff.events, {event.trigger for event in standoff.events.values()}
    cues = {key: own for key, span in standoff.spans.items() if (own := says(span.label))}
    cues |= {key: own for key, event in events.items() if (own := says(event.type))}
    roles = ((role, key, target) for key, event in events.items() for role, target in event.arguments)
    said: defaultdict[str, set[str | None]] = defaultdict(set)
    loose = {key for key in cues if key in standoff.spans}
    for label, head, child in (*standoff.links, *roles):
        for cue, target in ((head, child), (child, head)):
            if target in events or target in triggers:
                said[target] |= cues.get(cue, set()) | says(label)
                loose -= {cue, events[cue].trigger if cue in events else cue}
    # A cue that leads to no event may be about any in its sentence.
    doc = blank_pipeline(lang).make_doc(text if loose else "")
    starts = [doc[start].idx for start in sentence_starts(doc)] if loose else []
    doubted = {bisect_right(starts, standoff.spans[key].extent[0]) for key in loose}
    for key in triggers - loose:
        said[key] |= {None} if bisect_right(starts, standoff.spans[key].extent[0]) in doubted else set()
    return [said[key] | said[event.trigger] for key, event in events.items()]
