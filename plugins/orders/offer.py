"""The price that the order form offers for a day."""

from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from stockmaniac.accounting.money import major_unit, rounded
from stockmaniac.accounting.prices import PriceHistory
from stockmaniac.market.listings import refresh_history, stored_closes
from stockmaniac.notation import display
from stockmaniac.notation.numbers import plain
from stockmaniac.pages.choosing import SecurityChoice
from stockmaniac.updater.work import FetchError


class Offer(NamedTuple):
    price: Decimal
    currency: str
    day: date
    is_fresh: bool

    @property
    def editable(self) -> str:
        price = Decimal(plain(rounded(self.price, display.price_places(self.price))))
        return display.number_format().editable(price)


def offered_price(
    choice: SecurityChoice, day: date, currency: str, *, may_fetch: bool
) -> Offer | None:
    """In the given currency, or without one in the security's."""
    if choice.own:
        history, quoted_in = choice.ledger.prices(choice.own.pk), choice.own.currency
        currency = currency or quoted_in
    elif listing := choice.listing():
        # Picking a hit is part of the search that the user asked for, so this may wait.
        if may_fetch and (not listing.price_day or listing.price_day < day):
            with suppress(FetchError):
                refresh_history(listing)
        history, quoted_in = PriceHistory(stored_closes(listing), ()), listing.currency
        currency = currency or major_unit(quoted_in)[0]
    else:
        return None
    price = history.on(day)
    if price is None:
        return None
    value = price.value * choice.ledger.terms.rates.on(day, quoted_in, currency).value
    return None if value.is_nan() else Offer(value, currency, price.day, not price.is_old(day))
