"""Splits and changes of ISIN, which brokers give as shares that come and go."""

from fractions import Fraction

import pytest

from stockmaniac.importing.choices import Choices, Everything
from stockmaniac.ledger.models import Transaction
from tests.plugins.formats.files import ISIN, REVOLUT, SCHWAB, TRADE_REPUBLIC, TRADING_212, flex
from tests.support.books import has

NEW_ISIN = "US5949181045"


def revolut(bought, extra, later_price=None):
    rows = [
        f"2024-02-02T15:00:00Z,X,BUY - MARKET,{bought},€400,€{float(bought) * 400:.2f},EUR,1",
        f"2024-03-01T08:00:00Z,X,STOCK SPLIT,{extra},,€0,EUR,1",
        f"2024-03-04T15:00:00Z,X,BUY - MARKET,1,€{later_price},€{later_price},EUR,1",
    ]
    return "\n".join([REVOLUT, *rows[: 3 if later_price else 2]])


def ratios():
    return list(Transaction.objects.filter(kind="split").values_list("ratio", flat=True))


@pytest.mark.parametrize(
    ("file", "quantity"),
    [(revolut(10, 30, 104), "41"), (revolut("0.1234", "0.3702"), "0.4936")],
    ids=["the prices fell to fit", "an odd lot fits by no accident"],
)
def test_extra_shares_are_a_split_where_the_file_proves_it(book, file, quantity):
    book.load(file)
    assert (ratios(), book.held()["quantity"], book.load(file).added) == ([4], quantity, 0)


@pytest.mark.parametrize("later_price", [None, 104])
def test_extra_shares_give_no_ratio_where_purchases_are_missing(book, later_price):
    """Of 30 shares the file has 10, so that a 4:1 split looks like 10:1."""
    book.enter("2024-01-02 buy symbol=X quantity=1 price=400 portfolio=Other")
    outcome = book.load(revolut(10, 90, later_price))
    assert ratios() == []
    assert [(each.ratio, each.is_booked) for each in outcome.splits] == [(10, False)]
    has(book.held("2024-03-01", portfolio="Other"), quantity="1")
    book.enter("2024-01-02 deliver_in symbol=X quantity=20 price=400 portfolio=Revolut")
    has(book.held("2024-03-01", portfolio="Revolut"), quantity="120", cost="12000.00")
    book.enter("2024-03-01 split symbol=X quantity=4")
    has(book.held("2024-03-01", portfolio="Revolut"), quantity="120", cost="12000.00")


DEPOSIT = "2023-01-02T08:00:00Z,,CASH TOP-UP,,,€{},EUR,1"
BUY = "2023-01-09T15:00:00Z,X,BUY - MARKET,3,€400,€1200,EUR,1"
SPLIT = "2023-06-01T08:00:00Z,X,STOCK SPLIT,27,,€0,EUR,1"
LATE_SALE = "2024-07-10T15:00:00Z,X,SELL - MARKET,5,€45,€225,EUR,1"


def sale(quantity, price, day="07-10"):
    return f"2023-{day}T15:00:00Z,X,SELL - MARKET,{quantity},€{price},€{quantity * price},EUR,1"


@pytest.mark.parametrize(
    ("rows", "realised"),
    [
        ([DEPOSIT.format(2000), BUY, SPLIT, LATE_SALE], "25.00"),
        ([BUY, SPLIT, sale(30, 90)], "1500.00"),
        ([BUY, SPLIT, sale(5, 30)], "-50.00"),
    ],
    ids=["the account starts empty", "all are sold", "no smaller ratio fits the prices better"],
)
@pytest.mark.parametrize("files", [1, 2])
def test_a_likely_split_spreads_the_cost(book, rows, realised, files):
    """Each of the 30 shares cost 40."""
    for part in [rows] if files == 1 else [rows[:-2], rows[-2:]]:
        book.load("\n".join([REVOLUT, *part]))
    assert (ratios(), book.performance()["realized"]) == ([10], realised)
    assert book.load("\n".join([REVOLUT, *rows])).added == 0


@pytest.mark.parametrize(
    "rows",
    [
        [BUY, SPLIT, LATE_SALE],
        [DEPOSIT.format(500), BUY, SPLIT, LATE_SALE],
        [
            DEPOSIT.format(2000),
            "2023-01-05T08:00:00Z,X,DIVIDEND,,,€6,EUR,1",
            BUY,
            SPLIT,
            LATE_SALE,
        ],
        [DEPOSIT.format(2000), BUY, SPLIT, sale(36, 90)],
        [DEPOSIT.format(2000), BUY, SPLIT, sale(5, 90)],
        [DEPOSIT.format(2000), BUY, SPLIT],
    ],
    ids=["no deposit", "earlier cash", "earlier shares", "oversold", "might be 4:1", "no price"],
)
def test_a_split_that_is_not_likely_waits_for_the_user(book, rows):
    file = "\n".join([REVOLUT, *rows])
    assert [each.is_booked for each in book.load(file, dry_run=True).splits] == [False]
    book.load(file, choices=Choices(splits=Everything()))
    assert ratios() == [10]


