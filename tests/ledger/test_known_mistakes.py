"""Figures that portfolio trackers have got wrong. Each answer was worked out by hand."""

from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from stockmaniac.accounts.account_settings import BASE_CURRENCY, NUMBER_FORMAT, TIME_ZONE
from stockmaniac.ledger.attention import Topic
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.market.listings import stored_closes
from tests.support.books import has
from tests.support.pages import figure, rows, send, text

MON, TUE, WED, THU, FRI = (date(2024, 3, day) for day in range(4, 9))


def test_a_split_keeps_the_cost(book):
    book.enter(f"{MON} buy symbol=X quantity=1 price=600", f"{TUE} split symbol=X quantity=10")
    book.closes("X", {WED: 100})
    has(book.held(), quantity="10", cost="600.00", unrealized="400.00")


def test_a_later_reverse_split_leaves_earlier_values_alone(book, market, update):
    market.add("X", {MON: 2, THU: 100}, currency="EUR", splits={THU: (1, 50)})
    book.enter(f"{MON} buy symbol=X quantity=100 price=2")
    book.link("X")
    update("quotes")
    has(book.held(MON), quantity="100", value="200.00", price="2")
    has(book.held(THU), quantity="2", value="200.00")


def test_a_split_after_the_sale_leaves_earlier_values_alone(book, market, update):
    market.add("X", {MON: 10, TUE: 10, THU: 2.5}, currency="EUR", splits={THU: (4, 1)})
    book.enter(
        f"{MON} buy symbol=X quantity=100 price=10", f"{TUE} sell symbol=X quantity=100 price=10"
    )
    book.link("X")
    update("quotes")
    has(book.holdings(MON), value="1000.00")


def test_a_split_that_is_reported_three_times_counts_once(book, market, update):
    market.add("X", {MON: 50, WED: 25}, currency="EUR", splits={WED: (2, 1)})
    book.enter(
        f"{MON} buy symbol=X quantity=10 price=50",
        f"{MON} buy symbol=X quantity=10 price=50 portfolio=Other",
        f"{WED} split symbol=X quantity=2",
        f"{THU} split symbol=X quantity=2 portfolio=Other",
    )
    book.link("X")
    update("quotes")
    assert [each["quantity"] for each in book.holdings(WED)["positions"]] == ["20", "20"]
    assert not book.concerns()


def test_a_purchase_entered_after_the_split_is_split_too(book):
    book.enter(f"{THU} split symbol=X quantity=1:10")
    book.enter(f"{MON} buy symbol=X quantity=1600 price=3")
    has(book.held(), quantity="160", cost="4800.00")
    assert Transaction.objects.get(kind="buy").quantity == 1600


@pytest.mark.parametrize("tracks", [True, False])
def test_a_dividend_makes_up_for_the_fall_in_price(book, tracks):
    book.track_cash(tracks=tracks)
    book.enter(
        f"{MON} deposit amount=100",
        f"{MON} buy symbol=X quantity=1 price=100",
        f"{TUE} dividend symbol=X amount=2",
    )
    book.closes("X", {MON: 100, TUE: 98})
    has(book.performance(TUE), twr=pytest.approx(0), gain="0.00")


def test_pence_are_hundredths_and_pounds_are_not(book):
    book.user.preferences[BASE_CURRENCY] = "GBP"
    book.enter(
        f"{MON} buy symbol=X quantity=1000 price=243.08 currency=GBp",
        f"{TUE} dividend symbol=X amount=100 currency=GBP",
    )
    has(book.held(), value="2430.80", cost="2430.80", income="100.00")


def test_a_gain_is_taken_apart_into_price_and_currency(book):
    book.rates("USD", "EUR", {MON: 0.965, FRI: 0.941})
    book.enter(f"{MON} buy symbol=X quantity=100 price=150 currency=USD")
    book.closes("X", {FRI: 151})
    (holding,) = Ledger(book.scope).holdings(FRI).open
    gains = holding.unrealized, holding.price_gain, holding.currency_gain
    assert [f"{gain:.2f}" for gain in gains] == ["-265.90", "94.10", "-360.00"]


