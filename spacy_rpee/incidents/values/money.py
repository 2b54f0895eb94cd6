"""Sums of money, with the currencies' names and signs from the Unicode locale data that Babel holds."""

import re
from collections import Counter, defaultdict
from datetime import date
from functools import cache, cached_property
from typing import Any, NamedTuple

from .numbers import AMOUNT, OPENS_NUMBER, number_of, words_before

# What news writes and the locale data lacks. A value that is no code is settled by the text's countries.
_SIGNS = {
    **{"$": "dollar", "Rs": "rupee", "₨": "rupee", "¥": "¥", "kr": "krone", "Dh": "dirham", "DH": "dirham"},
    **{"US$": "USD", "U.S.$": "USD", "$US": "USD", "AU$": "AUD", "AUS$": "AUD", "$A": "AUD", "C$": "CAD"},
    **{"$C": "CAD", "Can$": "CAD", "$NZ": "NZD", "S$": "SGD", "GB£": "GBP", "UK£": "GBP", "E£": "EGP"},
    **{"₦": "NGN", "₽": "RUB", "₺": "TRY", "₴": "UAH", "฿": "THB", "RM": "MYR", "RMB": "CNY", "Rp": "IDR"},
    **{
        "Tk": "BDT",
        "KSh": "KES",
        "Ksh": "KES",
        "NIS": "ILS",
        "SFr": "CHF",
        "Sh": "shilling",
        "N": "N",
        "R": "R",
    },
}
_NAMES = {
    **{"rouble": "ruble", "roubles": "ruble", "renminbi": "CNY", "sterling": "GBP", "pounds sterling": "GBP"},
    **{"american dollars": "USD", "united states dollars": "USD", "taiwan dollars": "TWD", "reais": "BRL"},
    **{
        "russian roubles": "RUB",
        "israeli shekels": "ILS",
        "korean won": "KRW",
        "lira": "TRY",
        "złoty": "PLN",
        "złotys": "PLN",
    },
}
# Whose a shared name is in a text that names none of the countries.
_USUAL = {"dollar": "USD", "pound": "GBP", "rupee": "INR", "¥": "JPY", "ruble": "RUB", "won": "KRW"}
# News everywhere quotes US dollars and British pounds. Only in these countries may it mean its own.
_RIVALS = {"dollar": ["AUD", "CAD", "NZD", "SGD", "HKD"], "pound": ["EGP", "LBP", "SYP", "SDG"]}
_SHORT_NAMES = {"USD": ["US", "U.S.", "American"], "GBP": ["UK", "Britain"]}
_ORDINARY_WORDS = {"real", "reals", "mark", "marks", "gold", "sol", "soles"}
_ORDINARY_CODES = {"ALL", "TOP", "TRY", "CUP", "SOS", "PEN", "MAD", "GEL", "BOB", "AMD"}


class _Currencies(NamedTuple):
    #: Each sign, code and name, with its code or the name that it shares.
    meanings: dict[str, str]
    #: The codes that share a name, and the words for each one's country.
    sharing: dict[str, list[str]]
    countries: dict[str, list[str]]
    before: re.Pattern[str]
    after: re.Pattern[str]


@cache
def _currencies() -> _Currencies:
    from babel import Locale
    from babel.numbers import get_currency_name, get_territory_currencies

    english = Locale("en")
    # A fixed day, so that results do not move with the clock.
    codes = {
        code for land in english.territories for code in get_territory_currencies(str(land), date(2024, 1, 1))
    }
    signs = {sign: code for code, sign in english.currency_symbols.items() if code in codes}
    signs |= {prefix + "$": code for code in codes if code.endswith("D") for prefix in (code, code[:2])}
    signs |= {code: code for code in codes} | _SIGNS
    names: dict[str, str] = {}
    sharing, countries = defaultdict(list, {"¥": ["JPY", "CNY"]}), {}
    for code in sorted(codes):
        one, many = (get_currency_name(code, count, english) for count in (1, 2))
        unit = one.split()[-1].casefold()
        sharing[unit].append(code)
        words = [one.rpartition(" ")[0], english.territories.get(code[:2]), *_SHORT_NAMES.get(code, ())]
        countries[code] = [word for word in words if word]
        for name in (one.casefold(), many.casefold()):
            names |= {name: code, name.split()[-1]: unit}
    sharing["krone"] += sharing["krona"]
    sharing |= {"N": ["NGN"], "R": ["ZAR"]}
    names = {name: meaning for name, meaning in (names | _NAMES).items() if name not in _ORDINARY_WORDS}
    signs = {sign: meaning for sign, meaning in signs.items() if sign not in _ORDINARY_CODES}

    def any_of(words: Any) -> str:
        return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))

    following = any_of(sign for sign in signs if sign not in ("N", "R"))
    return _Currencies(
        signs | names,
        dict(sharing),
        countries,
        re.compile(rf"(?<![A-Za-z])({any_of(signs)})\.?$"),
        re.compile(rf"[- ]?((?i:{any_of(names)})|{following})(?![\w$])"),
    )


