"""A price for the new shares of a merger, until they have one of their own.

Without it the position would drop out of the total, which looks like a total loss. As with a
purchase, what was given for the shares serves: the old ones' value, less any cash.
"""

from collections.abc import Callable

from stockmaniac.accounting.prices import PriceHistory
from stockmaniac.accounting.records import Replay
from stockmaniac.accounting.splits import scaled


def with_merger_prices(
    book: Replay, security: int, own_prices: Callable[[int], PriceHistory]
) -> PriceHistory:
    """The security's prices, with one for each merger day that has no fresh one."""
    if all(posting.entry.to_security != security for posting in book.mergers):
        return own_prices(security)
    terms = book.terms
    known: dict[int, PriceHistory] = {}
    # In order, so that shares from a chain of mergers hand their price on.
    for posting in book.mergers:
        entry, old, new = posting.entry, posting.entry.security or 0, posting.entry.to_security or 0
        for pk in {old, new} - known.keys():
            known[pk] = own_prices(pk)
        given, quoted = known[old].on(entry.day), known[new].on(entry.day)
        if given and entry.ratio and (quoted is None or quoted.is_old(entry.day)):
            (currency, multiplier), was = terms.securities[new], terms.securities[old]
            value = (
                given.value
                * was.multiplier
                * terms.rates.on(entry.day, was.currency, currency).value
            )
            price = scaled(value, 1 / entry.ratio)
            if entry.amount:
                rate = terms.rates.on(entry.day, entry.currency, currency).value
                price -= entry.amount * rate / abs(posting.shares)
            if price.is_finite() and price > 0:
                points = known[new].points.with_point(
                    entry.day.toordinal(), float(price / multiplier)
                )
                known[new] = PriceHistory(points, known[new].splits)
    return known[security]
