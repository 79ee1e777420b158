"""Keeping listings fresh: the real yfinance against the stand-in."""

import time
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from stockmaniac.market import intraday, yahoo
from stockmaniac.market.models import Listing, Tick
from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater.models import WorkItem
from stockmaniac.updater.queue import do_next, schedule
from stockmaniac.updater.work import kinds_named
from tests.market.days import FRI, MON, THU, TUE, WED, closes_of, held_back
from tests.support.books import Book, has


def errors():
    return set(WorkItem.objects.exclude(last_error="").values_list("last_error", flat=True))


def next_round(market):
    """One round of quotes, with what that brings up. Gives the requests."""
    market.requests.clear()
    schedule("quotes", list(WorkItem.objects.filter(kind="quotes").values_list("key", flat=True)))
    while sum(len(do_next(kind)) for kind in kinds_named(["quotes"])):
        pass
    return [name for name, _query in market.requests]


def test_a_round_asks_only_for_quotes_and_they_show_at_once(holder, market, update):
    stock = market.add("X", {MON: 40, TUE: 41}, currency="EUR")
    update("quotes")
    has(holder.held(), value="410.00")
    stock.closes[WED] = 42
    assert next_round(market) == ["quote"]
    has(holder.held(), value="420.00")


def test_the_last_quote_of_a_day_stays_until_its_close_arrives(holder, market, update):
    stock = market.add("X", {MON: 40}, currency="EUR")
    update("quotes")
    for day, price in ((TUE, 41), (WED, 42)):
        stock.closes[day] = price
        next_round(market)
    has(holder.held(TUE), value="410.00")
    stock.closes[TUE] = 41.5
    update("quotes")
    has(holder.held(TUE), value="415.00")


def test_a_split_sized_jump_fetches_the_splits_before_it_is_valued(holder, market, update):
    stock = market.add("X", {MON: 40, TUE: 44}, currency="EUR")
    update("quotes")
    stock.closes[WED], stock.splits[WED] = 11, (4, 1)
    WorkItem.objects.filter(kind="quotes").update(due=timezone.now())
    do_next(kinds_named(["quotes"])[0])
    has(holder.held(), quantity="10", value="440.00")
    assert next_round(market) == ["X", "quote"]
    has(holder.held(), quantity="40", value="440.00")


def test_a_split_that_comes_after_the_days_history_is_fetched_too(holder, market, update):
    stock = market.add("X", {MON: 40, TUE: 44}, currency="EUR", hour=10)
    update("quotes")
    stock.closes[TUE], stock.splits[TUE], stock.hour = 11, (4, 1), 11
    next_round(market)
    has(holder.held(), quantity="40", value="440.00")


def test_a_quote_that_stays_held_back_asks_for_the_history_once(holder, market, update):
    stock = market.add("X", {MON: 40, TUE: 44}, currency="EUR", hour=10)
    update("quotes")
    stock.closes[TUE], stock.hour = 4400, 11
    next_round(market)
    assert next_round(market) == ["quote"]
    has(holder.held(), value="440.00")


def test_a_real_crash_is_believed_once_no_split_is_found(holder, market, update):
    stock = market.add("X", {MON: 40}, currency="EUR")
    update("quotes")
    stock.closes[TUE] = 20
    assert next_round(market) == ["quote", "X", "quote"]
    stock.closes[TUE] = 19
    assert next_round(market) == ["quote"]
    has(holder.held(), value="190.00")


def test_a_new_split_corrupts_no_stored_close(holder, market, update):
    later = MON + timedelta(60)
    stock = market.add("X", {MON: 40.1, later - timedelta(1): 44.3}, currency="EUR")
    update("quotes")
    stock.closes[later], stock.splits[later] = 15, (3, 1)
    update("quotes")
    assert list(closes_of().values()) == [40.1, 44.3, 15]
    has(holder.held(), quantity="30", value="450.00")


