"""Figures as text, in the notation of whoever is looking.

Like Django's language, the notation is set for each request, so that filters and form fields need
not pass it around. It includes the privacy switch: whatever shows an amount or a quantity through
this module, a NumberField or pages.charts hides it with no code of its own.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale
from babel.dates import format_date, format_skeleton
from django.utils import timezone
from django.utils.translation import to_locale

from stockmaniac.accounting.money import exact
from stockmaniac.notation.numbers import POINT, NumberFormat

NOT_KNOWN = "–"
HIDDEN = "•••"
_LARGEST_RATIO = 1e12


class Notation(NamedTuple):
    """How one person wants figures written."""

    numbers: NumberFormat = POINT
    language: str = "en"
    hides_amounts: bool = False


_active = ContextVar("notation", default=Notation())  # noqa: B039 - a tuple is immutable


@contextmanager
def using(chosen: Notation) -> Iterator[None]:
    """Write and read figures in this notation for a while."""
    token = _active.set(chosen)
    try:
        yield
    finally:
        _active.reset(token)


def notation() -> Notation:
    """The notation in use."""
    return _active.get()


def number_format() -> NumberFormat:
    """The marks in use."""
    return _active.get().numbers


def hides_amounts() -> bool:
    """Whether the privacy switch is on. Prices, rates and percentages stay."""
    return _active.get().hides_amounts


def money(amount: Decimal | None, *, signed: bool = False) -> str:
    """An amount, to the cent."""
    if amount is None or amount.is_nan():
        return NOT_KNOWN
    text = number_format().fixed(amount, signed=signed)
    if hides_amounts():  # a gain keeps its sign, or colour alone would tell it from a loss
        return text[0] + HIDDEN if signed and not text[0].isdigit() else HIDDEN
    return text


def quantity(number: Decimal | None) -> str:
    """A number of shares."""
    if number is None:
        return NOT_KNOWN
    return HIDDEN if hides_amounts() else number_format().trimmed(number)


def price_places(number: Decimal) -> int:
    """How many decimal places of a price or rate are worth showing."""
    return min(max(4, 4 - number.adjusted()), 18)


def price(number: Decimal | None) -> str:
    """A price or a rate, with enough places for a very small one."""
    if number is None or number.is_nan():
        return NOT_KNOWN
    return _active.get().numbers.trimmed(number, 2, price_places(number))


def percent(ratio: Decimal | float | None, places: int = 2, *, signed: bool = False) -> str:
    """A ratio, where 0.05 is 5%."""
    number = exact(ratio) if isinstance(ratio, float) else ratio
    if number is None or not number.is_finite() or abs(number) > _LARGEST_RATIO:
        return NOT_KNOWN
    numbers, language, _hides = _active.get()
    return numbers.fixed(Decimal(number) * 100, places, signed=signed) + _percent_sign(language)


def percent_sign() -> str:
    """With the space that the language puts before it."""
    return _percent_sign(_active.get().language)


def day(when: date | None, pattern: str = "d MMM y") -> str:
    """A day with its month's name, which no reader can mistake."""
    return NOT_KNOWN if when is None else _day(when, pattern, _active.get().language)


def moment(at: datetime | None) -> str:
    """A day and a time, in the viewer's time zone."""
    if at is None:
        return NOT_KNOWN
    local = timezone.localtime(at)
    return f"{day(local.date())}, {local:%H:%M}"


def direction(number: Decimal | float | None, threshold: float = 0.005) -> str:
    """The class for a gain or a loss; none for what shows as zero or is unknown."""
    value = 0.0 if number is None else float(number)
    return "profit" if value >= threshold else "loss" if value <= -threshold else ""


def ratio_direction(ratio: Decimal | float | None) -> str:
    """The same for what shows as a percentage."""
    return direction(ratio, 0.00005)


@cache
def _percent_sign(language: str) -> str:
    return str(Locale.parse(to_locale(language)).percent_formats[None].suffix[0])


@lru_cache(maxsize=16_384)  # forty years of days
def _day(when: date, pattern: str, language: str) -> str:
    locale = to_locale(language)
    if language == "en" or " " not in pattern:
        return format_date(when, pattern, locale)
    # The same parts, in that language's order and with its marks.
    midnight = datetime.combine(when, time.min)
    return format_skeleton(pattern.replace(" ", ""), midnight, locale=locale)
