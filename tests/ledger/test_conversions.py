"""Spin-offs and mergers. OLD is bought in two lots, for 1,000 and 3,000."""

from datetime import date

import pytest

from stockmaniac.importing.problems import RowsRefusedError
from stockmaniac.ledger.attention import Topic
from stockmaniac.ledger.reading import Ledger
from tests.support.books import has

FIRST, SECOND, DAY = date(2020, 1, 2), date(2023, 1, 2), date(2024, 3, 4)
SPINOFF = f"{DAY} spinoff symbol=OLD to_symbol=NEW quantity=1:4 cost_share=0.2"
MERGER = f"{DAY} merger symbol=OLD to_symbol=NEW quantity=1:2"


@pytest.fixture(autouse=True)
def bought(book):
    book.enter(
        f"{FIRST} buy symbol=OLD quantity=100 price=10",
        f"{SECOND} buy symbol=OLD quantity=100 price=30",
    )
    book.closes("OLD", {"2024-03-01": 50})


def lots(book, symbol):
    found = Ledger(book.scope).open_lots(book.portfolio().pk, book.security(symbol).pk, DAY)
    return [(lot.acquired, lot.quantity, lot.cost) for lot in found]


def that_day(book, **options):
    return book.performance(DAY, from_=DAY, **options)


def test_a_spinoff_shares_the_cost_and_keeps_the_dates(book):
    book.enter(SPINOFF)
    assert lots(book, "OLD") == [(FIRST, 100, 800), (SECOND, 100, 2400)]
    assert lots(book, "NEW") == [(FIRST, 25, 200), (SECOND, 25, 600)]


def test_a_spinoff_is_no_return_for_the_portfolio_or_either_security(book):
    book.enter(SPINOFF)
    book.closes("OLD", {DAY: 40})
    book.closes("NEW", {DAY: 40})
    has(that_day(book), net_flows="0.00", gain="0.00", twr=0)
    has(that_day(book, security="OLD"), net_flows="-2000.00", gain="0.00", twr=0)
    has(that_day(book, security="NEW"), net_flows="2000.00", gain="0.00", twr=0)


@pytest.mark.parametrize(("cash", "value"), [(0, "10000.00"), (400, "9600.00")])
def test_spun_off_shares_without_a_price_are_worth_what_the_old_ones_lost(book, cash, value):
    book.enter(f"{SPINOFF} amount={cash}")
    book.closes("OLD", {DAY: 41})
    book.closes("NEW", {"2024-03-08": 44})
    has(book.holdings(DAY), value=value, complete=True)
    has(that_day(book), gain="0.00", twr=0)
    has(book.holdings("2024-03-08"), value="10400.00")  # 200 × 41 + 50 × 44


def test_spun_off_shares_count_once_while_the_old_price_has_them_in_it(book):
    book.enter(SPINOFF)
    book.closes("OLD", {"2024-03-06": 41})
    assert [book.holdings(day)["value"] for day in (DAY, "2024-03-06")] == ["10000.00"] * 2


def test_a_spinoff_that_is_booked_after_the_fall_goes_by_its_part_of_the_cost(book):
    book.enter(SPINOFF)
    book.closes("OLD", {"2024-03-02": 40.1, DAY: 40})
    has(book.held(DAY, security="NEW"), value="2000.00")  # a fifth of 10,000, beside 8,000


def test_of_two_spinoffs_at_once_the_unpriced_one_gets_the_rest_of_the_fall(book):
    book.enter(SPINOFF, f"{DAY} spinoff symbol=OLD to_symbol=TWIN quantity=1 cost_share=0.1")
    book.closes("OLD", {DAY: 36})
    book.closes("TWIN", {DAY: 5})
    has(book.held(DAY, security="NEW"), value="1800.00")  # 200 × (50 - 36 - 5)


def test_a_merger_for_shares_realises_nothing(book):
    book.enter(MERGER)
    book.closes("NEW", {DAY: 110})
    assert lots(book, "NEW") == [(FIRST, 50, 1000), (SECOND, 50, 3000)]
    has(book.held(), symbol="NEW")
    has(that_day(book), realized="0.00", net_flows="0.00", gain="1000.00")


def test_new_shares_without_a_price_are_worth_what_was_given_for_them(book):
    book.enter(f"{MERGER} amount=2000")
    has(book.held(), price="80", value="8000.00")
    has(that_day(book), gain="0.00", twr=0)


def test_a_takeover_in_cash_is_a_sale(book):
    book.enter(f"{DAY} merger symbol=OLD amount=11000 fee=10 tax=500")
    has(that_day(book), realized="6990.00", taxes="-500.00", end_value="0.00")


@pytest.mark.parametrize(
    ("share", "realized", "cost"),
    [("cost_share=0.75", "1500.00", "3000.00"), ("", "2500.00", "4000.00")],
)
def test_the_cash_of_a_merger_is_set_against_the_cost_that_stays(book, share, realized, cost):
    book.enter(f"{MERGER} amount=2500 {share}")
    has(book.performance(), realized=realized)
    has(book.held(), quantity="100", cost=cost)


def test_the_cost_survives_a_change_of_currency(book):
    book.load("symbol,name,currency\nNEW,New,USD")
    book.rates("EUR", "USD", {FIRST: 1.25, DAY: 1})
    book.enter(MERGER, "2024-03-05 sell symbol=NEW quantity=100 price=60")
    has(book.report("gains"), realized="2000.00", currency_gain="1000.00")


def test_shares_from_a_chain_of_mergers_can_be_sold(book):
    book.enter(MERGER, f"{DAY} merger symbol=NEW to_symbol=THIRD quantity=1:3")
    book.enter("2024-03-05 sell symbol=THIRD quantity=33.333333 price=300")
    sale = book.scope.transactions().get(kind="sell")
    assert not book.holdings()["positions"]
    sale.quantity += 1
    assert Ledger(book.scope).would_go_short(sale.as_entry())
    sale.quantity -= 2
    assert not Ledger(book.scope).would_go_short(sale.as_entry())


def test_a_merger_of_nothing_needs_attention(book):
    book.enter(f"{MERGER} portfolio=Other")
    assert [concern.topic for concern in book.concerns()] == [Topic.DOUBTFUL_ENTRY]


@pytest.mark.parametrize(
    "row",
    [
        "spinoff symbol=OLD quantity=1",
        "spinoff symbol=OLD to_symbol=OLD quantity=1",
        "spinoff symbol=OLD to_symbol=NEW",
        "spinoff symbol=OLD to_symbol=NEW quantity=1 cost_share=20",
        "merger symbol=OLD",
        "merger symbol=OLD to_symbol=NEW quantity=1 cost_share=0.5",
        "buy symbol=OLD quantity=1 price=1 to_symbol=NEW",
    ],
)
def test_half_a_conversion_is_refused(book, row):
    with pytest.raises(RowsRefusedError):
        book.enter(f"{DAY} {row}")