def test_cost_keeps_the_rate_of_its_day(book):
    book.rates("USD", "EUR", {MON: 0.8545548, FRI: 0.99})
    book.enter(f"{MON} buy symbol=X quantity=10 price=136.05 currency=USD")
    has(book.held(), cost="1162.62")


def test_settled_amounts_beat_the_published_rate(book):
    book.rates("USD", "EUR", {MON: 0.9})
    trade = "symbol=X quantity=10 price=100 currency=USD settled_currency=EUR"
    book.enter(f"{MON} buy {trade} settled=920", f"{TUE} sell {trade} settled=950")
    has(book.performance(TUE), realized="30.00", gain="30.00")


def test_a_rate_carries_over_the_weekend_and_is_never_made_up(book):
    next_monday = FRI + timedelta(3)
    book.rates("USD", "EUR", {FRI: 0.9})
    book.enter(
        f"{next_monday} deposit amount=100 currency=USD",
        f"{next_monday} deposit amount=5000 currency=TWD",
    )
    has(book.holdings(next_monday), value="90.00", complete=False, missing_rates=["TWD"])
    has(book.performance(next_monday), twr=None, gain=None)


@pytest.mark.parametrize("zone", ["America/Phoenix", "Australia/Brisbane"])
def test_a_day_is_the_same_in_every_time_zone(book, app, zone):
    book.user.preferences[TIME_ZONE] = zone
    book.enter("2020-10-30 buy symbol=X quantity=1 price=5")
    assert rows(app.get("/order_display/"), ".transactions")[0][0].startswith("30 Oct 2020")


def test_an_entry_counts_at_once_where_the_day_has_begun(book, visit):
    book.user.preferences[TIME_ZONE] = "Australia/Brisbane"
    book.track_cash()
    with time_machine.travel(datetime(2020, 10, 29, 21, tzinfo=UTC)):
        page = send(visit(book.user).get("/cash_editor/"), "transaction_form", amount="70").follow()
    assert figure(page, "value") == "70.00 EUR"
    assert Transaction.objects.get().day == date(2020, 10, 30)


def test_fee_and_tax_come_off_what_is_received(book):
    book.track_cash()
    book.enter(
        f"{MON} deliver_in symbol=X quantity=10 price=40",
        f"{TUE} dividend symbol=X amount=100 tax=15 fee=1",
    )
    has(book.holdings(), cash="84.00")
    book.enter(f"{WED} sell symbol=X quantity=10 price=50 fee=5")
    has(book.holdings(), cash="579.00")


def test_withheld_tax_lowers_the_gain(book):
    book.enter(
        f"{MON} buy symbol=X quantity=10 price=100", f"{TUE} dividend symbol=X amount=50 tax=10"
    )
    has(book.performance(), gain="40.00", dividends="50.00", taxes="-10.00")


def test_an_amount_beats_quantity_times_price(book):
    book.track_cash()
    book.enter(
        f"{MON} dividend symbol=X amount=30",
        f"{MON} buy symbol=X quantity=0.6242 price=48.05 amount=29.99",
    )
    (account,) = Ledger(book.scope).holdings(MON).accounts
    assert str(account.amount) == "0.01"


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_cash_does_not_depend_on_the_order_of_entry(book, order):
    book.track_cash()
    book.enter(f"{MON} deliver_in symbol=X quantity=1")
    lines = (
        f"{WED} deposit amount=10",
        f"{WED} sell symbol=X quantity=1 price=100",
        f"{TUE} interest amount=5",
    )
    for number in order:
        book.enter(lines[number])
        book.holdings()
    has(book.holdings(), cash="115.00")


@pytest.mark.parametrize("method", ["fifo", "average"])
def test_a_closed_position_starts_afresh(book, method):
    book.load(f"name,cost_method\nMain,{method}")
    trades = (MON, "buy", 10), (TUE, "sell", 12), (WED, "buy", 20), (THU, "sell", 21)
    book.enter(*(f"{day} {kind} symbol=X quantity=10 price={price}" for day, kind, price in trades))
    has(book.performance(), realized="30.00")


