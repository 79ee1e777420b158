"""100 AAPL from 2014-01-02, through a 7:1 and a 4:1 split, on real closes and real rates."""

import csv
import io
import zipfile
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

import pytest

from stockmaniac.accounts.account_settings import BASE_CURRENCY
from stockmaniac.market.rates import seed_rates
from tests.support.books import has

SPLITS = {
    date(2000, 6, 21): (2, 1),
    date(2005, 2, 28): (2, 1),
    date(2014, 6, 9): (7, 1),
    date(2020, 8, 31): (4, 1),
}
SHARES = {
    "2014-01-02": 100,
    "2014-06-06": 100,
    "2014-06-09": 700,
    "2020-08-28": 700,
    "2020-08-31": 2800,
    "2021-03-31": 2800,
}


@pytest.fixture
def closes(samples):
    with (samples / "data/prices/AAPL_as_traded.csv").open() as file:
        return {row["date"]: Decimal(row["close"]) for row in csv.DictReader(file)}


@pytest.fixture
def dollars(samples):
    with zipfile.ZipFile(samples / "data/prices/eurofxref-hist.zip") as archive:
        rows = csv.DictReader(io.StringIO(archive.read("eurofxref-hist.csv").decode()))
        return {row["Date"]: Decimal(row["USD"]) for row in rows}


def check_values(book, closes, dollars):
    seed_rates()
    for currency in ("USD", "EUR"):
        book.user.preferences[BASE_CURRENCY] = currency
        for day, shares in SHARES.items():
            value = shares * closes[day] / (dollars[day] if currency == "EUR" else 1)
            has(
                book.held(day),
                quantity=str(shares),
                value=str(value.quantize(Decimal("0.01"), ROUND_HALF_UP)),
            )


def test_with_imported_closes_and_splits(book, closes, dollars):
    book.enter(
        f"2014-01-02 buy symbol=AAPL quantity=100 price={closes['2014-01-02']} currency=USD",
        "2014-06-09 split symbol=AAPL quantity=7",
        "2020-08-31 split symbol=AAPL quantity=4",
    )
    book.closes("AAPL", closes)
    check_values(book, closes, dollars)


@pytest.mark.parametrize("restated_by", [1, 7, 28])
def test_with_closes_that_come_restated_through_yfinance(
    book, closes, dollars, market, update, restated_by
):
    market.add("AAPL", {date.fromisoformat(d): float(c) for d, c in closes.items()}, splits=SPLITS)
    price = round(closes["2014-01-02"] / restated_by, 4)
    book.enter(
        f"2014-01-02 buy symbol=AAPL quantity={100 * restated_by} price={price} currency=USD"
    )
    book.link("AAPL")
    update("quotes")
    check_values(book, closes, dollars)
