"""The currency that a cell or a heading names, by a code or a sign.

A sign that several currencies share, such as `$`, stands for itself until the book is known.
"""

import re
from functools import lru_cache

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import major_unit
from stockmaniac.notation.currencies import currency_code, is_currency

SHARED_SIGNS = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP", "BRL"),
    "¥": ("JPY", "CNY"),
    "kr": ("SEK", "NOK", "DKK", "ISK"),
}
_SPELLINGS = {
    "EUR": "€ eur euro euros",
    "GBP": "£ gb£ pounds",
    "GBp": "p pence",
    "USD": "us$ u$ $us usd",
    "CAD": "c$ ca$ can$ cdn$ $ca",
    "AUD": "a$ au$",
    "NZD": "nz$",
    "SGD": "s$ sg$",
    "HKD": "hk$",
    "TWD": "nt$",
    "MXN": "mx$",
    "BRL": "r$",
    "CHF": "fr sfr chf",
    "JPY": "jp¥ 円 yen",
    "CNY": "cn¥ 元 rmb",
    "PLN": "zł zl",
    "CZK": "kč",
    "HUF": "ft",
    "INR": "₹",
    "KRW": "₩",
    "ILS": "₪",
    "TRY": "₺",
    "$": "$ dollar dollars",
    "¥": "¥ ￥",
    "kr": "kr",
}
_MEANINGS = {sign: code for code, signs in _SPELLINGS.items() for sign in signs.split()}
_KNOWN = "|".join(map(re.escape, sorted(_MEANINGS, key=len, reverse=True)))
_SIGN = rf"(?:[A-Z]{{1,3}}[$£¥]|[A-Z]{{3}}|GBp|ZAc|(?i:{_KNOWN})(?:(?<=[rR])\.)?)"
_SIGNED = re.compile(rf"([-+−–(' ]*)(?:({_SIGN})\s?)?(.*?)(?:\s?({_SIGN}))?(\)?-?)", re.DOTALL)
_IN_TITLE = re.compile(r"[A-Z]{0,3}[$€£¥]|[^\W\d_]+|[₹₩₪₺]")
_LONGEST_FIGURE = 100
# In a heading these are words before they are codes.
_WORDS = frozenset({"ALL", "TOP", "TRY", "PEN", "CUP", "BAM", "MOP", "SOS", "GEL", "MAD", "ESP"})


def without_sign(text: str) -> str:
    parts = _SIGNED.fullmatch(text) if len(text) < _LONGEST_FIGURE else None
    return parts[1] + parts[3] + parts[5] if parts else text


def sign_in(cell: str) -> str:
    """The currency beside a number, if any. In `$5 CAD` the code says more than the sign."""
    if cell[:1].isdigit() and cell[-1].isdigit():
        return ""
    parts = _SIGNED.fullmatch(cell) if len(cell) < _LONGEST_FIGURE else None
    signs = [currency_named(sign) for sign in (parts[2], parts[4]) if sign] if parts else []
    return min(signs, key=SHARED_SIGNS.__contains__, default="")


@lru_cache(maxsize=1024)
def sign_in_heading(title: str) -> str:
    """As in `Amount (EUR)`, `Price in $` or `USD total`."""
    words = _IN_TITLE.findall(title)
    signs = [currency_named(word) for word in words[:1] + words[-2:] if is_currency_word(word)]
    return min(signs, key=SHARED_SIGNS.__contains__, default="")


def is_currency_word(word: str) -> bool:
    code = currency_named(word)
    return code in SHARED_SIGNS or (is_currency(code) and code not in _WORDS)


def currency_named(text: str) -> str:
    return _MEANINGS.get(text.casefold().removesuffix(".")) or currency_code(text)


def can_be(one: str, other: str) -> bool:
    """Whether both can name one and the same unit."""
    return major_unit(clearest(one, other)) == major_unit(clearest(other, one))


def clearest(sign: str, *others: str) -> str:
    """The first of the other currencies that a shared sign can stand for; else the sign itself."""
    return next((each for each in others if each in SHARED_SIGNS.get(sign, ())), sign)


def contradiction(column: str, sign: str, currency: str) -> str:
    cause = _("%(column)s is in %(one)s where %(other)s is expected. Give both in one currency.")
    return cause % {"column": column, "one": sign, "other": currency}
