"""Every kind of change to a book and its market, in a seeded order."""

import random
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.db import transaction as database

from stockmaniac.accounting.entries import CostMethod
from stockmaniac.accounting.series import Series
from stockmaniac.accounts.account_settings import BASE_CURRENCY
from stockmaniac.ledger.conflicts import ConflictError
from stockmaniac.ledger.merging import merge_securities
from stockmaniac.ledger.undoing import undo
from stockmaniac.ledger.writing import editing
from stockmaniac.market.listings import fetched_listing, refresh_history, store_quote
from stockmaniac.market.rates import store_rates
from stockmaniac.market.sources import Quote
from stockmaniac.plugins.object_manager.linking import link

DAYS = [date(2024, 3, 4) + timedelta(number) for number in range(40)]
# Enough for two of them to share a subtotal. X always has a listing.
SYMBOLS = "XABCD"


class Changes:
    def __init__(self, book, market, seed):
        self.book, self.pick = book, random.Random(seed)
        self.latest = book.user.today - timedelta(9)
        self.stock = market.add("X", {DAYS[0]: 10, DAYS[-1] + timedelta(1): 10})
        book.enter(
            f"{DAYS[0]} deposit amount=9000",
            *(f"{DAYS[0]} buy symbol={each} quantity=9 price=10 currency=USD" for each in SYMBOLS),
            f"{DAYS[0]} buy symbol=HOME quantity=9 price=10 currency=EUR",
            f"{DAYS[1]} buy portfolio=Other symbol=A quantity=2 price=11",
        )
        book.link("X")
        market.add("ELSEWHERE", {DAYS[0]: 11, DAYS[9]: 12})
        self.listings = [fetched_listing("yahoo", symbol) for symbol in ("X", "ELSEWHERE")]
        self.listing = self.listings[0]
        store_rates({"USD": Series.from_dates({DAYS[0]: 1.1})})
        self.set_up_until = book.user.changesets.latest("pk").pk

    def day(self):
        return self.pick.choice(DAYS)

    def number(self):
        return self.pick.randint(5, 15)

    def points(self, scale):
        """For a past day and for the latest so far, so that both costs and values follow."""
        self.latest += timedelta(1)
        return {
            day: round(self.pick.uniform(5, 15) * scale, 3) for day in (self.day(), self.latest)
        }

    def symbol(self):
        return self.pick.choice(f"XX{SYMBOLS}")

    def trade(self):
        kind = self.pick.choice(["buy", "buy", "sell"])
        terms = f"symbol={self.symbol()} quantity={self.number()} price={self.number()}"
        self.book.enter(f"{self.day()} {kind} {terms}")

    def transfer(self):
        receiver = self.pick.choice(["Other", "Third"])
        self.book.enter(
            f"{self.day()} transfer symbol={self.symbol()} quantity=1 to_portfolio={receiver}"
        )

    def spin_off(self):
        old, new = self.pick.sample(SYMBOLS, 2)
        terms = f"symbol={old} to_symbol={new} quantity=1 cost_share=0.2"
        self.book.enter(f"{self.day()} spinoff {terms}")

    def roll_back(self):
        with database.atomic():
            self.trade()
            self.edit()
            self.book.holdings()
            database.set_rollback(True)
        self.trade()
        self.edit()

    def edit(self):
        stored = self.pick.choice(self.book.scope.transactions().order_by("pk"))
        stored.fee, stored.deleted = Decimal(self.number()), self.pick.random() < 0.2
        with suppress(ValidationError), editing(self.book.scope, "test") as edit:
            edit.save(stored)

    def own_price(self):
        self.book.closes("X", {self.day(): self.number()})
        self.book.closes("A", self.points(1))

    def own_rate(self):
        self.book.rates("EUR", "USD", self.points(0.1))

    def own_split(self):
        self.book.enter(f"{self.day()} split symbol={self.symbol()} quantity=2")

    def fetch(self):
        self.stock.closes[max(self.stock.closes) + timedelta(3)] = self.number()
        refresh_history(self.listing)

    def quote(self):
        listing = self.listing
        day = listing.price_day + timedelta(self.pick.randint(0, 1))
        price = listing.price + self.number() / 100
        moment = listing.price_time + timedelta(seconds=1)
        assert store_quote(listing, Quote(price, "USD", day, moment)) is None

    def published_rate(self):
        store_rates({"USD": Series.from_dates(self.points(0.1))})

    def terms(self):
        self.book.track_cash(tracks=self.pick.random() < 0.5)
        self.book.user.preferences[BASE_CURRENCY] = self.pick.choice(["EUR", "USD"])

    def cost_method(self):
        self.book.load(f"name,cost_method\nMain,{self.pick.choice(list(CostMethod))}")

    def dividend(self):
        self.book.enter(f"{self.day()} dividend symbol={self.symbol()} amount={self.number()}")

    def source_split(self):
        last = max(self.stock.closes)
        day = last + timedelta(3)
        self.stock.splits[day], self.stock.closes[day] = (2, 1), self.stock.closes[last] / 2
        refresh_history(self.listing)

    def relink(self):
        security = self.book.security(self.pick.choice("AB"))
        others = [each for each in (*self.listings, None) if each != security.listing]
        with editing(self.book.scope, "test") as edit:
            link(edit, security, self.pick.choice(others), keep=self.pick.random() < 0.5)

    def merge(self):
        twin = f"TWIN{self.pick.getrandbits(30)}"
        self.book.enter(f"{self.day()} buy symbol={twin} quantity=3 price=8 currency=USD")
        self.book.closes(twin, {self.day(): self.number()})
        self.book.holdings()
        with editing(self.book.scope, "test") as edit:
            merge_securities(edit, self.book.security(twin), self.book.security(self.symbol()))

    def undo(self):
        latest = self.book.user.changesets.latest("pk")
        if latest.pk > self.set_up_until:
            with suppress(ConflictError):
                undo(self.book.scope, latest, allow_shorts=True)

    def make(self):
        """Makes each kind of change, the commonest twice, and yields its name after each."""
        kinds = [self.trade, self.edit, self.quote, self.undo, self.relink] * 2
        kinds += [self.dividend, self.transfer, self.spin_off, self.own_split, self.roll_back]
        kinds += [self.own_price, self.own_rate, self.terms, self.cost_method, self.merge]
        kinds += [self.fetch, self.source_split, self.published_rate]
        for change in self.pick.sample(kinds, len(kinds)):
            change()
            yield change.__name__