@pytest.mark.parametrize(
    ("closes", "splits"),
    [
        ({MON: 160, TUE: 164, WED: 168, THU: 172}, {FRI: (4, 1)}),
        ({MON: 10, TUE: 10.25, WED: 10.5, THU: 10.75}, {}),
    ],
    ids=["listed before restated", "restated before listed"],
)
def test_a_split_that_the_source_has_half_done(holder, market, update, closes, splits):
    right = {MON: 40, TUE: 41, WED: 42}
    market.add("X", right, currency="EUR")
    update("quotes")
    market.add("X", closes | {FRI: 11}, currency="EUR", splits=splits)
    update("quotes")
    assert right.items() <= closes_of().items()
    assert holder.held()["value"] in {"420.00", "440.00"}
    assert held_back()[THU] == "rewritten"
    market.add("X", right | {THU: 43, FRI: 11}, currency="EUR", splits={FRI: (4, 1)})
    update("quotes")
    next_round(market)
    assert (closes_of(), held_back(), errors()) == (right | {THU: 43, FRI: 11}, {}, set())


def test_a_split_whose_day_is_corrected_counts_once(holder, market, update):
    market.add("X", {MON: 40, THU: 10}, currency="EUR", splits={TUE: (4, 1)})
    update("quotes")
    market.add("X", {MON: 40, THU: 10}, currency="EUR", splits={WED: (4, 1)})
    update("quotes")
    assert list(Listing.objects.get().splits.values_list("day", flat=True)) == [WED]


def test_missed_days_are_filled_in(holder, market, update):
    stock = market.add("X", {MON: 40}, currency="EUR")
    update("quotes")
    stock.closes |= {MON + timedelta(days): 40 + days / 100 for days in range(1, 90)}
    next_round(market)
    update("quotes")
    assert closes_of() == stock.closes


@pytest.mark.parametrize(
    ("price", "reason"),
    [(0, "no_price"), (float("nan"), "no_price"), (4150, "jump"), (0.4, "jump")],
)
def test_an_unbelievable_price_is_held_back_and_shown(app, holder, market, update, price, reason):
    stock = market.add("X", {MON: 40, TUE: 41}, currency="EUR")
    update("quotes")
    stock.closes[WED] = price
    next_round(market)
    update("quotes")
    assert (held_back(), list(closes_of())) == ({WED: reason}, [MON, TUE])
    assert "The latest quote is held back" in app.get("/").text
    has(holder.held(), value="410.00")
    stock.closes[WED] = 42
    update("quotes")
    assert (held_back(), errors()) == ({}, set())
    has(holder.held(), value="420.00")


def test_a_hundredfold_move_is_believed_with_its_split(holder, market, update):
    stock = market.add("X", {MON: 40}, currency="EUR")
    update("quotes")
    stock.closes[TUE], stock.splits[TUE] = 4100, (1, 100)
    next_round(market)
    has(holder.held(), quantity="0.1", value="410.00")


def test_a_hundredfold_move_is_believed_once_it_has_lasted(holder, market, update):
    stock = market.add("X", {MON: 40}, currency="EUR")
    update("quotes")
    stock.closes |= {MON + timedelta(days): 0.4 for days in range(1, 21)}
    update("quotes")
    update("quotes")
    has(holder.held(), value="4.00")


def test_a_changed_currency_is_held_back(holder, market, update):
    stock = market.add("X", {MON: 40}, currency="EUR")
    update("quotes")
    stock.currency, stock.closes[TUE] = "USD", 41
    update("quotes")
    assert errors() == {"The source now quotes in USD instead of EUR, so that is held back."}
    assert held_back() == {TUE: "currency"}
    has(holder.held(), value="400.00")


def test_dividends_are_stored_as_paid(holder, market, update):
    market.add("X", {MON: 40, THU: 13}, splits={THU: (3, 1)}, dividends={TUE: 0.47})
    update("quotes")
    update("quotes")
    paid = Listing.objects.get().dividends.values_list("day", "amount", "currency")
    assert list(paid) == [(TUE, Decimal("0.47"), "USD")]


def test_a_funds_weights_are_stored(holder, market, update):
    holdings = {"stockPosition": 0.98, "sectorWeightings": [{"energy": 0.3}, {"realestate": 0}]}
    market.add("X", {MON: 40}, quote_type="ETF", holdings=holdings)
    update("quotes", "profiles")
    assert Listing.objects.values_list("quote_type", "weights").get() == (
        "ETF",
        {"sector": {"energy": 0.3}, "asset_class": {"stockPosition": 0.98}},
    )


