"""Rows that look like purchases or missing history, and are not."""

import pytest

from stockmaniac.importing.choices import Choices, Everything
from stockmaniac.ledger.attention import Topic
from stockmaniac.ledger.models import Transaction
from tests.plugins.formats.files import SCHWAB, YAHOO, flex

TRADES = (
    "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,"
    "Notional Value,Comm/Fee,Realized P/L,Code"
)


def booked(book):
    rows = book.scope.transactions().order_by("day", "kind")
    return [(each.kind, float(each.amount)) for each in rows]


@pytest.mark.parametrize("category", ["FUT", "CFD"])
def test_a_contract_costs_its_commission_and_pays_its_result(book, category):
    trade = (
        f'<Trade currency="EUR" assetCategory="{category}" symbol="F" multiplier="5" '
        'tradeDate="2024020{}" quantity="{}" tradePrice="{}" ibCommission="{}"/>'
    )
    file = flex(f"""<Trades>{trade.format(1, 2, 100, -2)}{trade.format(2, -3, 110, -3)}
        {trade.format(5, 1, 114, -1)}{trade.format(6, 1, 90, -1)}</Trades><CashTransactions>
        <CashTransaction currency="EUR" type="Deposits" dateTime="20240102" amount="500"/>
        </CashTransactions><OpenPositions>
        <OpenPosition currency="EUR" assetCategory="{category}" symbol="F" position="1"/>
        </OpenPositions>""")
    assert book.load(file).differences == []
    # Two won 10 x 5 each, one lost 4 x 5, and the commissions are 7.
    assert (book.holdings()["cash"], book.holdings()["positions"]) == ("573.00", [])
    assert book.load(file).added == 0


@pytest.mark.parametrize("category", ["Futures", "CFDs"])
def test_a_contract_may_close_in_a_later_statement(book, category):
    opening = f'Trades,Data,Order,{category},EUR,F,"2023-12-20, 10:00:00",1,100,-500,-2,0,O'
    closing = f'Trades,Data,Order,{category},EUR,F,"2024-01-20, 10:00:00",-1,120,600,-2,96,C'
    for rows in ([opening], [closing], [opening, closing]):
        book.load("\n".join([TRADES, *rows]))
    assert booked(book) == [("fee", 2), ("fee", 2), ("interest", 100)]


def test_an_option_on_a_future_is_paid_for(book):
    book.load(f'{TRADES}\nTrades,Data,Order,Options On Futures,EUR,O,"2024-01-20",1,2,-200,0,0,O')
    assert booked(book) == [("buy", 200)]


VANGUARD = """Account Number,Investment Name,Symbol,Shares,Share Price,Total Value
7,FEDERAL MONEY MARKET,VMFXX,702,1,702

Account Number,Trade Date,Transaction Type,Investment Name,Symbol,Shares,Net Amount
7,2024-01-15,Funds Received,CASH,,0,700
7,2024-01-15,Sweep in,FEDERAL MONEY MARKET,VMFXX,0,-700
7,2024-01-31,Dividend,FEDERAL MONEY MARKET,VMFXX,0,2
7,2024-01-31,Reinvestment,FEDERAL MONEY MARKET,VMFXX,0,-2"""
FIDELITY = """Run Date,Action,Symbol,Description,Quantity,Price,Amount,Cash Balance
01/31/2024,REINVESTMENT MONEY MARKET (SPAXX),SPAXX,MONEY MARKET,2,1,-2,702
01/31/2024,DIVIDEND RECEIVED MONEY MARKET (SPAXX),SPAXX,MONEY MARKET,0,,2,702
01/15/2024,CASH CONTRIBUTION,,No Description,0,,700,700"""


@pytest.mark.parametrize("file", [VANGUARD, FIDELITY], ids=["Vanguard", "Fidelity"])
def test_a_settlement_fund_is_cash(book, file):
    outcome = book.load(file, choices=Choices(openings=Everything()))
    assert (len(outcome.claims), outcome.differences) == (1, [])
    assert booked(book) == [("deposit", 700), ("dividend", 2)]


def test_a_money_market_fund_that_was_ordered_is_a_holding(book):
    book.load(f"{FIDELITY}\n01/15/2024,YOU BOUGHT (SPAXX),SPAXX,MONEY MARKET,300,1,-300,")
    assert book.held()["quantity"] == "302"


@pytest.mark.parametrize(
    ("file", "is_missing"),
    [
        (f"{SCHWAB}\n02/20/2024,Sell to Open,X 06/21/2024 9.00 C,CALL X,1,$2,,$200", False),
        (f"{SCHWAB}\n02/20/2024,Sell to Close,X 06/21/2024 9.00 C,CALL X,1,$2,,$200", True),
        (f"{SCHWAB}\n02/20/2024,Sell Short,X,X,1,$2,,$2", False),
        (f"{SCHWAB}\n02/20/2024,Sell,X,X,1,$2,,$2", True),
        (f"{TRADES}\nTrades,Data,Order,Stocks,EUR,X,2024-01-20,-1,2,2,0,0,O;P", False),
        (f"{TRADES}\nTrades,Data,Order,Stocks,EUR,X,2024-01-20,-1,2,2,0,0,C", True),
    ],
)
def test_a_sale_that_opens_a_position_lacks_no_purchase(book, file, is_missing):
    outcome = book.load(file)
    assert any(each.topic is Topic.SHORT for each in book.concerns()) == is_missing
    assert is_missing or not outcome.openings
    assert book.load(file).changeset is None


@pytest.mark.parametrize("commission", ["7.5", "750"])
def test_a_commission_in_london_may_be_in_pounds_or_pence(book, commission):
    book.load(f"{YAHOO}\nX.L,,,20240115,200,50,{commission},BUY")
    trade = Transaction.objects.get()
    assert (trade.fee, trade.currency) == (750, "GBp")


def test_a_ghostfolio_fee_that_is_no_number_is_refused(book):
    activity = '"type": "BUY", "quantity": 1, "unitPrice": 2, "date": "2024-01-15", "symbol": "X"'
    for fee in ("NaN", "Infinity", "-Infinity"):
        file = f'{{"activities": [{{{activity}, "currency": "EUR", "fee": {fee}}}]}}'
        (problem,) = book.load(file, skip_unknown=True).skipped
        assert fee in str(problem)