_AMOUNT = re.compile(rf"(?<![\d.,])(?:(?=\d)|\b(?={OPENS_NUMBER})){AMOUNT}", re.IGNORECASE)
_VAGUE = re.compile(
    r"\b(?:several|few|many|between)\s+$|\d\s*(?:[-–]|to|or)\s*$|\bbetween\s.+\sand\s+$", re.I
)
_RANGE = re.compile(r"\s*(?:[-–]|to\b|or\b)\s*\D{0,4}\d")
# A weight, a verb, or a model's name: "a 500-pound bomb", "the two won", "N95".
_LOOKALIKE = re.compile(r"(?!.*illion).*(?:pounds?|won)|(?!Rs|USD|EUR|GBP)[A-Za-z]+\s?\d+", re.IGNORECASE)
_SPACED_SIGN = re.compile(r"\b([A-Z]{1,3})\s(?=\$)")


class Purse:
    """Reads the sums in one text, whose countries tell a name such as "rupees" from its namesakes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._settled: dict[str, str | None] = {}

    def sum_in(self, start: int, end: int, *, is_money: bool = False) -> dict[str, Any]:
        """The first sum there. One without a currency counts only if the words are known to be money."""
        for found in _AMOUNT.finditer(self.text, start, end + 12):
            if found.start() >= end:
                break
            meaning, first, last = self._currency_at(found.start(), found.end())
            if self.text.startswith("%", last):  # a share of a sum is not that sum
                break
            if meaning is None and not (is_money and last >= end and found.start() - start < 20):
                continue
            if not is_money and _LOOKALIKE.fullmatch(self.text, first, last):
                continue
            amount = number_of(found[0])
            before = words_before(self.text, first)
            if amount is None or _VAGUE.search(before) or _RANGE.match(self.text, last, end):
                break
            currency = meaning and self._code_of(meaning)
            return {"amount": amount, "currency": currency} if currency else {"amount": amount}
        return {}

    def _currency_at(self, start: int, end: int) -> tuple[str | None, int, int]:
        """What stands beside an amount, and where the two start and end. "$5 Canadian dollars" is CAD."""
        known = _currencies()
        before = words_before(self.text, start, 10)
        trimmed = before.rstrip()
        joined = _SPACED_SIGN.sub(r"\1", trimmed)
        leading = known.before.search(joined) or known.before.search(trimmed)
        if leading and leading[1] in ("N", "R") and (trimmed != before or not leading[0].isalpha()):
            leading = None
        trailing = known.after.match(self.text, end)
        found = [match[1] for match in (leading, trailing) if match]
        meanings = [known.meanings.get(words) or known.meanings.get(words.casefold()) for words in found]
        first = start - (len(before) - len(trimmed) + len(leading[0]) if leading else 0)
        meaning = min(filter(None, meanings), key=lambda one: one in known.sharing, default=None)
        return meaning, first, trailing.end() if trailing else end

    def _code_of(self, meaning: str) -> str | None:
        if meaning not in _currencies().sharing:
            return meaning
        if meaning not in self._settled:
            self._settled[meaning] = self._settle(meaning)
        return self._settled[meaning]

    def _settle(self, name: str) -> str | None:
        known, usual = _currencies(), _USUAL.get(name)
        codes = [_USUAL[name], *_RIVALS[name]] if name in _RIVALS else known.sharing[name]
        if len(codes) == 1 and name not in _SIGNS:
            return codes[0]
        named = Counter({code: self._times_named(known.countries[code]) for code in codes})
        (first, most), (_, second), *_ = [*named.most_common(2), ("", 0)]
        if name in _RIVALS:
            is_abroad = most > max(named[codes[0]], 1)
            return None if is_abroad or self._written_out & set(_RIVALS[name]) else usual
        return usual if not most else first if most > second else None

    def _times_named(self, words: list[str]) -> int:
        return len(re.findall(rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?![\w$])", self.text))

    @cached_property
    def _written_out(self) -> set[str | None]:
        """The currencies of all the text's sums."""
        return {self._currency_at(*found.span())[0] for found in _AMOUNT.finditer(self.text)}
