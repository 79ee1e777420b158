import statistics
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from math import sqrt

import pytest

from stockmaniac.ledger.merging import merge_securities
from stockmaniac.ledger.writing import editing
from stockmaniac.plugins.performance.apps import SAFE_RATE
from stockmaniac.plugins.performance.models import Benchmark
from tests.support.pages import figure, rows, send, text

QUARTER = "from=2023-01-01&to=2023-03-31"


def test_less_than_a_year_is_not_annualised(app, book):
    book.enter("2023-01-02 buy symbol=X quantity=10 price=100")
    book.closes("X", {"2023-03-01": 121})
    page = app.get(f"/performance/?{QUARTER}")
    assert (figure(page, "twr"), figure(page, "irr")) == ("+21.00%", "+21.00%")
    assert "% a year" not in text(page.html.select_one("#total_twr").parent)
    two_years = app.get("/performance/?to=2025-01-01")  # 730 days
    assert figure(two_years, "irr") == "+10.00%"
    assert "+10.00% a year" in two_years


def test_the_drawdown_has_its_dates(app, saver):
    page = app.get("/performance/")
    assert figure(page, "drawdown") == "20.00%"
    assert figure(page, "drawdown_days") == "1 Feb 2023 – 15 Feb 2023 recovered on 10 Mar 2023"
    assert "not recovered" in figure(app.get("/performance/?to=2023-03-09"), "drawdown_days")


def test_the_table_of_months(app, download, saver):
    assert rows(app.get(f"/performance/?{QUARTER}"), ".months") == [
        ["2023", "+21.00%", "+10.0%", "−20.0%", "+37.5%", *[""] * 9]
    ]
    months = download(f"/performance/?{QUARTER}&download=months")
    assert months[1] == ["2023", "0.1", "-0.2", "0.375", *[""] * 9, "0.21"]


@pytest.mark.parametrize(
    "is_open",
    [
        lambda day: day.weekday() < 5 and day.day != 15,
        lambda day: True,
        lambda day: day.day == 1,
    ],
    ids=["weekdays but holidays", "every day", "monthly"],
)
def test_volatility_and_sharpe_come_from_the_days_with_a_price(app, book, owner, is_open):
    first = date(2022, 12, 1)
    days = [first, *filter(is_open, (first + timedelta(n) for n in range(1, 366)))]
    prices = [100 + number % 7 + number / 4 for number in range(len(days))]
    book.enter(f"{first} buy symbol=X quantity=3 price=100")
    book.closes("X", dict(zip(days, prices, strict=True)))
    owner.preferences[SAFE_RATE] = 250
    changes = [later / earlier - 1 for earlier, later in pairwise(prices)]
    volatility = statistics.stdev(changes) * sqrt(len(changes))  # they fill just one year
    page = app.get("/performance/?to=2023-12-01")
    assert figure(page, "volatility") == f"{volatility:.2%}"
    assert figure(page, "sharpe") == f"{(sum(changes) - 0.025) / volatility:.2f}"


def test_a_net_short_portfolio_has_a_gain_but_no_return(app, book):
    book.enter("2023-01-02 sell symbol=X quantity=5 price=10")
    book.closes("X", {"2023-02-01": 8})
    page = app.get("/performance/")
    assert figure(page, "twr") == figure(page, "volatility") == figure(page, "drawdown") == "–"
    assert "The value was negative" in page
    assert rows(app.get("/performance/positions/"), ".contributions")[0][-2:] == ["+10.00", "–"]


@pytest.fixture
def abroad(book):
    """A dollar is 0.80 euros, and 1.00 from March. The price is 100, and 120 from February."""
    book.track_cash()
    book.rates("USD", "EUR", {"2023-01-01": 0.8, "2023-03-01": 1})
    book.enter(
        "2023-01-02 deposit amount=2000",
        "2023-01-03 buy symbol=X quantity=10 price=100 fee=5 currency=USD"
        " settled=824.10 settled_currency=EUR",
        "2023-02-10 dividend symbol=X amount=50 tax=10 currency=USD",
        "2023-03-20 withdrawal amount=300",
        "2023-03-21 fee amount=7",
    )
    book.closes("X", {"2023-02-01": 120})
    return book


