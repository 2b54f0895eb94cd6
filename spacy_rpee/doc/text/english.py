"""The English words that tell where a sentence or a phrase ends."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

_APPOSITION = re.compile(r" , (?:\d+|an? [^,]+) ,")
_HEADLINE_VERB = re.compile(r"[a-z]{2,}[^suia]s|to")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: Abbreviations that something must follow.
LEADING = word_set(
    "Adm Amb Asst Atty Brig Capt Cmdr Col Cpl Det Dr Fr Gen Gov Hon Insp Lt Maj Messrs Mr Mrs Ms Pfc Pres "
    "Prof Pvt Rep Reps Rev Sec Sen Sens Sgt Spc Supt Ft Mt Vs Incl Excl Esp Cf Viz Approx E.g I.e v "
    "Cdr Cllr Comm Const Dep Dir Engr Lieut Mme Mlle Msgr Ofc Rt Sra Ste"
)
#: Those that are usually written in lower case.
LOWER_CASE = word_set("vs incl excl esp cf viz approx e.g i.e etc govt dept")
#: Abbreviations that close a name, and may close a sentence too.
TRAILING = word_set("Jr Sr Ave Blvd Rd Assn Bros Co Corp Dept Inc Ltd Etc")
#: Other abbreviations that may close a sentence.
EITHER = word_set(
    "St Univ Govt Ala Ariz Calif Colo Conn Fla Kan Mich Minn Neb Nev Okla Tenn Tex Wis Jan Feb Aug Sept Oct "
    "Nov Dec al"
)
BEFORE_NUMBER = word_set(
    "No Nos NO Art Fig Figs Vol Ch Apt Tel Ref Mon Tue Tues Wed Thu Thurs Fri Sat p pp est ca Rs fig vol "
    "para ch tel max avg ft"
)
TIMES_OF_DAY = word_set("a.m p.m")
AFTER_TIME_OF_DAY = word_set(
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February March April May June July "
    "August September October November December Jan Feb Aug Sept Oct Nov Dec Eastern Central Mountain "
    "Pacific Atlantic Greenwich Local Christmas New"
)
#: With a capital, these open a sentence far more often than they go on a name.
_OPENERS = word_set(
    "The A An He She It They We You His Her Its Their Our My This That These Those There But And However "
    "Meanwhile In On At As After Before When While If Although According Since Some Many Both Despite During "
    "For With By From Last Yesterday Earlier Later Also Then So What Why How Who Nobody No"
)
ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | word_set("The THE every")
AUXILIARIES = word_set(
    "is are was were am be been has have had will would could should can may might must does do did"
)
#: No headline and no item of a list ends in one of these.
UNFINISHED = (
    ARTICLES
    | word_set("of in at to for from with by into near against between during among across than")
    | AUXILIARIES
    | word_set(
        "and or but nor as that which who whose when while if because after about on its his their our"
    )
    | word_set(", ( [ “ ‘ $ £ € & / - – — 's ’s")
)
_PAST_FORMS = word_set(
    "said told took made gave got went came left met won lost paid sold bought held shot hit fled fell led "
    "found sent began became saw struck stole spent ran broke brought fought rose sank quit says "
    "rang blew threw drove flew kept beat cut put set built caught drew grew shut swept withdrew wrote burst"
)
#: After one of these, a subject and its verb need not open a sentence.
_LINKS = word_set(
    "that who whom whose which where when while if whether because since although though until and but as "
    "said says say told reported announced confirmed claimed believe stated added"
)
PHRASAL_VERBS = ("sworn in", "move in", "moves in", "step in", "steps in", "goes on", "rages on")
#: After "the U.S." or "Inc.", these go on the name.
IN_NAMES = word_set(
    "Army Navy Air Marine Marines Coast Embassy Senate House Congress Supreme District Department State "
    "Treasury Security General President Secretary Attorney Open CEO Chief Chairman"
)


def opens_sentence(words: Sequence[str]) -> bool:
    return words[0] in _OPENERS and "." not in words[1:2]


def is_lower_case(words: Sequence[str]) -> bool:
    """Whether they start with a small letter, but not as "eBay", "al-Shabab" and web addresses do."""
    return words[0].islower() and not "".join(words[:2]).startswith(("al-", "el-", "http", "www."))


def is_credit(line: Sequence[str]) -> bool:
    """Whether it is a byline or a date: only names and numbers, and no stop."""
    return len(line) > 2 and all(word.istitle() or word.isdigit() or word in ("by", ",") for word in line)


def is_verb(word: str) -> bool:
    """Whether it looks like the verb of a report."""
    is_past = word in _PAST_FORMS or (word.endswith("ed") and word not in ("based", "located", "stationed"))
    return word.islower() and (word in AUXILIARIES or is_past)


def has_verb(words: Iterable[str]) -> bool:
    return any(map(is_verb, words))


def are_two_clauses(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether the first words have a verb, if only a headline's, and the others a subject and its verb."""
    clause = list(takewhile(lambda word: word not in _LINKS, reversed(before)))
    subject = _APPOSITION.sub("", " ".join(takewhile(lambda word: not is_verb(word), after))).split()
    is_clause = has_verb(clause[:-1]) or any(map(_HEADLINE_VERB.fullmatch, clause[:-1]))
    return is_clause and has_verb(after) and bool(subject) and {*_LINKS, ",", ".", "to"}.isdisjoint(subject)