@pytest.mark.parametrize("method", ["fifo", "average"])
def test_nothing_is_left_over_and_small_rests_stay(book, method):
    book.load(f"name,cost_method\nMain,{method}")
    book.enter(
        f"{MON} buy symbol=X quantity=1 price=408",
        f"{MON} buy symbol=X quantity=2 price=400",
        f"{TUE} sell symbol=X quantity=3 price=410",
        f"{WED} buy symbol=X quantity=1.4971 price=400",
        f"{THU} sell symbol=X quantity=1.4712 price=400",
    )
    assert Ledger(book.scope).holdings(TUE).positions[0].cost == 0
    has(book.held(), quantity="0.0259")


def test_a_partial_sale_at_a_loss(book):
    book.enter(
        f"{MON} buy symbol=X quantity=300 price=10", f"{TUE} sell symbol=X quantity=200 price=8"
    )
    book.closes("X", {WED: 9})
    has(book.held(), realized="-400.00", unrealized="-100.00")


def test_a_return_stays_after_everything_is_withdrawn(book):
    book.enter(
        f"{MON} deposit amount=100",
        f"{MON} buy symbol=X quantity=1 price=100",
        f"{WED} sell symbol=X quantity=1 price=110",
        f"{WED} withdrawal amount=110",
    )
    assert [book.performance(day)["twr"] for day in (WED, None)] == pytest.approx([0.1, 0.1])


@pytest.mark.parametrize(("price", "twr"), [(110, 0.1), (90, -0.1)])
def test_a_round_trip_within_one_day_has_its_return(book, price, twr):
    book.enter(
        f"{MON} buy symbol=X quantity=1 price=100", f"{MON} sell symbol=X quantity=1 price={price}"
    )
    has(book.performance(), twr=pytest.approx(twr), irr=None)
    has(book.performance(security="X"), twr=pytest.approx(twr))


@pytest.mark.parametrize(("worth", "irr"), [(1, -0.999), (0, -1)])
def test_the_irr_of_a_ruin(book, worth, irr):
    book.enter("2023-01-02 buy symbol=X quantity=1 price=1000")
    book.closes("X", {"2024-01-02": worth})
    has(book.performance("2024-01-02"), irr=pytest.approx(irr))


def test_identical_fills_stay_two_and_a_file_is_imported_once(book):
    file = "date,type,symbol,quantity,price\n" + f"{MON},buy,X,1,5\n" * 2
    assert [book.load(file, portfolio=name).added for name in ("A", "A", "B")] == [2, 0, 2]


def test_a_refused_fetch_leaves_the_last_close_with_its_date(book, market, update, app):
    market.add("X", {MON: 50}, currency="EUR")
    book.enter(f"{MON} buy symbol=X quantity=10 price=49", f"{WED} dividend symbol=X amount=0.13")
    book.link("X")
    update("quotes")
    market.failure = 429, b"Too Many Requests"
    update("quotes")
    page = app.get("/")
    assert figure(page, "value") == "500.00 EUR"
    assert text(page.html.select_one(".positions td.old")) == "50.00 EUR 4 Mar 2024"
    assert "Quotes are unavailable for X. Yahoo is refusing requests" in text(page.html)


def test_a_short_reply_removes_no_stored_close(book, market, update):
    days = [MON + timedelta(number) for number in range(1001)]
    stock = market.add("X", dict.fromkeys(days[:1000], 5), currency="EUR")
    book.enter(f"{MON} buy symbol=X quantity=1 price=5")
    book.link("X")
    update("quotes")
    stock.closes = dict.fromkeys(days[-30:], 5)
    update("quotes")
    assert len(stored_closes(book.security("X").listing)) == 1001


def test_a_transfer_keeps_the_cost_and_flows_at_market_value(book):
    book.enter(
        f"{MON} buy symbol=X quantity=100 price=120",
        f"{WED} transfer symbol=X quantity=100 to_portfolio=Other",
    )
    book.closes("X", {TUE: 110})
    has(book.held(), portfolio="Other", cost="12000.00")
    flows = [
        book.performance(WED, from_=WED, portfolio=name)["net_flows"]
        for name in ("Main", "Other", None)
    ]
    assert flows == ["-11000.00", "11000.00", "0.00"]


