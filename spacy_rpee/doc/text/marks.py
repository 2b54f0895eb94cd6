"""A text as a reader sees it: without markup, footnote marks and the debris of typesetting."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy
from numpy.typing import ArrayLike, NDArray
from spacy.lang.en.stop_words import STOP_WORDS

from ...constants import BLOCK_TAGS, OPTIONAL_HYPHEN
from . import english

#: Stands where the marks say that a paragraph, a heading or an item ends.
BREAK = "\u2029"

_BLOCK_TAGS = "|".join(BLOCK_TAGS)
_INLINE_TAGS = (
    "a|abbr|b|bdi|big|button|cite|code|del|dfn|em|font|i|iframe|img|input|ins|kbd|label|link|mark|meta|nobr|"
    "picture|q|s|small|source|span|strike|strong|sub|sup|time|tt|u|var|video|wbr|!doctype html|[a-z]+:[a-z]+|"
    r"audio|ref|[a-z][\w-]*+(?=\s[\w-]+=[\"'])|(?<=/)[a-z][\w-]*+"
)
_UNSEEN_TAGS = "script|style|noscript|svg|ref"
_OPEN = "(?:<|&lt;)/?"  # feeds escape their tags
_ATTRIBUTES = r"(?:\s++[^<>=&]{0,200}=(?:\"[^\"<]*+\"|(?!&[lg]t;)[^<>]){0,2000}+)?\s*+/?(?:>|&gt;)"
_LABEL = r"(?:[^\[\]]|\[[^\[\]]{0,200}+\]){1,500}+"
_TARGET = r"\((?:[^()\s]|\([^()\s]*+\))++(?: \"[^\"\n]*+\")?\)"
_REFERENCE = r"\[[\w -]{0,40}\]"
_LINE_START = r"(?<![^\n\r])"
_INVISIBLE = "\0-\x08\x0e-\x1b\x7f\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
_JOINING_SCRIPTS = "\u0590-\u1cff"  # Persian, Khmer and others spell with zero-width characters
_NUMBERS = r"\d{1,3}(?:[,–-] ?\d{1,3})*+"
_DOUBTFUL_BULLET = r"(?:-|\*(?![^*\n\r]*+\*)|(?:o|[a-hA-H]\.|\(?[ivx]{1,4}[.)])[ \t]++)(?=[A-Z])"
_PATTERNS = {
    "unseen": (
        r"\x1b\[[\d;]{0,20}m|<!--(?:(?!<!--|-->)[\s\S])*+-->"
        rf"|(?i:<(?P<code>{_UNSEEN_TAGS})\b(?:(?!</?(?:{_UNSEEN_TAGS}))[\s\S])*+</(?P=code)>)"
        r"|<sup\b[^<>]*+>(?:</?(?:a|span)\b[^<>]*+>|[\d\[\], ]|&#9[13];)*+</sup>"
        rf"|!\[[^\[\]\n]*+\]{_TARGET}|{_LINE_START}\[[^\[\]\n]++\]: https?://.*+|<!\[CDATA\[|\]\]>"
    ),
    "block": (
        rf"(?i:{_OPEN}(?:{_BLOCK_TAGS}){_ATTRIBUTES})|(?i:{_OPEN}br{_ATTRIBUTES})(?!\s*+[a-z])"
        rf"|{_LINE_START}(?:[-=*_] ?){{3,}}+(?![^\n\r])|{_LINE_START}```\w*+(?![^\n\r])"
        rf"|(?<!\S)(?:\|(?: ?:?-{{2,}}+:? ?\|)++|[|•](?!\S))|{_LINE_START}\|(?=[^\n\r]*\|)"
    ),
    "space": rf"(?i:{_OPEN}br{_ATTRIBUTES})",
    "inline": rf"(?i:{_OPEN}(?:{_INLINE_TAGS}){_ATTRIBUTES})|{_LINE_START}(?:> ?)++|\\(?=[-.*_#\[\]()!$])",
    "entity": r"&(?:amp;)?(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});",
    "footnote": (
        rf" ?\[(?:\^\w{{1,20}}|(?:note |nb )?{_NUMBERS}|[a-z ]{{1,30}} needed|edit)\](?::\d++)?(?![a-z\d(])"
        r"|(?:(?<=\w\w)\[[a-c]\]|(?<=[^\w\s])\[[a-z]\])(?![\w(])|(?<=[a-z][.,]|.\])\[[\w ?]{1,30}\](?![\w(])"
        r"|(?:(?<=[.,;:!?\"”’)])|(?<=\w{3}))[¹²³⁰⁴-⁹†‡]++"
        r"|(?:(?<=[a-z]{3}\.)(?<!Sept\.)(?<!pprox\.)|(?<=[a-z]\.[\"”]))"
        rf"(?:{_NUMBERS}|\({_NUMBERS}\))(?=\s++[\"“]?[A-Z]|\s*+\Z)"
    ),
    "link": (
        rf"\[(?={_LABEL}\]{_TARGET}|[A-Za-z][^\[\]]{{2,200}}+\]{_REFERENCE})"
        rf"|\](?:{_TARGET}|(?<=[^\[]{{3}}\]){_REFERENCE})"
        r"|\[\[(?:[^\[\]|\n]*+\|)?(?=[^\[\]\n]*+\]\])|\]\](?!\()"
    ),
    "heading": rf"{_LINE_START}(?:#{{1,6}} ++|\*\*(?=[A-Z][^*\n\r]*+\*\* *+(?![^\n\r])(?!\s*+[a-z])))",
    "bullet": (
        rf"{_LINE_START}[ \t]*+(?:[•◦‣▪▫■□●○►▶➤→✓✔\uf0b7\uf0a7]\ufe0f?[ \t]*+"
        rf"|[■-➿\U0001f300-\U0001faff]\ufe0f?+ *+(?![a-z])|(?P<doubtful>{_DOUBTFUL_BULLET})"
        r"|(?:(?P<dash>[-*+–—·])|\(?(?P<number>\d{1,3})[.)]|\(?[a-h]\))[ \t]++(?:\[[ xX]\] )?)"
    ),
    "emphasis": (
        r"(?<![\w*@#/])(?:[*_]{1,3}+|~~)(?=\S)|(?<=\S)(?:(?<![*_])[*_]{1,3}+|~~)(?![^\W_])"
        r"|(?<![\w`])`(?=\w[^`'\n]{0,200}`)|(?<=[\w.])`(?![\w`])"
    ),
    "divided": r"\xad[ \t]*+(?:\r\n?|\n)[ \t]*+(?=\w)",
    "invisible": (rf"(?<![{_JOINING_SCRIPTS}])[{_INVISIBLE}]++|[{_INVISIBLE}]++(?![{_JOINING_SCRIPTS}])"),
    "letter": "[ﬀ-ﬆĲĳＡ-Ｚａ-ｚ\U0001d400-\U0001d7ff]",
    "hyphen": "[\u2010\u2011]",
}
# Inside a line, no mark starts with what plain prose is made of. Saying so first makes the search fast.
_MARK = re.compile(
    rf"(?:{_LINE_START}|(?![-a-zA-Z.,:\"'“”’)\n]| (?!\[)|(?<![.\"”])\d))"
    f"(?:{'|'.join(f'(?P<{kind}>{pattern})' for kind, pattern in _PATTERNS.items())})"
)


def _character_of(entity: str) -> str:
    """Feeds often escape twice. What names no one character stays as it is."""
    found = re.sub(f"[{_INVISIBLE}]", "", html.unescape(html.unescape(entity)))
    return found if len(found) <= 1 else entity


_REPLACEMENTS: dict[str | None, Callable[[str], str]] = {
    "space": lambda _: " ",
    "entity": _character_of,
    "letter": lambda mark: unicodedata.normalize("NFKC", mark),
    "hyphen": lambda _: "-",
}
_LONGEST_ITEM = 300
_LINE_END = re.compile(r"[\n\r]|\Z")
_NEXT_ITEM = re.compile(rf"[^\n\r]*+\s++(?:[-*+–—·] |{_DOUBTFUL_BULLET})")
_OPEN_PHRASE = re.compile(r" (?:by|the|of|to|with)\s*\Z")
_PARAGRAPH_END = re.compile(r"(?:\A|:|\n[^\S\n]*\n)\s*\Z")
_SPELLING = re.compile(
    r"(?P<accent>[\u0300-\u036f]++)|[-¬](?<=\w.)(?:[ \t]*+(?:\r\n?|\n)[ \t]*+(?=\w)"
    r"|(?<=[a-z]{2}.)(?P<loose>[ \t\r\n\f]++)(?=[a-z]{2}))(?!(?:and|or|versus|und|oder|og|och) )"
)
_WORD_BEFORE, _WORD_AFTER = re.compile(r"[\w-]*\Z"), re.compile(r"[\w-]{0,40}")
_Edit = tuple[int, int, str]  # start, end and replacement


class PlainText(NamedTuple):
    text: str
    #: For each character, where it starts and ends in the text as given.
    starts: NDArray
    ends: NDArray
    #: For each character and the end of the text, whether something was changed at it or just before it.
    mended: NDArray

    @classmethod
    def unchanged(cls, text: str) -> "PlainText":
        positions = numpy.arange(len(text) + 1)
        return cls(text, positions[:-1], positions[1:], numpy.zeros(len(text) + 1, bool))


def plain_text(text: str) -> PlainText:
    plain = _edited(PlainText.unchanged(text), sorted(_marks_in(text)))
    return _edited(plain, _spellings_in(plain.text))


def _marks_in(text: str) -> Iterator[_Edit]:
    last_item, last_number = -_LONGEST_ITEM, 0
    for match in _MARK.finditer(text):
        kind, (start, end) = match.lastgroup, match.span()
        if kind == "bullet":
            # A hard-wrapped line may start with a dash, or with the number that ends its sentence.
            opens = _PARAGRAPH_END.search(text, max(0, start - 20), start)
            if match["number"]:
                if not opens and int(match["number"]) not in (1, last_number + 1):
                    continue
                last_number = int(match["number"])
            elif match["doubtful"] or (match["dash"] and text[end : end + 1].islower() and not opens):
                is_in_list = start - last_item < _LONGEST_ITEM or _NEXT_ITEM.match(text, end)
                if not is_in_list or _OPEN_PHRASE.search(text, max(0, start - 20), start):
                    continue
            last_item = start
        if kind in ("block", "heading", "bullet"):
            yield start, start, BREAK
        if kind == "heading" and (line_end := _LINE_END.search(text, end)):
            yield line_end.start(), line_end.start(), BREAK
        replacement = _REPLACEMENTS[kind](match[0]) if kind in _REPLACEMENTS else ""
        if replacement != text[start:end]:
            yield start, end, replacement


def _spellings_in(text: str) -> Iterator[_Edit]:
    """Accents typed apart from their letters, and words divided at a line end."""
    for match in _SPELLING.finditer(text):
        start, end = match.span()
        if match["accent"]:
            letter = text[start - 1 : end]
            if start and (composed := unicodedata.normalize("NFC", letter)) != letter:
                yield start - 1, end, composed
            continue
        before = _WORD_BEFORE.search(text, max(0, start - 40), start)[0]  # type: ignore[index]
        after = _WORD_AFTER.match(text, end)[0]  # type: ignore[index]
        last, first = before.rpartition("-")[2], after.partition("-")[0]
        if match["loose"] and (first in STOP_WORDS or english.is_verb(last)):
            continue  # a dash, or "short- to long-term"
        if (last + first).isalpha() and (first.islower() or (last + first).isupper()) and len(last) > 1:
            yield start, end, OPTIONAL_HYPHEN
        else:
            yield start + 1, end, ""


def _edited(plain: PlainText, edits: Iterable[_Edit]) -> PlainText:
    parts: list[str] = []
    starts: list[ArrayLike] = []
    ends: list[ArrayLike] = []
    mended: list[ArrayLike] = []
    flags, position = plain.mended.copy(), 0
    for start, end, replacement in edits:
        if start < position:  # a heading's end, inside a tag that runs over the line
            continue
        parts += [plain.text[position:start], replacement]
        starts.append(plain.starts[position:start])
        ends.append(plain.ends[position:start])
        mended.append(flags[position:start])
        if size := len(replacement):
            origin = plain.starts[start] if start < len(plain.text) else plain.ends[-1]
            starts.append([origin] * size)
            ends.append([plain.ends[end - 1] if end > start else origin] * size)
            mended.append([True] * size)
        flags[end], position = True, end
    if not parts:
        return plain
    return PlainText(
        "".join([*parts, plain.text[position:]]),
        numpy.concatenate([*starts, plain.starts[position:]]),
        numpy.concatenate([*ends, plain.ends[position:]]),
        numpy.concatenate([*mended, flags[position:]]),
    )
