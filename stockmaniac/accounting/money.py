"""Exact amounts, and the one place where they are rounded.

An amount that cannot be known, such as the cost of a gift, is `UNKNOWN`. It is a quiet NaN, so
whatever is calculated from it is unknown too and can never pass for zero.
"""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

ZERO = Decimal(0)
ONE = Decimal(1)
UNKNOWN = Decimal("NaN")

MINOR_UNITS = {
    "GBp": ("GBP", 100),
    "GBX": ("GBP", 100),
    "ZAc": ("ZAR", 100),
    "ILA": ("ILS", 100),
    "KWF": ("KWD", 1000),
}

_FEWER_DIGITS = Context(prec=24)
_DISPLAY = Context(prec=100, rounding=ROUND_HALF_UP)
_STEPS = [ONE.scaleb(-places) for places in range(19)]


class Total(NamedTuple):
    """The sum of what is known, and whether that was everything."""

    amount: Decimal
    complete: bool

    @classmethod
    def of(cls, amounts: Iterable[Decimal]) -> "Total":
        """Add up the amounts, leaving out unknown ones."""
        everything = list(amounts)
        known = [amount for amount in everything if not amount.is_nan()]
        return cls(sum(known, ZERO), len(known) == len(everything))

    @property
    def shown(self) -> Decimal:
        """The amount, or unknown where it is zero only because something was left out."""
        return self.amount if self.amount or self.complete else UNKNOWN


def summed(amounts: Iterable[Decimal]) -> Decimal:
    """Their sum, which is unknown if any of them is."""
    return sum(amounts, ZERO)


def major_unit(currency: str) -> tuple[str, int]:
    """The currency that money is kept in, and how many of `currency` make one of it."""
    return MINOR_UNITS.get(currency, (currency, 1))


def tidy(number: Decimal) -> Decimal:
    """Drop the noise that division leaves in the last digits, so that 100 / 3 * 3 is 100."""
    return _FEWER_DIGITS.plus(number)


def rounded(number: Decimal, places: int = 2) -> Decimal:
    """Round half up, for display."""
    return _DISPLAY.quantize(_FEWER_DIGITS.plus(number), _STEPS[places]) or ZERO * _STEPS[places]


def exact(number: float) -> Decimal:
    """The decimal that a stored price or rate stands for: a float keeps 15 digits of it."""
    return Decimal(f"{number:.15g}")