def test_one_fetch_serves_all_and_own_entries_reach_nobody_else(holder, outsider, market, update):
    other = Book(outsider)
    other.enter(f"{MON} buy symbol=X quantity=1 price=40")
    other.link("X")
    market.add("X", {TUE: 41}, currency="EUR")
    update("quotes")
    assert sorted(name for name, _query in market.requests) == ["X", "quote"]
    other.closes("X", {TUE: 99})
    other.enter(f"{WED} split symbol=X quantity=2")
    assert [book.held()["value"] for book in (holder, other)] == ["410.00", "99.00"]


def test_what_is_sold_gets_its_past_closes_and_no_more(holder, market, update):
    holder.enter(f"{WED} sell symbol=X quantity=10 price=42")
    market.add("X", {MON: 40, TUE: 41}, currency="EUR")
    update("quotes")
    update("quotes")
    assert [name for name, _query in market.requests] == ["X"]
    has(holder.held(TUE), value="410.00")


def test_what_a_split_shows_to_be_still_held_is_polled(holder, market, update):
    holder.enter(f"{WED} sell symbol=X quantity=10 price=20")
    market.add("X", {MON: 40, TUE: 20}, currency="EUR", splits={TUE: (2, 1)})
    update("quotes")
    assert WorkItem.objects.filter(kind="quotes").exists()


def test_a_listing_in_another_currency_is_converted(holder, market, update):
    holder.rates("EUR", "USD", {MON: 1.25})
    market.add("X", {TUE: 50})
    update("quotes")
    has(holder.held(), price="40", value="400.00")


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        ((429, b"Too Many Requests"), "Yahoo is refusing requests for a while."),
        ((500, b"<html>"), "Yahoo answered with error 500."),
        ((200, b"<html>"), "Yahoo's reply could not be read."),
        ((200, b"{}"), "Yahoo's reply could not be read."),
        ((404, b"{}"), "Yahoo has no prices for this symbol."),
        (None, "Yahoo took too long to answer."),
    ],
)
def test_a_failure_is_told_loses_nothing_and_passes(
    holder, market, update, monkeypatch, failure, words
):
    stock = market.add("X", {MON: 41}, currency="EUR")
    update("quotes")
    market.failure, stock.closes[TUE] = failure, 42
    with monkeypatch.context() as patch:
        if failure is None:
            patch.setattr(yahoo, "TIMEOUT_SECONDS", 0.1)
            patch.setattr(market, "before_answering", lambda name: time.sleep(1))
        update("quotes")
    assert errors() == {words}
    has(holder.held(), value="410.00")
    market.failure = None
    update("quotes")
    assert not errors()
    has(holder.held(), value="420.00")


def test_an_unknown_symbol_does_not_hold_up_the_others(holder, market, update):
    holder.enter(f"{MON} buy symbol=Y quantity=1 price=1")
    holder.link("Y")
    market.add("Y", {TUE: 2}, currency="EUR")
    update("quotes")
    assert errors() == {"Yahoo has no prices for this symbol."}
    has(holder.held(security="Y"), value="2.00")


def test_accepted_quotes_are_logged_replayed_and_pruned(holder, market, update):
    stock = market.add("X", {MON: 40}, currency="EUR", hour=10)
    update("quotes")
    for stock.hour, stock.closes[MON] in ((11, 41), (11, 41), (12, 0), (13, 42)):
        next_round(market)
    ten_in_new_york = datetime(2024, 3, 4, 15, tzinfo=UTC)
    ticks = intraday.replay([Listing.objects.get().pk], ten_in_new_york)
    assert [tick.price for tick in ticks] == [41, 42]
    Preferences()[intraday.INTRADAY_DAYS] = (timezone.now() - ten_in_new_york).days + 1
    update("pruning")
    assert Tick.objects.count() == 3
    Preferences().reset(intraday.INTRADAY_DAYS)
    update("pruning")
    assert not Tick.objects.exists()
