"""Yahoo's real replies, through the real yfinance."""

import csv
import json
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction

import pytest

from stockmaniac.market.listings import fetched_listing
from stockmaniac.market.sources import UnknownSymbolError, search, source_named
from tests.market.days import closes_of, held_back

pytestmark = pytest.mark.usefixtures("db")

# These recordings end before splits that they allow for. A chart through today would list them.
LATER_SPLITS = {
    "chart_AAPL_2020-01-02": ("2020-08-31", 4, 1),
    "chart_NVDA_2021_split": ("2024-06-10", 10, 1),
    "chart_IBM_splits_partial": ("2021-11-04", 1046, 1000),
}
CHARTS = {
    "chart_AAPL_2020-01-02": ("USD", "2020-01-02", 300.35),
    "chart_AAPL_2020_split_dividend": ("USD", "2020-08-31", 129.04),
    "chart_AAPL_2025_6mo": ("USD", "2025-10-29", 269.7),
    "chart_BTC-USD": ("USD", "2020-01-01", 7200.174),
    "chart_EURUSD=X": ("USD", "2020-01-03", 1.1171438),
    "chart_IBM_splits_partial": ("USD", "2021-01-04", 123.94),
    "chart_INR=X_null_row": ("INR", "2017-07-10", 64.6117),
    "chart_MUV2.DE": ("EUR", "2017-11-27", 188.55),
    "chart_NVDA_2021_split": ("USD", "2021-02-01", 529.48),
    "chart_OCDO.L_GBp": ("GBp", "2020-01-02", 1259.5),
    "chart_QQQ_etf": ("USD", "2020-01-02", 216.16),
    "chart_VFINX_capital_gains_3mo": ("USD", "1985-01-01", 21.11),
}


@pytest.fixture
def recorded(samples):
    return lambda name: (samples / "data/yahoo" / name).read_bytes()


@pytest.fixture
def fetched(market, recorded):
    def fetch(name):
        reply = json.loads(recorded(f"{name}.json"))
        chart = reply["chart"]["result"][0]
        if name in LATER_SPLITS:
            day, new, old = LATER_SPLITS[name]
            at = int(datetime.fromisoformat(f"{day}T14:00Z").timestamp())
            splits = chart.setdefault("events", {}).setdefault("splits", {})
            splits[at] = {"date": at, "numerator": new, "denominator": old}
        market.recordings[chart["meta"]["symbol"]] = json.dumps(reply).encode()
        return fetched_listing("yahoo", chart["meta"]["symbol"])

    return fetch


@pytest.mark.parametrize("name", CHARTS)
def test_a_chart_is_stored_with_its_day_currency_and_traded_price(fetched, name):
    currency, day, close = CHARTS[name]
    listing = fetched(name)
    assert (listing.currency, closes_of(listing.symbol)[date.fromisoformat(day)]) == (
        currency,
        close,
    )
    assert not held_back()


def test_no_chart_is_left_out(samples):
    names = {path.stem for path in (samples / "data/yahoo").glob("chart_*")}
    assert names - CHARTS.keys() == {"chart_AAPL_empty_weekend", "chart_not_found"}


def test_an_empty_weekend_is_no_failure(fetched):
    listing = fetched("chart_AAPL_empty_weekend")
    assert (listing.price, listing.price_day, closes_of("AAPL")) == (244.87, date(2025, 2, 19), {})


def test_a_symbol_that_is_not_found_is_told_as_that(market, recorded):
    market.failure = 404, recorded("chart_not_found.json")
    with pytest.raises(UnknownSymbolError):
        fetched_listing("yahoo", "NONE")


def test_splits_and_dividends_are_stored_as_they_happened(fetched):
    ibm, nvidia = fetched("chart_IBM_splits_partial"), fetched("chart_NVDA_2021_split")
    assert ibm.dividends.values_list("day", "amount", "currency").last() == (
        date(2020, 11, 9),
        Decimal("1.63"),
        "USD",
    )
    assert nvidia.splits.values_list("day", "ratio").earliest("day") == (
        date(2021, 7, 20),
        Fraction(4),
    )


