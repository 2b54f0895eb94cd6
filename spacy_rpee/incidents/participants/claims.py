"""Sentences in which a group says that an attack was its own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..article import Article
from ..names.english import DAYS, OPENERS
from ..names.finding import Mention, mentions_within
from ..names.geography import is_nationality, sort_of_place
from ..names.grouping import Named, named_in
from ..names.terms import terms_of
from .blame import ANOTHER_TIME, DOUBT, NEW_CLAUSE, REACH, denies, is_disputed

_GROUP_REACH = 3  # sentences back to the name of "the group"
_CUES = ("claim", "responsib", "behind", "carried", "carrying")

# These read a sentence's keys with a space after each, and with NAME0 for its first name.
_DEEDS = (
    r"(?:attack|bombing|blast|explosion|shooting|assault|killing|raid|ambush|strike|massacre|murder|"
    r"assassination|stabbing|kidnapping|abduction|hijacking|hack|cyberattack|breach|operation)s?"
)
_DEFINITE = r"(?:the|this|both|\w+ 's)"
_THE_DEED = rf"(?:that|{_DEFINITE}) (?:[\w-]+ ){{0,2}}{_DEEDS}"
_ASIDE = (
    r"(?:has|have|later|since|quickly|swiftly|immediately|subsequently|officially|formally|already|"
    r"also|now|soon|promptly|then|reportedly|(?:on )?\w+day|in a statement)"
)
_CLAIM = re.compile(
    rf"(?:\b{_ASIDE} )*\b(?:claim(?:s|ed)? (?:full )?responsibility "
    rf"|(?:t(?:ook|akes?|aken)|admit(?:s|ted)) (?:full )?responsibility (?=for {_THE_DEED}\b)"
    rf"|claim(?:s|ed)? (?={_THE_DEED} (?:[,.:]|(?:in|on|via|through|but|and) |$))"
    r"|(?:(?:said|says|claim(?:s|ed)|admit(?:s|ted)|confirm(?:s|ed)) (?:in a statement )?(?:that )?"
    r"(?:it|they|its fighters|its members) (?:had |has |have )?"
    r"|claim(?:s|ed) to have |admit(?:s|ted) (?:to )?)"
    rf"(?:carr(?:ied|ying) out|w(?:as|ere) (?:behind|responsible for)) (?={_THE_DEED}\b)"
    r"|(?:said|says) (?:that )?it was responsible (?=[,.])"
    r"|(?P<passive>claimed by ))"
)
_MEMBERS = (
    r"(?:group|movement|organi[sz]ation|militia|network|gang|sect|collective|militants|rebels|fighters|"
    r"insurgents|separatists|jihadists|hackers)"
)
_QUALITIES = (
    r"(?:(?:the|an?|militant|armed|islamist|jihadist|jihadi|extremist|terrorist|terror|separatist|rebel|"
    r"insurgent|radical|banned|outlawed|so-called|self-styled|hacker|hacking|ransomware|military|sunni|shia|"
    r"muslim|[\w-]+-(?:based|backed|linked|aligned|affiliated)|(?:previously )?unknown|little-known|"
    r"NATION|NAME\d+ 's) ){0,5}"
)
_SPOKESMAN = r"spokes(?:man|woman|person)"
_ALIAS = r"(?:\( (?:\S+ ){1,3}\) )?"
# No other words may stand by the name: "a group linked to NAME" and "a NAME splinter" are someone else.
_CLAIMANT = (
    rf"(?:(?:{_QUALITIES}(?:{_MEMBERS} (?:, |from |calling itself |known as |called )?|{_SPOKESMAN} for ))?"
    rf'{_QUALITIES}(?:" )?NAME(?P<name>\d+) (?:" )?{_ALIAS}{_QUALITIES}'
    rf"(?:{_MEMBERS} |{_SPOKESMAN} (?:NAME\d+ )?)?{_ALIAS}|the {_QUALITIES}{_MEMBERS} )"
)
_SUBJECT = re.compile(
    r"(?:^|(?:[,;:—–-]|\b(?:but|said|says|reported|that|after|while|although|though)|, and) )"
    rf"(?P<claimant>{_CLAIMANT})(?:, [^,]* , )?$"
)
_AGENT = re.compile(rf"{_CLAIMANT}(?=[,.:;]|(?:in|on|but|which) |$)")
_CHANNEL = r"(?:via|through|on its|in an? (?:\w+ )?(?:statement|message|video|post|call)|on social media)"
_OBJECT = re.compile(rf"(?:(?!(?:[,;:.]|but|and said|saying|that killed|which|{_CHANNEL}) )\S+ )*")
_A_DEED = re.compile(rf"\b(?:{_DEEDS}|it|incident|deaths?|responsibility)\b|^for \w+ing\b")
_UNSAID = re.compile(
    r"\b(?:no|not|n't|never|none|nobody|neither|nor|if|unless|until|would|could|might|false|falsely|fake|"
    r"purported|purportedly|dismiss\w*|reject\w*|often|usually|routinely|typically|regularly|rarely)\b"
)
_ANOTHER_GROUP = re.compile(
    r"\b(?:den(?:y|ies|ied)|splinter|offshoot|rival|affiliate|linked|unknown|little-known)\b"
)


class Claim(NamedTuple):
    claimant: Named
    sentence: int
    #: The character at which its verb starts, and those of what it claims, which may be none.
    position: int
    deed: range
    #: Whether its words may point to another attack than the one at hand.
    is_elsewhere: bool
    #: Whether it is said to have come later.
    is_late: bool


def claims_in(article: Article) -> list[Claim]:
    """Only those that are stated as a fact, and that the text does not dispute."""
    if article.lang != "en":
        return []
    terms = terms_of(article)
    cued = dict.fromkeys(terms.sentence[i] for i, key in enumerate(terms.keys) if key.startswith(_CUES))
    short = (sentence for sentence in cued if len(terms.sentences[sentence]) <= 2 * REACH)
    return [claim for sentence in short for claim in _claims(article, sentence)]


def _claims(article: Article, sentence: int) -> Iterator[Claim]:
    text, starts, names = _with_names_marked(article, sentence)

    def character(position: int) -> int:
        return starts[text.count(" ", 0, position)]

    for verb in _CLAIM.finditer(text):
        who, clause, deed = _parts_of(verb, text)
        after = text[verb.end() :]
        if not who or (text[deed] and not _A_DEED.search(text[deed])):
            continue
        if _UNSAID.search(clause) or DOUBT.search(clause) or is_disputed(article, sentence, after):
            continue
        position = character(verb.start())
        named = named_in(article)[names[int(who["name"])]] if who["name"] else _only_group(article, position)
        if (
            not named
            or named.family == "person"
            or _is_adjective(named, text, who["name"])
            or denies(article, named)
        ):
            continue
        is_new = bool(text[deed]) and not re.match(
            rf" ?(?:for )?(?:{_DEFINITE}|it|all|responsibility) ", text[deed]
        )
        is_then = ANOTHER_TIME.search(clause + verb[0] + re.split(", (?:which|who) ", after)[0])
        characters = range(character(deed.start), character(deed.stop))
        is_late = bool(re.search(r"\b(?:later|since|subsequently)\b", clause + verb[0]))
        yield Claim(named, sentence, position, characters, is_new or bool(is_then), is_late)


def _parts_of(verb: re.Match, text: str) -> tuple[re.Match | None, str, slice]:
    """Who claims, the words of the clause before that, and where the deed stands."""
    before, after = text[: verb.start()], text[verb.end() :]
    if verb["passive"]:
        clause = NEW_CLAUSE.split(before)[-1]
        return _AGENT.match(after), clause, slice(len(before) - len(clause), len(before))
    who = _SUBJECT.search(before)
    clause = NEW_CLAUSE.split(before[: who.start("claimant")])[-1] if who else ""
    stated = (
        _OBJECT.match(after)
        if after.startswith("for ") or not re.search(r"responsib\w+ $", verb[0])
        else None
    )
    return who, clause, slice(verb.end(), verb.end() + (stated.end() if stated else 0))


def details_of(article: Article, claim: Claim) -> set[str]:
    """The words that say which deed is claimed, as "Jos" in "the attack on Jos"."""
    terms = terms_of(article)
    keys = (
        [terms.keys[index] for index in terms.within(claim.deed.start, claim.deed.stop)] if claim.deed else []
    )
    noun = next((index for index, key in enumerate(keys) if re.fullmatch(_DEEDS, key)), len(keys))
    return {key for key in keys[noun + 1 :] if key.isalpha() and key not in OPENERS} | (DAYS & set(keys))


def _is_adjective(named: Named, text: str, number: str | None) -> bool:
    """As in "Yemen rebels" and "a Pashtun group", where the name is not the group's own."""
    use = re.search(rf"(\ban? {_QUALITIES})?NAME{number} {_QUALITIES}{_MEMBERS}", text)
    return bool(use and (use[1] or sort_of_place(named.text) not in ("", "town")))


