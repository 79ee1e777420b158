from datetime import date

import pytest

from stockmaniac.accounts.account_settings import BASE_CURRENCY
from stockmaniac.ledger.attention import Topic
from stockmaniac.ledger.reading import Ledger
from tests.support.books import has

MON, TUE, WED, THU, FRI = (date(2024, 3, day) for day in range(4, 9))


def lots(book, portfolio, day=FRI):
    found = Ledger(book.scope).open_lots(book.portfolio(portfolio).pk, book.security("X").pk, day)
    return [(lot.acquired, lot.quantity, lot.cost) for lot in found]


def test_a_purchase_costs_its_fee_and_tax_and_a_sales_tax_stands_apart(book):
    book.enter(
        f"{MON} buy symbol=X quantity=10 price=10 fee=2 tax=1",
        f"{TUE} sell symbol=X quantity=10 price=12 fee=3 tax=4",
    )
    has(book.performance(), realized="14.00", taxes="-4.00", fees="0.00", gain="10.00")
    has(book.performance(security="X"), gain="15.00", net_flows="-15.00")


def test_a_trade_across_zero_closes_then_opens_and_shares_its_fee(book):
    book.enter(
        f"{MON} buy symbol=X quantity=10 price=10",
        f"{TUE} sell symbol=X quantity=40 price=12 fee=8",
    )
    has(book.held(), quantity="-30", cost="-354.00", realized="18.00")
    book.enter(f"{WED} buy symbol=X quantity=30 price=11 fee=1")
    has(book.performance(), realized="41.00")


def test_a_net_short_book_has_a_gain_and_no_ratios(book):
    book.enter(f"{MON} sell symbol=X quantity=10 price=10")
    book.closes("X", {TUE: 8})
    report = book.performance()
    has(report, gain="20.00", twr=None, irr=None, max_drawdown=None)
    assert "negative" in report["reason"]


def test_an_import_names_a_short_position_with_what_is_missing(book):
    outcome = book.enter(
        f"{MON} sell symbol=X quantity=4 price=10", f"{TUE} sell symbol=X quantity=3 price=10"
    )
    assert [(each.topic, each.day, each.amount) for each in outcome.concerns] == [
        (Topic.SHORT, MON, 7)
    ]


def test_the_time_of_day_beats_the_order_of_entry(book):
    book.enter(
        f"{MON} buy symbol=X quantity=1 price=20 time=15:00",
        f"{MON} buy symbol=X quantity=1 price=10 time=09:30",
        f"{MON} sell symbol=X quantity=1 price=20",
    )
    has(book.held(), realized="10.00", cost="20.00")


def test_a_split_comes_before_the_trades_of_its_day(book):
    book.enter(
        f"{MON} buy symbol=X quantity=1 price=10",
        f"{TUE} buy symbol=X quantity=1 price=5",
        f"{TUE} split symbol=X quantity=2",
    )
    has(book.held(), quantity="3", value="15.00")


def test_a_split_since_the_last_price_adjusts_it(book):
    book.enter(f"{MON} buy symbol=X quantity=3 price=100", f"{WED} split symbol=X quantity=3:2")
    has(book.held(THU), quantity="4.5", value="300.00", price_date=str(MON))
    has(book.performance(), twr=pytest.approx(0), max_drawdown=pytest.approx(0))


def test_a_trade_prices_only_days_that_have_no_later_close(book):
    book.enter(f"{MON} buy symbol=X quantity=1 price=10", f"{WED} buy symbol=X quantity=1 price=14")
    book.closes("X", {MON: 11, THU: 15})
    assert [book.held(day)["price"] for day in (MON, TUE, WED, THU)] == ["11", "11", "14", "15"]


def test_a_bond_is_priced_in_percent(book):
    book.load("symbol,name,currency,multiplier\nX,A bond,EUR,0.01")
    book.enter(f"{MON} buy symbol=X quantity=5000 price=98.5")
    book.closes("X", {TUE: 101})
    has(book.held(), cost="4925.00", value="5050.00")


def test_transferred_lots_keep_their_dates_and_close_a_short_first(book):
    book.enter(
        f"{MON} buy symbol=X quantity=10 price=10",
        f"{TUE} buy symbol=X quantity=5 price=11 portfolio=Long",
        f"{TUE} sell symbol=X quantity=2 price=15 portfolio=Short",
        f"{WED} transfer symbol=X quantity=4 to_portfolio=Long",
        f"{WED} transfer symbol=X quantity=6 to_portfolio=Short",
    )
    assert lots(book, "Long") == [(MON, 4, 40), (TUE, 5, 55)]
    assert lots(book, "Short") == [(MON, 4, 40)]
    assert lots(book, "Main", TUE) == [(MON, 10, 100)]
    has(book.performance(), realized="10.00")


def test_a_gift_without_a_cost_has_an_unknown_gain_until_it_is_sold(book):
    book.enter(
        f"{MON} deliver_in symbol=X quantity=5",
        f"{TUE} buy symbol=X quantity=5 price=10",
        f"{WED} sell symbol=X quantity=5 price=12",
    )
    has(book.held(TUE), cost=None, unrealized=None, value="100.00")
    has(book.held(WED), cost="50.00", realized=None)


def test_a_delivery_out_realises_nothing(book):
    book.enter(f"{MON} buy symbol=X quantity=10 price=10", f"{WED} deliver_out symbol=X quantity=4")
    book.closes("X", {TUE: 15})
    has(book.performance(), realized="0.00", net_flows="40.00", carried="20.00", gain="50.00")