def test_trading_hours_are_the_exchanges_own(fetched):
    assert fetched("chart_MUV2.DE").hours == (
        "Europe/Berlin",
        time(9),
        timedelta(hours=8.5),
        "01234",
    )
    saturday = datetime(2025, 2, 22, 3, 1, tzinfo=UTC)
    next_poll = fetched("chart_BTC-USD").hours.next_poll(saturday, timedelta(minutes=15))
    assert next_poll == saturday.replace(minute=15)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("quote_OCDO.L", {"OCDO.L": (308.8, "GBp", date(2025, 2, 17))}),
        ("quote_AAPL", {"AAPL": (244.6, "USD", date(2025, 2, 14))}),
        ("quote_unknown_symbol", {}),
    ],
)
def test_quotes(market, recorded, name, expected):
    market.recordings["quote"] = recorded(f"{name}.json")
    quotes = source_named("yahoo").latest(["ANY"])
    assert {symbol: quote[:3] for symbol, quote in quotes.items()} == expected


@pytest.mark.parametrize("name", ["quote_AAPL_MSFT", "quote_EURUSD=X"])
def test_each_row_of_a_batch_is_a_quote(market, recorded, name):
    body = market.recordings["quote"] = recorded(f"{name}.json")
    rows = json.loads(body)["quoteResponse"]["result"]
    quotes = source_named("yahoo").latest(["ANY"])
    assert {symbol: (q.price, q.currency, q.time.timestamp()) for symbol, q in quotes.items()} == {
        row["symbol"]: (row["regularMarketPrice"], "USD", row["regularMarketTime"]) for row in rows
    }


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("search_name_BMW", [("BMW.DE", "XETRA")]),
        ("search_AAPL", [("AAPL", "NASDAQ")]),
        ("search_sedol_BJ0CDD2", [("MNTN.L", "London")]),
        ("search_isin_no_match", []),
    ],
)
def test_searches(market, recorded, name, first):
    market.recordings["search"] = recorded(f"{name}.json")
    assert [(hit.symbol, hit.exchange) for hit in search("any")[:1]] == first


@pytest.mark.parametrize(
    ("name", "status", "expected"),
    [
        ("quoteSummary_AAPL", 200, ("United States", "Technology")),
        ("quoteSummary_OCDO.L", 200, ("United Kingdom", "Consumer Defensive")),
        ("quoteSummary_not_found", 404, ("", "")),
    ],
)
def test_profiles(market, recorded, name, status, expected):
    market.failure = status, recorded(f"{name}.json")
    assert source_named("yahoo").profile("ANY")[:2] == expected


def table(content):
    rows = csv.DictReader(content.decode().splitlines())
    return {date.fromisoformat(row["Date"][:10]): float(row["Close"]) for row in rows}


def test_closes_in_pounds_among_pence_are_held_back(market, recorded):
    faulty, right = (table(recorded(f"AET-L-1d-100x-error{end}.csv")) for end in ("", "-fixed"))
    market.add("AET.L", faulty | {date(2022, 6, 7): 14.55}, currency="GBp")
    fetched_listing("yahoo", "AET.L")
    assert held_back().keys() == {day for day in faulty if faulty[day] < right[day] / 2}
    assert set(closes_of("AET.L").values()) == {14.55}


def test_a_close_that_the_restating_missed_is_held_back(market, recorded):
    faulty, split = table(recorded("CNE-L-1d-bad-stock-split.csv")), date(2023, 5, 16)
    traded = {day: close * (33 / 70 if day < split else 1) for day, close in faulty.items()}
    market.add("CNE.L", traded, currency="GBp", splits={split: (33, 70)})
    fetched_listing("yahoo", "CNE.L")
    assert list(held_back()) == [date(2023, 5, 9)]
    assert closes_of("CNE.L")[date(2023, 5, 15)] == 217.4
