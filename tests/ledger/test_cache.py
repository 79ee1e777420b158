"""After any sequence of changes, what is cached is what a fresh process would calculate."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import date, timedelta
from decimal import Decimal
from threading import Barrier

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.db import transaction as database

from stockmaniac.accounting.series import Series
from stockmaniac.accounts.account_settings import BASE_CURRENCY
from stockmaniac.ledger import cache
from stockmaniac.ledger.writing import editing
from stockmaniac.market.listings import refresh_history, store_quote
from stockmaniac.market.rates import store_rates
from stockmaniac.market.sources import Quote

DAYS = [date(2024, 3, 4) + timedelta(number) for number in range(40)]
# Enough for two of them to share a subtotal. X has a listing.
SYMBOLS = "XABCD"


class Changes:
    def __init__(self, book, market, seed):
        self.book, self.pick = book, random.Random(seed)
        self.stock = market.add("X", {DAYS[0]: 10})
        book.enter(
            f"{DAYS[0]} deposit amount=9000",
            *(f"{DAYS[0]} buy symbol={each} quantity=9 price=10 currency=USD" for each in SYMBOLS),
            f"{DAYS[1]} buy portfolio=Other symbol=A quantity=2 price=11",
        )
        book.link("X")
        refresh_history(book.security("X").listing)
        store_rates({"USD": Series.from_dates({DAYS[0]: 1.1})})

    def day(self):
        return self.pick.choice(DAYS)

    def number(self):
        return self.pick.randint(5, 15)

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
        self.book.closes(self.symbol(), {self.day(): self.number()})

    def own_rate(self):
        self.book.rates("EUR", "USD", {self.day(): self.number() / 10})

    def own_split(self):
        self.book.enter(f"{self.day()} split symbol={self.symbol()} quantity=2")

    def fetch(self):
        self.stock.closes[max(self.stock.closes) + timedelta(3)] = self.number()
        refresh_history(self.book.security("X").listing)

    def quote(self):
        listing = self.book.security("X").listing
        day = listing.price_day + timedelta(self.pick.randint(0, 1))
        price = listing.price + self.number() / 100
        moment = listing.price_time + timedelta(seconds=1)
        assert store_quote(listing, Quote(price, "USD", day, moment)) is None

    def published_rate(self):
        store_rates({"USD": Series.from_dates({self.day(): self.number() / 10})})

    def terms(self):
        self.book.track_cash(tracks=self.pick.random() < 0.5)
        self.book.user.preferences[BASE_CURRENCY] = self.pick.choice(["EUR", "USD"])

    def any(self):
        kinds = [self.trade, self.roll_back, self.edit, self.own_price, self.own_rate]
        kinds += [self.transfer, self.spin_off, self.quote, self.quote]
        self.pick.choice([*kinds, self.own_split, self.fetch, self.published_rate, self.terms])()


@pytest.mark.parametrize("seed", range(3))
def test_cached_and_fresh_figures_agree(book, market, monkeypatch, seed):
    changes = Changes(book, market, seed)
    for _ in range(25):
        changes.any()
        cached = book.holdings(), book.performance()
        with monkeypatch.context() as patch:
            patch.setattr(cache, "_books", {})
            assert (book.holdings(), book.performance()) == cached


def test_cached_and_fresh_pages_agree(book, market, monkeypatch, app):
    def pages():
        paths = ("/", "/risk/", "/risk/whole/", "/gains/print/", "/performance/bridge/")
        return [app.get(f"{path}?period=all").html.main.get_text() for path in paths]

    changes = Changes(book, market, 4)
    book.closes("X", {day: 10 + day.day % 3 for day in DAYS})
    for _ in range(12):
        changes.any()
        pages()
        cached = pages()
        with monkeypatch.context() as patch:
            patch.setattr(cache, "_books", {})
            assert pages() == cached


@pytest.mark.django_db(transaction=True)
def test_threads_that_want_a_book_at_once_share_one_copy(book, monkeypatch):
    def read(_number):
        with closing(connection):
            together.wait()
            return cache.calculated(book.user)

    book.enter(*(f"{day} buy symbol=X quantity=1 price=10" for day in DAYS))
    monkeypatch.setattr(cache, "_books", {})
    together = Barrier(4)
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(read, range(4)))) == 1
