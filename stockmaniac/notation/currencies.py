"""Which currency codes exist, and what they are called."""

import re
import unicodedata
from functools import cache

from babel import Locale
from babel.core import get_global
from babel.numbers import get_territory_currencies, list_currencies
from django.utils.translation import get_language, to_locale

from stockmaniac.accounting.money import MINOR_UNITS

_COMMON = ("EUR", "USD", "GBP", "CHF", "CAD", "AUD", "JPY")


def is_currency(code: str) -> bool:
    """Whether it is an ISO code, today's or a former one, or a unit such as GBp."""
    return code in _known_codes() or code in MINOR_UNITS


def currency_code(text: str) -> str:
    """The code as it is stored. Only the case tells pence (GBp) from pounds."""
    text = text.strip()
    return text if text in MINOR_UNITS else text.upper()


def currency_named_in(text: str) -> str | None:
    """The sign or code that stands beside a number, as in `$5` or `5 eur`."""
    words: list[str] = re.findall(r"[^\s\d.,+-]+", text)
    for word in words:
        if is_currency(currency_code(word)) or "Sc" in map(unicodedata.category, word):
            return word
    return None


def currency_choices() -> list[tuple[str, str]]:
    """The currencies in use today with their names, the most common first."""
    return _choices(get_language() or "en")


def currency_of(territory: str) -> str | None:
    """What people pay with in a country."""
    return next(iter(get_territory_currencies(territory.upper())), None)


@cache
def _known_codes() -> frozenset[str]:
    return frozenset(list_currencies())


@cache
def _choices(language: str) -> list[tuple[str, str]]:
    names = Locale.parse(to_locale(language)).currencies
    in_use = {
        code
        for land in get_global("territory_currencies")
        for code in get_territory_currencies(land)
    }
    codes = [*_COMMON, *sorted(in_use.difference(_COMMON))]
    return [(code, f"{code} · {names.get(code, code)}") for code in codes]
