"""What positions are worth on every day, summed in groups, so that an edit redoes only one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.prices import PriceHistory
from stockmaniac.accounting.records import Position, Terms
from stockmaniac.accounting.series import Flags, Floats

GROUPS_A_CURRENCY = 4

Span = tuple[int, int]
"""The ordinals of a first and a last day."""


class Subtotal(NamedTuple):
    """Some securities of one currency in one portfolio, day by day."""

    portfolio: int
    currency: str
    values: Floats
    is_held: Flags


def in_groups(terms: Terms, positions: Iterable[Position]) -> Iterable[list[Position]]:
    """Each has one currency. A security stays in its group, whichever others come and go."""
    groups = defaultdict(list)
    for position in positions:
        currency = terms.securities[position.security].currency
        groups[currency, position.security % GROUPS_A_CURRENCY].append(position)
    return groups.values()


def sum_up(
    terms: Terms, group: Iterable[Position], prices: Callable[[int], PriceHistory], span: Span
) -> list[Subtotal]:
    """One for each portfolio."""
    subtotals: dict[int, Subtotal] = {}
    for position, quantities, values in local_values(terms, group, prices, span):
        if subtotal := subtotals.get(position.portfolio):
            np.add(subtotal.values, values, out=subtotal.values)
            np.logical_or(subtotal.is_held, quantities != 0, out=subtotal.is_held)
        else:
            currency = terms.securities[position.security].currency
            subtotals[position.portfolio] = Subtotal(
                position.portfolio, currency, values, quantities != 0
            )
    return list(subtotals.values())


def local_values(
    terms: Terms, positions: Iterable[Position], prices: Callable[[int], PriceHistory], span: Span
) -> Iterator[tuple[Position, Floats, Floats]]:
    """Each position's daily quantity and value in its own currency."""
    by_security = attrgetter("security")
    for security, group in groupby(sorted(positions, key=by_security), by_security):
        daily = prices(security).daily(*span)
        if (multiplier := terms.securities[security].multiplier) != 1:
            daily *= float(multiplier)
        for position in group:
            quantities = position.quantities.daily(*span, before=0)
            yield position, quantities, quantities * daily
