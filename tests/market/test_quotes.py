"""The real yfinance against the stand-in."""

import json
from datetime import date, timedelta
from fractions import Fraction

import pytest

from stockmaniac.market.listings import refresh_history, stored_closes
from stockmaniac.market.models import Listing
from stockmaniac.market.sources import search
from stockmaniac.updater.models import WorkItem
from tests.support.books import Book, has

MON, TUE, WED = (date(2024, 3, day) for day in (4, 5, 6))


@pytest.fixture
def holder(book):
    book.enter(f"{MON} buy symbol=X quantity=10 price=40")
    book.link("X")
    return book


def fetched(market, samples, recording):
    body = (samples / "data/yahoo" / recording).read_bytes()
    symbol = json.loads(body)["chart"]["result"][0]["meta"]["symbol"]
    market.recordings[symbol] = body
    listing = Listing.objects.create(source="yahoo", symbol=symbol)
    refresh_history(listing)
    closes = stored_closes(listing)
    return listing, dict(zip(map(date.fromordinal, closes.days), closes.values, strict=True))


@pytest.mark.parametrize(
    ("recording", "currency", "day", "close"),
    [
        ("chart_OCDO.L_GBp.json", "GBp", date(2020, 1, 2), 1259.5),
        ("chart_AAPL_2020_split_dividend.json", "USD", date(2020, 8, 31), 129.04),
        ("chart_QQQ_etf.json", "USD", date(2020, 1, 2), 216.16),
        ("chart_INR=X_null_row.json", "INR", date(2017, 7, 10), 64.6117),
    ],
)
def test_a_recording_is_stored_with_its_day_currency_and_traded_price(
    db, market, samples, recording, currency, day, close
):
    listing, closes = fetched(market, samples, recording)
    assert (listing.currency, closes[day]) == (currency, close)
    assert all(value > 0 for value in closes.values())


def test_a_recorded_split_is_stored_on_its_day(db, market, samples):
    listing, _closes = fetched(market, samples, "chart_NVDA_2021_split.json")
    assert list(listing.splits.values_list("day", "ratio")) == [(date(2021, 7, 20), Fraction(4))]


def test_a_recorded_search_lists_each_exchange(market, samples):
    market.recordings["search"] = (samples / "data/yahoo/search_name_BMW.json").read_bytes()
    assert [(hit.symbol, hit.exchange) for hit in search("BMW")[:2]] == [
        ("BMW.DE", "XETRA"),
        ("BMW.SG", "Stuttgart"),
    ]


def test_a_new_split_corrupts_no_stored_close(holder, market, update):
    later = MON + timedelta(60)
    stock = market.add("X", {MON: 40.1, later - timedelta(1): 44.3}, currency="EUR")
    update("quotes")
    stock.closes[later], stock.splits[later] = 15, (3, 1)
    update("quotes")
    assert stored_closes(holder.security("X").listing).values.tolist() == [40.1, 44.3, 15]
    has(holder.held(), quantity="30", value="450.00")


def test_within_a_day_only_the_quote_is_fetched_and_it_shows_at_once(holder, market, update):
    stock = market.add("X", {MON: 40, TUE: 41}, currency="EUR")
    update("quotes")
    has(holder.held(), value="410.00")
    stock.closes[TUE] = 42
    market.requests.clear()
    update("quotes")
    assert [name for name, _query in market.requests] == ["quote"]
    has(holder.held(), value="420.00")


def test_an_own_price_beats_the_sources_and_changes_nobody_elses_figures(
    holder, outsider, market, update
):
    other = Book(outsider)
    other.enter(f"{MON} buy symbol=X quantity=1 price=40")
    other.link("X")
    market.add("X", {TUE: 41}, currency="EUR")
    update("quotes")
    other.closes("X", {TUE: 99})
    other.enter(f"{WED} split symbol=X quantity=2")
    assert [book.held()["value"] for book in (holder, other)] == ["410.00", "99.00"]
    assert WorkItem.objects.filter(kind="quotes").count() == 1


def test_a_listing_in_another_currency_is_converted(holder, market, update):
    holder.rates("EUR", "USD", {MON: 1.25})
    market.add("X", {TUE: 50})
    update("quotes")
    has(holder.held(), price="40", value="400.00")


@pytest.mark.parametrize(
    "failure", [(429, b"Too Many Requests"), (500, b"<html>"), (200, b"<html>"), (200, b"{}")]
)
def test_a_failure_is_told_loses_nothing_and_passes(holder, market, update, failure):
    stock = market.add("X", {MON: 41}, currency="EUR")
    update("quotes")
    market.failure, stock.closes[TUE] = failure, 42
    update("quotes")
    assert "Yahoo" in WorkItem.objects.get().last_error
    has(holder.held(), value="410.00")
    market.failure = None
    update("quotes")
    assert WorkItem.objects.get().last_error == ""
    has(holder.held(), value="420.00")


def test_an_unknown_symbol_does_not_hold_up_the_others(holder, market, update):
    holder.enter(f"{MON} buy symbol=Y quantity=1 price=1")
    holder.link("Y")
    market.add("Y", {TUE: 2}, currency="EUR")
    update("quotes")
    assert list(WorkItem.objects.order_by("pk").values_list("last_error", flat=True)) == [
        "Yahoo has no prices for this symbol.",
        "",
    ]
    has(holder.held(security="Y"), value="2.00")
