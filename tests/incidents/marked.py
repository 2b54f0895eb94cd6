"""Articles written with their labels in line: "[Attacker:1 Dale] [Attack:1 shot]"."""

import re
from collections import defaultdict

import spacy
from spacy.tokens import Span

from spacy_rpee.incidents.article import article_of

TYPES = {"Attack": "Conflict:Attack", "Die": "Life:Die", "Arrest": "Justice:Arrest-Jail"}
_MARK = re.compile(r"\[(\w+):(\w+) ([^\]]+)\]")
_PIPELINES = {}


def marked_article(marked, *, lang="en", entities=()):
    """A mark names its event. Events whose names start with the same character are one incident."""
    text, triggers, arguments, done = "", {}, defaultdict(list), 0
    for mark in _MARK.finditer(marked):
        label, event, words = mark.groups()
        text += marked[done : mark.start()]
        span = {"text": words, "start": len(text), "end": len(text) + len(words)}
        text, done = text + words, mark.end()
        if label in TYPES:
            triggers[event] = {"type": TYPES[label], "trigger": span, "attributes": {"realis": "actual"}}
        else:
            arguments[event].append({"role": label, **span})
    text += marked[done:]
    if lang not in _PIPELINES:
        _PIPELINES[lang] = spacy.blank(lang)
    doc = _PIPELINES[lang](text)
    found = [
        (doc.char_span(text.index(words), text.index(words) + len(words)), *rest) for words, *rest in entities
    ]
    doc.ents = [Span(doc, span.start, span.end, label, kb_id=kb_id) for span, label, kb_id in found]
    article = article_of(
        doc, [{**event, "arguments": arguments[name]} for name, event in triggers.items()], None
    )
    clusters = defaultdict(list)
    for name, event in zip(triggers, article.events, strict=True):
        clusters[name[0]].append(event)
    article.set_incidents(clusters.values())
    return article


def by_rules(article, *kinds):
    for kind in kinds:
        kind.prepare(article)
        kind.settle(article, [kind.by_rule(choice) for choice in kind.choices(article)], 0.5)
    return article
