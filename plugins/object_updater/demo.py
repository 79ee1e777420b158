"""A made-up coin, for the pages that show what a source has reported."""

from datetime import timedelta

import numpy as np
from django.utils import timezone

from stockmaniac.accounting.series import Series
from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import editing
from stockmaniac.market.hours import ALWAYS
from stockmaniac.market.intraday import log_quotes
from stockmaniac.market.listings import store_history, store_quote
from stockmaniac.market.models import Listing
from stockmaniac.market.sources import History, Quote


def watch_a_coin(user: User) -> None:
    """With a day of quotes, and one close that is a hundred times off."""
    random, now = np.random.default_rng(4), timezone.now()
    closes = (20 * np.exp(random.normal(0, 0.02, 365).cumsum())).round(2)
    closes[-3] *= 100
    days = now.toordinal() + np.arange(-len(closes), 0)
    listing = Listing.objects.create(source="yahoo", symbol="PBLC-EUR")
    history = History("Pebblecoin", "Made up", "EUR", Series.of(days, closes), hours=ALWAYS)
    store_history(listing, history)
    prices = (closes[-1] * np.exp(random.normal(0, 0.002, 96).cumsum())).round(2)
    for quarter, price in enumerate(prices.tolist(), 1 - len(prices)):
        time = now + quarter * timedelta(minutes=15)
        store_quote(listing, Quote(price, "EUR", time.date(), time))
        log_quotes([listing])
    with editing(Scope.of(user), "demo") as edit:
        edit.save(Security(symbol="PBLC", name=history.name, currency="EUR", listing=listing))