@pytest.mark.parametrize(("method", "realized"), [("fifo", "1750.00"), ("average", "1050.00")])
def test_the_cost_methods(book, method, realized):
    book.load(f"name,cost_method\nMain,{method}")
    book.enter(
        f"{MON} buy symbol=X quantity=100 price=95",
        f"{TUE} buy symbol=X quantity=200 price=105",
        f"{WED} buy symbol=X quantity=100 price=107",
        f"{THU} sell symbol=X quantity=150 price=110",
    )
    has(book.performance(), realized=realized)


def test_a_thousand_with_a_space_and_a_comma(book, app):
    book.user.preferences[NUMBER_FORMAT] = "comma"
    book.load(f"date;type;portfolio;amount\n{MON};deposit;Main;1 000,00")
    send(app.get("/cash_editor/"), "transaction_form", amount="1 000,00")
    assert [each.amount for each in Transaction.objects.all()] == [1000, 1000]


def test_a_fee_after_the_last_sale_is_no_total_loss(book):
    book.enter(
        f"{MON} buy symbol=X quantity=10 price=100",
        f"{TUE} sell symbol=X quantity=10 price=110",
        f"{WED} fee amount=5",
    )
    has(book.performance(), gain="95.00", twr=pytest.approx(0.1))


def test_a_late_deposit_counts_from_the_overdraft(book):
    book.enter(f"{MON} buy symbol=X quantity=10 price=100", f"{THU} deposit amount=1000")
    book.closes("X", {TUE: 99, WED: 101, THU: 102})
    has(book.performance(), twr=pytest.approx(0.02), gain="20.00")


@pytest.mark.parametrize("tracks", [True, False])
def test_a_dividend_after_the_last_sale_counts_with_that_sale(book, tracks):
    book.track_cash(tracks=tracks)
    book.enter(
        f"{MON} deposit amount=1000",
        f"{MON} buy symbol=X quantity=10 price=100",
        f"{TUE} sell symbol=X quantity=10 price=110",
        f"{WED} withdrawal amount=1099",
        f"{FRI} dividend symbol=X amount=50",
    )
    has(book.performance(), twr=pytest.approx(0.15))


@pytest.mark.parametrize("ratio", ["1:3", "0.333333"])
def test_a_third_leaves_no_dust(book, ratio):
    book.enter(
        *[f"{MON} buy symbol=X quantity=100 price=10"] * 3,
        f"{TUE} split symbol=X quantity={ratio}",
        f"{WED} sell symbol=X quantity=100 price=30",
    )
    has(book.holdings(), positions=[])
    has(book.performance(), realized="0.00")


def test_an_opening_balance_has_a_gain_and_no_return(book):
    today = book.user.today
    book.enter(f"{today} deliver_in symbol=X quantity=10 price=20 acquired=2015-06-01")
    book.closes("X", {today: 100})
    has(book.held(), unrealized="800.00")
    has(book.performance(), twr=pytest.approx(0), net_flows="1000.00")


@pytest.mark.parametrize("order", [1, -1])
def test_proceeds_that_buy_another_holding_are_no_flow(book, order):
    swap = [
        f"{TUE} sell symbol=X quantity=10 price=110",
        f"{TUE} buy symbol=Y quantity=1 price=1100",
    ]
    book.enter(f"{MON} buy symbol=X quantity=10 price=100", *swap[::order])
    has(book.performance(), twr=pytest.approx(0.1))


def test_a_delivery_without_a_price_is_named_and_makes_no_return(book):
    book.enter(f"{MON} buy symbol=X quantity=1 price=100", f"{TUE} deliver_in symbol=Y quantity=5")
    has(book.holdings(), value="100.00", complete=False, missing_prices=["Y"])
    assert [concern.topic for concern in book.concerns()] == [Topic.PRICE, Topic.UNKNOWN_COST]
    book.closes("Y", {FRI: 20})
    has(book.performance(), twr=pytest.approx(0), gain="0.00", unrealized=None)