def test_the_bridge_splits_price_gain_from_currency_gain(app, abroad):
    assert [
        (row[0], row[2]) for row in rows(app.get(f"/performance/bridge/?{QUARTER}"), ".bridge")
    ] == [
        ("Value on 31 Dec 2022", "0.00"),
        ("Paid in", "+2,000.00"),
        ("Paid out", "−300.00"),
        ("Price gain", "+160.00"),  # 200 dollars at 0.80
        # 0.20 on 1,200 dollars of shares and 40 of cash, less 0.02 on the 1,000 that were settled.
        ("Currency gain", "+228.00"),
        ("Income", "+40.00"),
        ("Fees", "−11.10"),  # 7, and 5 dollars at the settled 0.82
        ("Taxes", "−8.00"),
        ("Value on 31 Mar 2023", "2,108.90"),  # 868.90 + 40 + 1,200
    ]


def test_each_line_opens_onto_its_transactions(app, download, abroad):
    bridge = app.get(f"/performance/bridge/?{QUARTER}")
    assert rows(bridge.click("Fees"), ".bookings") == [
        ["21 Mar 2023", "Fee Main", "−7.00"],
        ["3 Jan 2023", "Buy · X Main", "−4.10"],
    ]
    assert [text(row) for row in bridge.click("Currency gain").html.select(".part")] == [
        "These transactions −20.00",
        "Holding securities in USD +240.00",
        "Holding cash in other currencies, and rounding +8.00",
    ]
    assert rows(bridge.click("Price gain"), ".bookings")[0][2] == "−800.00"
    taxes = download("/performance/bridge/?line=taxes&download=transactions")
    assert taxes[1:] == [["2023-02-10", "Dividend", "Main", "X", "-8.00"]]


def test_a_lost_cent_goes_to_the_price_gain(download, book):
    book.enter("2023-01-02 buy symbol=X quantity=1 price=10.004")
    book.closes("X", {"2023-01-04": 20.008})
    amounts = [Decimal(row[1]) for row in download("/performance/bridge/?download=csv")[1:]]
    assert amounts[:4] == [0, 10, 0, Decimal("10.01")]
    assert sum(amounts[:-1]) == amounts[-1] == Decimal("20.01")


def test_a_gift_of_unknown_cost_has_a_bridge_all_the_same(download, book):
    book.enter("2023-01-02 deliver_in symbol=X quantity=10")
    book.closes("X", {"2023-01-02": 5, "2023-02-01": 7})
    lines = dict(download("/performance/bridge/?download=csv"))
    assert (lines["Paid in"], lines["Price gain"]) == ("50.00", "20.00")


def test_the_positions_contributions_add_up_to_the_return(app, book):
    book.track_cash()
    book.enter(
        "2023-01-02 deposit amount=1000",
        "2023-01-02 buy symbol=A quantity=4 price=100",
        "2023-01-02 buy symbol=B quantity=5 price=100",
        "2023-02-01 deposit amount=1100",
        "2023-02-10 sell symbol=B quantity=5 price=56",
        "2023-03-01 interest amount=22",
    )
    book.closes("A", {"2023-01-20": 125})
    page = app.get("/performance/positions/")
    # Each euro counts 1 / 1,000 at first, and 1.1 / 2,200 after the second deposit.
    assert [(row[0], *row[-2:]) for row in rows(page, ".contributions")] == [
        ("A A", "+100.00", "+10.00%"),
        ("B B", "−220.00", "−11.00%"),
        ("Cash, interest and other charges", "+22.00", "+1.10%"),
    ]
    assert text(page.html.select_one(".contributions tfoot")).endswith("−98.00 +0.10%")
    assert rows(page.click("^Gain$"), ".contributions")[0][0] == "B B"


def test_a_spin_off_is_no_gain_for_either_side(app, book):
    book.enter("2023-01-02 buy symbol=OLD quantity=10 price=100")
    book.load("date,type,portfolio,symbol,to_symbol,quantity\n2023-02-01,spinoff,Main,OLD,NEW,1")
    book.closes("OLD", {"2023-02-01": 70})
    book.closes("NEW", {"2023-02-01": 30, "2023-03-01": 35})
    found = rows(app.get("/performance/positions/"), ".contributions")
    assert [row[-2:] for row in found] == [["+50.00", "+5.00%"], ["0.00", "0.00%"]]


def add_benchmark(app, text):
    return send(app.get("/performance/benchmarks/"), "benchmark_form", security=text)