def _with_names_marked(article: Article, sentence: int) -> tuple[str, list[int], list[Mention]]:
    """The sentence as the patterns read it, the offsets of its words and of its end, and its names."""
    terms = terms_of(article)
    start, end = article.sentence_offsets(sentence)
    names = mentions_within(article, start, end)
    marks = {name.terms.start: f"NAME{number}" for number, name in enumerate(names)}
    inside = {term for name in names for term in name.terms[1:]}
    indices = [index for index in terms.sentences[sentence] if index not in inside]

    def word(index: int) -> str:
        if terms.texts[index].istitle() and is_nationality(terms.keys[index]):
            return "NATION"
        return '"' if terms.keys[index] in "“”" else terms.keys[index].replace(" ", "")

    text = "".join(f"{marks.get(index) or word(index)} " for index in indices)
    return text, [*(terms.starts[index] for index in indices), end], names


def _only_group(article: Article, position: int) -> Named | None:
    """What "the group" stands for, if the last sentences name just one that it could be."""
    terms, sentence = terms_of(article), article.sentence_at(position)
    stop = terms.within(position, position + 1).start
    first = max(terms.sentences[max(sentence - _GROUP_REACH, 0)].start, stop - 3 * REACH)
    groups = set()
    for name in mentions_within(article, terms.starts[first], position):
        named, before = named_in(article)[name], terms.before(name.terms.start, 2)
        is_source = before[0] in ("told", "(") or before[1] == "according"
        if named.sort in ("group", "body", "party") or not (named.sort or is_source or named.text.isdigit()):
            groups.add(named)
    is_clear = len(groups) == 1 and not _ANOTHER_GROUP.search(terms.spelt(first, stop))
    return groups.pop() if is_clear else None
