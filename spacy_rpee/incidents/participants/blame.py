"""The words by which a text only blames or suspects someone, or speaks of another attack."""

import re

from ...constants import MAX_NAMESAKES
from ..article import Article
from ..names.english import MONTHS
from ..names.grouping import Named
from ..names.phrases import Phrase
from ..names.terms import terms_of

#: The terms that are read on either side of a name or a claim.
REACH = 50

# These read `Terms.spelt`, in which a space follows every word and mark.
DOUBT = re.compile(
    r"\b(?:den(?:y|ies|ied|ying|ial)|blam(?:e|es|ed|ing)|accus(?:e|es|ing|ations?)|(?<!the )accused|"
    r"suspicions?|suspected|(?:police|officials|authorities|investigators|they|we) suspects?|"
    r"alleg(?:e|es|ed|ing|edly|ations?)|believe[sd]?|hallmarks?|rumou?r(?:s|ed)?|speculat\w+|likely|probably|"
    r"possibly|whether|attribut\w+|no (?:evidence|indication|sign|proof))\b"
)
NEW_CLAUSE = re.compile(r"\b(?:but|however|while|although|though|when|after|before)\b|;|, and\b")
_DISPUTE = re.compile(
    r"\b(?:dismiss\w*|reject\w*|doubt\w*|disput\w*|retract\w*|withdr[ae]w\w*|false(?:ly)?|fake|hoax|"
    r"den(?:y|ies|ied)|ruled out|(?:no|little) (?:\w+ )?(?:evidence|links?|indication|sign|proof))\b"
)
_DOUBTED_SUBJECT = re.compile(
    r"(?:'s )?(?:(?:group|militants|rebels|fighters|spokesman|leader) (?:[\w-]+ ){0,2}?)?(?:, [^,]* , |, )?"
    r"(?:(?:which|who|has|have|had|is|are|was|were|been|also|later|\w+ly) )*"
    r"(?:den(?:y|ies|ied)|blamed for|(?:accused|suspected) (?:of|in|to)|"
    r"(?:believed|thought|alleged|likely) to|"
    r"(?:did |does |do )?(?:not|n't|never) (?:yet |immediately )?(?:claim|tak)|"
    r"(?:may|might|could) (?:have|be)\b|"
    r"(?:said|says) (?:that )?(?:it|they) (?:was|were|had|did) (?:not|n't|no|nothing)\b)"
)
ANOTHER_TIME = re.compile(
    r"\b(?:(?:19|20)\d\d|previous(?:ly)?(?! unknown)|past|similar|separate|ago|another|had (?:\w+ )?claimed|"
    r"(?:other|numerous|several|many|recent|of) (?:\w+ )?(?:attacks|bombings)|earlier(?! today| on \w+day)|"
    rf"(?:last|that|this) (?:year|month|week)|(?:in|last) (?:{'|'.join(sorted(MONTHS))}))\b"
)
_UNCLAIMED = re.compile(r"\b(?:no (?:\w+ ){1,4}|nobody (?:\w+ ){0,3}|no-one (?:\w+ ){0,3})claim|\bunclaimed")
_CLAIMING = re.compile(r"\b(?:claim|responsib)")


def is_doubted(article: Article, phrase: Phrase) -> bool:
    """Whether the participant is only blamed or suspected, denies the deed, or makes a disputed claim."""
    if article.lang != "en" or not phrase.terms:
        return False
    terms = terms_of(article)
    number = terms.sentence[phrase.terms.start]
    sentence = terms.sentences[number]
    before = terms.spelt(max(sentence.start, phrase.terms.start - REACH // 2), phrase.terms.start)
    after = terms.spelt(phrase.terms.stop, min(sentence.stop, phrase.terms.stop + REACH))
    claim = _CLAIMING.search(after)
    return bool(
        terms.keys[phrase.terms.start] in ("no", "nobody", "no-one", "none", "neither")
        or DOUBT.search(NEW_CLAUSE.split(before)[-1])
        or _DOUBTED_SUBJECT.match(after)
        or (claim and is_disputed(article, number, after[claim.end() :]))
    )


def is_disputed(article: Article, sentence: int, rest: str) -> bool:
    """Whether the rest of a claim's sentence, or the next one, throws doubt on it."""
    reply = _spelt(article, sentence + 1)
    return bool(
        _DISPUTE.search(rest) or (_CLAIMING.search(reply) and _DISPUTE.search(reply) and "the claim" in reply)
    )


def denies(article: Article, named: Named) -> bool:
    """Whether one of its last mentions goes on to a denial."""
    terms = terms_of(article)
    following = (" ".join(terms.after(one.terms[-1], 5)) for one in named.mentions[-MAX_NAMESAKES:])
    return any(
        re.search(r"^(?:\w+ ){0,2}den(?:y|ies|ied) (?:\w+ )?(?:involve|respons|it\b|being|carry|role)", one)
        for one in following
    )


def says_unclaimed(article: Article, sentence: int) -> bool:
    return bool(_UNCLAIMED.search(_spelt(article, sentence)))


def is_of_another_time(article: Article, sentence: int) -> bool:
    return bool(ANOTHER_TIME.search(_spelt(article, sentence)))


def is_earlier_claim(article: Article, sentence: int) -> bool:
    return bool(_CLAIMING.search(_spelt(article, sentence))) and is_of_another_time(article, sentence)


def _spelt(article: Article, sentence: int) -> str:
    terms = terms_of(article)
    if article.lang != "en" or sentence >= len(terms.sentences):
        return ""
    own = terms.sentences[sentence]
    return terms.spelt(own.start, min(own.stop, own.start + 2 * REACH))