def test_a_benchmark_as_an_index_and_with_the_same_payments(app, saver):
    saver.load("symbol,name,currency\nFUND,Fund,USD")
    saver.rates("USD", "EUR", {"2023-01-01": 1, "2023-03-01": 0.75})
    saver.closes("FUND", {"2023-01-02": 50, "2023-02-01": 55, "2023-03-30": 80})
    add_benchmark(app, "fund")
    # 1,000 and 1,100 buy 20 units each, which end at 60 euros.
    _name, twr, *_, end_value, lead = rows(app.get(f"/performance/?{QUARTER}"), ".rivals")[1]
    assert (twr, end_value, lead) == ("+20.00%", "2,400.00", "+20.00")


def test_a_benchmark_is_found_by_search_and_its_dividends_are_reinvested(
    app, saver, market, update
):
    closes = {date(2023, 1, 2): 100, date(2023, 2, 1): 100, date(2023, 3, 1): 48}
    dividends, splits = {date(2023, 2, 1): 10, date(2023, 3, 1): 12}, {date(2023, 2, 20): (2, 1)}
    market.add("FUND", closes, currency="EUR", splits=splits, dividends=dividends)
    hits = add_benchmark(app, "FUND")
    assert not Benchmark.objects.exists()
    send(hits, "benchmark_form", choice="yahoo:FUND")
    update("quotes")
    # One share becomes 1.1, then 2.2 by the split, then 2.75, worth 132.
    assert rows(app.get(f"/performance/?{QUARTER}"), ".rivals")[1][1] == "+32.00%"


def test_a_benchmark_that_begins_late_gives_no_figure_but_offers_its_period(app, saver):
    saver.load("symbol,name,currency\nFUND,Fund,EUR")
    saver.closes("FUND", {"2023-02-15": 10, "2023-03-01": 11})
    add_benchmark(app, "FUND")
    page = app.get("/performance/")
    assert set(rows(page, ".rivals")[1][1:]) == {"–"}
    own, fund = rows(page.click("Compare from then on"), ".rivals")
    assert (own[1], fund[1], fund[5]) == ("+37.50%", "+10.00%", "1,936.00")


def test_a_benchmark_is_removed_and_its_security_stays(app, saver):
    add_benchmark(app, "X")
    app.get("/performance/benchmarks/").forms["benchmark_list"].submit("remove")
    assert not Benchmark.objects.exists()
    assert saver.security("X")


def test_a_benchmark_follows_its_security_into_a_merge(app, saver):
    saver.load("symbol,name,currency\nTWIN,Twin,EUR")
    add_benchmark(app, "TWIN")
    with editing(saver.scope, "test") as edit:
        merge_securities(edit, saver.security("TWIN"), saver.security("X"))
    assert Benchmark.objects.get().security.symbol == "X"


def test_the_same_payments_into_the_only_holding_change_nothing(app, saver):
    add_benchmark(app, "X")
    own, fund = rows(app.get("/performance/?period=10y"), ".rivals")
    assert fund[1:] == [*own[1:-1], "0.00"]


def test_withdrawals_that_would_have_emptied_a_benchmark_are_named(app, saver):
    saver.enter("2023-03-10 sell symbol=X quantity=20 price=121")
    saver.load("symbol,name,currency\nFLAT,Flat,EUR")
    saver.closes("FLAT", {"2023-01-02": 1, "2023-03-31": 1})
    add_benchmark(app, "FLAT")
    name, *_, end_value, lead = rows(app.get(f"/performance/?{QUARTER}"), ".rivals")[1]
    assert "emptied it on 10 Mar 2023" in name
    assert (end_value, lead) == ("−320.00", "+320.00")


def test_a_sold_out_position_keeps_its_return_and_its_row(app, saver):
    saver.enter("2023-03-10 sell symbol=X quantity=20 price=121")
    saver.enter("2023-04-03 dividend symbol=X amount=24.20")
    assert figure(app.get("/performance/"), "twr") == "+22.21%"  # 1.21 x 1.01
    assert rows(app.get("/performance/positions/"), ".contributions") == [
        ["X X", "0.00", "+320.00", "0.00", "+24.20", "0.00", "+344.20", "+22.21%"]
    ]
    assert "Nothing was invested" in app.get("/performance/?period=2024")


@pytest.mark.parametrize("last", ["2023-12-20", "2024-06-01"])
def test_the_money_weighted_return_does_not_go_on_growing_after_the_last_sale(app, book, last):
    book.enter(
        "2023-01-02 buy symbol=X quantity=10 price=100",
        "2023-03-02 sell symbol=X quantity=10 price=110",
    )
    page = app.get(f"/performance/?to={last}")
    assert figure(page, "irr") == "+10.00%"
    assert "a year (IRR)" not in page.text
