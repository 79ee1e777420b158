"""Flows: what crosses the edge of a selection, as opposed to what it earns.

The same entry can be a flow for one selection and none for another. A transfer is one for either
portfolio and not for both; a purchase is one for its security, and for a portfolio that does not
track cash. The new shares of a spin-off or merger are one for either security alone.
"""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from stockmaniac.accounting.money import ZERO
from stockmaniac.accounting.records import Posting, Selection
from stockmaniac.accounting.splits import ratio_between, scaled
from stockmaniac.accounting.valuation import Valuation


class Flow(NamedTuple):
    """Value that came in (+) or went out (-), in the base currency."""

    day: date
    amount: Decimal
    posting: Posting
    in_kind: bool = False


def postings_in(valuation: Valuation, selection: Selection) -> list[Posting]:
    """What the entries did inside the selection, oldest first."""
    postings = [p for p in valuation.book.postings if p.portfolio in selection.portfolios]
    if selection.security is None:
        return postings
    return [posting for posting in postings if posting.security == selection.security]


def flows(valuation: Valuation, selection: Selection, postings: list[Posting]) -> Iterator[Flow]:
    """The flows among the selection's postings."""
    portfolios = valuation.terms.portfolios
    with_cash = {
        portfolio for portfolio in selection.portfolios if portfolios[portfolio].tracks_cash
    }
    for posting in postings:
        if selection.security is not None:
            amount = -posting.cash - posting.tax
        elif posting.portfolio not in with_cash:
            amount = posting.capital - posting.cash
        else:
            amount = ZERO if posting.counterpart in with_cash else posting.capital
        if amount:
            yield Flow(posting.entry.day, amount, posting)
        if posting.shares and _crosses_edge(posting, selection):
            yield from _shares(valuation, posting)


def _crosses_edge(posting: Posting, selection: Selection) -> bool:
    if posting.entry.to_security:
        return selection.security is not None
    return posting.counterpart not in selection.portfolios


def _shares(valuation: Valuation, posting: Posting) -> Iterator[Flow]:
    # Shares without a price are outside the total, and enter it with their first price.
    entry = posting.entry
    security = entry.to_security or entry.security or 0
    prices = valuation.prices(security)
    day, value = entry.day, ZERO
    if prices.first_day:
        day = max(day, prices.first_day)
        quantity = scaled(posting.shares, ratio_between(prices.splits, entry.day, day))
        value = valuation.market_value(security, quantity, day)
    if security != posting.security:  # the old security loses that value at once
        yield Flow(entry.day, value, posting, in_kind=True)
    elif prices.first_day:
        yield Flow(day, value, posting, in_kind=True)