@pytest.mark.parametrize(("stated", "expected"), [(25, [10]), (31, [])])
def test_a_stated_position_proves_a_split_or_rules_it_out(book, stated, expected):
    file = "\n".join([REVOLUT, DEPOSIT.format(2000), BUY, SPLIT, sale(5, 90)])
    book.load(file, f"Symbol,Quantity\nX,{stated}", portfolio="Main")
    assert (ratios(), book.held()["quantity"]) == (expected, str(stated))


@pytest.mark.parametrize(("counted", "expected"), [(30, [10]), (36, [])])
def test_a_dividend_that_counts_the_shares_proves_a_split(book, counted, expected):
    book.load(f"""{TRADE_REPUBLIC}
2024-02-02;TRADING;BUY;STOCK;X;{ISIN};3;400;-1200.00;;;EUR
2024-03-01;CORPORATE_ACTION;SPLIT;STOCK;X;{ISIN};27;;;;;
2024-04-02;CASH;DIVIDEND;STOCK;X;{ISIN};{counted};;3.00;;;EUR""")
    assert (ratios(), book.held()["quantity"]) == (expected, "30")


def test_a_known_split_tells_how_many_shares_are_missing(book):
    book.enter("2024-03-01 split symbol=X quantity=4")
    assert "was 20 larger" in book.load(revolut(10, 90)).remarks.doubts[0]
    has(book.held(), quantity="40")


def test_a_known_split_tells_when_the_book_has_too_many_shares(book):
    book.enter("2024-03-01 split symbol=X quantity=4")
    assert "was 6 smaller" in book.load(revolut(10, 12)).remarks.doubts[0]


@pytest.mark.parametrize(
    ("ratio", "extra", "quantity"), [("1:10", 4, "38"), ("2", -4, "676")], ids=["come", "go"]
)
def test_shares_that_move_against_a_known_split_are_not_lost_in_it(book, ratio, extra, quantity):
    book.enter(f"2024-02-28 split symbol=X quantity={ratio}")
    book.load(revolut(340, extra))
    has(book.held(), quantity=quantity)


def test_a_split_in_a_later_file_counts_the_shares_of_an_earlier_one(book):
    row = "{},2024-{} 10:00:00," + ISIN + ",X,X,{},{},EUR,100.00,EUR,,,,"
    book.load(f"{TRADING_212}\n{row.format('Market buy', '02-02', 20, 5)}")
    legs = [("Stock split close", "03-01", 20, 5), ("Stock split open", "03-01", 5, 20)]
    book.load("\n".join([TRADING_212, *(row.format(*leg) for leg in legs)]))
    assert ratios() == [Fraction(1, 4)]
    has(book.held(), quantity="5", cost="100.00", value="100.00")


def test_a_reverse_split_under_the_cusip_drops_its_fraction(book):
    book.load(f"""{SCHWAB}
03/01/2024,Reverse Split,X,EXAMPLE CORP NEW,20,,,
03/01/2024,Reverse Split,123456789,EXAMPLE CORP XXXREVERSE SPLIT,-205,,,
02/02/2024,Buy,X,EXAMPLE CORP,205,$1.00,,-$205.00""")
    assert (ratios(), book.held()["quantity"]) == ([Fraction(1, 10)], "20")


def test_a_split_to_a_new_isin_keeps_cost_and_ticker_and_is_one_with_the_reported_split(book):
    leg = """<CorporateAction currency="EUR" symbol="{}" isin="{}" quantity="{}" actionID="1"
        dateTime="20240229;202500" reportDate="20240301" description="X(X) SPLIT 1 FOR 10"/>"""
    file = flex(f"""<Trades><Trade currency="EUR" symbol="X" isin="{ISIN}" quantity="200"
        tradePrice="1" tradeDate="20240202"/></Trades><CorporateActions>
        {leg.format("X", NEW_ISIN, 20)}{leg.format("X.OLD", ISIN, -200)}</CorporateActions>""")
    book.load(file)
    book.enter("2024-03-01 split symbol=X quantity=1:10")
    has(book.held(), symbol="X", isin=NEW_ISIN, quantity="20", cost="200.00", value="200.00")
    assert book.load(file).added == 0


@pytest.mark.parametrize(
    ("bought", "positions"),
    [(30, [(NEW_ISIN, "7", "300.00")]), (10, [(ISIN, "-20", None), (NEW_ISIN, "7", None)])],
)
def test_a_merger_carries_the_cost_only_of_shares_that_the_book_has(book, bought, positions):
    book.load(f"""{TRADE_REPUBLIC}
2024-02-02;TRADING;BUY;FUND;Old;{ISIN};{bought};10;-{bought}0.00;;;EUR
2024-03-01;CORPORATE_ACTION;MERGER;FUND;Old;{ISIN};-30;;;;;
2024-03-01;CORPORATE_ACTION;MERGER;FUND;New;{NEW_ISIN};7;;;;;""")
    assert [
        (p["isin"], p["quantity"], p["cost"]) for p in book.holdings()["positions"]
    ] == positions