def test_a_delivery_costs_at_the_rate_of_its_purchase(book):
    book.rates("EUR", "USD", {"2015-06-01": 1.25, MON: 1})
    book.enter(f"{MON} deliver_in symbol=X quantity=10 price=20 currency=USD acquired=2015-06-01")
    has(book.held(), cost="160.00")


def test_a_return_of_capital_lowers_the_cost_down_to_zero(book):
    book.enter(
        f"{MON} buy symbol=X quantity=10 price=10",
        f"{TUE} capital_return symbol=X amount=30",
        f"{WED} capital_return symbol=X amount=75",
    )
    has(book.held(TUE), cost="70.00", realized="0.00")
    has(book.held(WED), cost="0.00", realized="5.00")


def test_the_spread_of_an_exchange_is_a_currency_loss(book):
    book.rates("EUR", "USD", {MON: 1.25})
    book.enter(
        f"{MON} deposit amount=1000", f"{TUE} exchange amount=800 settled=990 settled_currency=USD"
    )
    has(book.performance(TUE), end_value="992.00", cash_currency_gain="-8.00", net_flows="1000.00")


def test_a_cash_transfer_to_a_portfolio_without_cash_is_a_withdrawal(book):
    book.track_cash("Plain", tracks=False)
    book.enter(f"{MON} deposit amount=100", f"{TUE} transfer amount=30 to_portfolio=Plain")
    has(book.performance(), net_flows="70.00", end_value="70.00", twr=pytest.approx(0))


def test_a_negative_fee_is_a_refund(book):
    book.enter(f"{MON} deposit amount=100", f"{TUE} fee amount=10", f"{WED} fee amount=-4")
    has(book.performance(), fees="-6.00", end_value="94.00")


def test_a_deposit_more_than_a_week_late_stays_where_it_is(book):
    book.enter(f"{MON} buy symbol=X quantity=10 price=100", "2024-03-12 deposit amount=1000")
    book.closes("X", {"2024-03-12": 102})
    has(book.performance("2024-03-12"), irr=None)


def test_a_period_starts_from_the_close_before_it(book):
    book.enter(f"{MON} buy symbol=X quantity=1 price=100")
    book.closes("X", {TUE: 120, WED: 90, THU: 99, FRI: 500})
    report = book.performance(THU, from_=WED)
    has(
        report,
        start_value="120.00",
        end_value="99.00",
        twr=pytest.approx(-0.175),
        max_drawdown=pytest.approx(0.25),
    )
    assert report["irr"] == pytest.approx(0.825 ** (365 / 2) - 1)


def test_the_newest_rate_wins_direct_or_crossed(book):
    book.user.preferences[BASE_CURRENCY] = "CHF"
    book.rates("CHF", "GBP", {MON: 0.5})
    book.rates("EUR", "GBP", {MON: 0.8, WED: 0.8})
    book.rates("EUR", "CHF", {MON: 1, TUE: 1.2})
    book.enter(f"{MON} deposit amount=100 currency=GBP")
    assert [book.holdings(day)["value"] for day in (MON, TUE, WED)] == [
        "200.00",
        "200.00",
        "150.00",
    ]


def test_an_old_rate_is_used_and_named(book):
    book.rates("EUR", "USD", {MON: 2})
    book.enter(f"{MON} deposit amount=100 currency=USD")
    assert not book.concerns("2024-03-11")
    has(book.holdings("2024-03-12"), value="50.00", old_rates={"USD": str(MON)})
    assert [concern.topic for concern in book.concerns("2024-03-12")] == [Topic.RATE]


def test_half_a_cent_rounds_up_also_through_an_inverse_rate(book):
    book.rates("EUR", "USD", {MON: 1.2})
    book.enter(f"{MON} deposit amount=0.03 currency=USD")
    has(book.holdings(MON), value="0.03")


def test_an_empty_book_reports_zeros(book):
    has(book.holdings(), value="0.00", positions=[])
    has(book.performance(), gain="0.00", irr=None, twr=0)


def test_a_closing_fee_that_takes_the_last_cash_is_no_total_loss(book):
    book.enter(
        f"{MON} deposit amount=1000",
        f"{MON} buy symbol=X quantity=10 price=100",
        f"{TUE} sell symbol=X quantity=10 price=110",
        f"{WED} withdrawal amount=1095",
        f"{THU} fee amount=5",
    )
    has(book.performance(), twr=pytest.approx(0.095))


@pytest.mark.parametrize(
    ("late", "twr"),
    [("fee amount=5", -0.0005), ("dividend symbol=X amount=200", 0.02), ("tax amount=-100", 0.01)],
)
def test_late_money_is_not_measured_against_a_leftover(book, late, twr):
    book.enter(
        f"{MON} buy symbol=X quantity=100 price=100",
        f"{TUE} sell symbol=X quantity=99.99 price=100",
        f"{FRI} {late}",
    )
    has(book.performance(), twr=pytest.approx(twr))


def test_a_short_that_was_covered_later_is_named_in_the_shares_of_its_time(book):
    outcome = book.enter(
        f"{MON} sell symbol=X quantity=10 price=10",
        f"{TUE} split symbol=X quantity=2",
        f"{WED} sell symbol=X quantity=4 price=5",
        f"{THU} buy symbol=X quantity=30 price=5",
    )
    assert [(each.topic, each.day, each.amount) for each in outcome.concerns] == [
        (Topic.SHORT, MON, 12)
    ]


def test_a_split_that_the_trades_prices_ignore_is_questioned(book):
    book.enter(
        f"{MON} buy symbol=X quantity=40 price=25",
        f"{TUE} split symbol=X quantity=4",
        f"{FRI} sell symbol=X quantity=40 price=26",
    )
    assert [concern.topic for concern in book.concerns()] == [Topic.NO_JUMP]
