"""Indicators and risk, through the import and the pages, against pandas on the same files."""

import csv
from datetime import date

import numpy as np
import pandas as pd
import pytest

from stockmaniac.accounts.account_settings import BASE_CURRENCY
from stockmaniac.expressions.formulas import formula
from stockmaniac.expressions.watching import Watch
from stockmaniac.ledger.reading import Ledger
from tests.support.pages import figure, rows

SPLITS = {"AAPL": {"2014-06-09": 7, "2020-08-31": 4}, "AIG": {}, "IBM": {}, "SPY": {}}
HELD = pd.Series({"AAPL": 280, "AIG": 300, "IBM": -50, "SPY": 100})
PERIOD = "from=2020-01-01&to=2020-12-31"


@pytest.fixture
def adjusted(book, samples):
    """Loads the closes as traded, and gives them adjusted for splits."""
    book.user.preferences[BASE_CURRENCY] = "USD"
    table = {}
    for symbol, splits in SPLITS.items():
        closes = pd.read_csv(
            samples / f"data/prices/{symbol}_as_traded.csv", index_col="date"
        ).close
        closes = closes["2010-01-04":"2020-12-31"].copy()
        count = HELD[symbol] / np.prod([1, *splits.values()])
        book.enter(
            f"2010-01-04 {'buy' if count > 0 else 'sell'} symbol={symbol} "
            f"quantity={abs(count)} price={closes.iloc[0]} currency=USD",
            *(f"{day} split symbol={symbol} quantity={n} portfolio=" for day, n in splits.items()),
        )
        book.closes(symbol, closes.to_dict())
        for day, ratio in splits.items():
            closes[closes.index < day] /= ratio
        table[symbol] = closes
    return pd.DataFrame(table)


def smoothed(values, window, alpha):
    seeded = values.iloc[window - 1 :].copy()
    seeded.iloc[0] = values.iloc[:window].mean()
    return seeded.ewm(alpha=alpha, adjust=False).mean()


def test_indicators(book, adjusted):
    closes, moves = adjusted.AAPL, adjusted.AAPL.diff().dropna()
    strength = smoothed(moves.clip(lower=0), 14, 1 / 14) / smoothed(
        -moves.clip(upper=0), 14, 1 / 14
    )
    gap = closes.rolling(50).mean() - closes.rolling(200).mean()
    expected = {
        "sma(50)": closes.rolling(50).mean(),
        "ema(20)": smoothed(closes, 20, 2 / 21),
        "ema(200)": smoothed(closes, 200, 2 / 201),
        "high(250)": closes.rolling(250).max(),
        "low(20)": closes.rolling(20).min(),
        "rsi(14)": 100 - 100 / (1 + strength),
        "change(5)": closes.pct_change(5),
        "crosses_above(sma(50), sma(200))": ((gap > 0) & (gap.shift() <= 0))[gap.shift().notna()],
        'price / price("SPY") - change(20, "ibm")': closes / adjusted.SPY
        - adjusted.IBM.pct_change(20),
        "value": closes * 280,
        "weight": closes * 280 / (adjusted @ HELD),
    }
    scene = Watch(Ledger(book.scope), date(2020, 12, 31)).scene(book.security("AAPL").pk)
    for text, series in expected.items():
        wanted = series.reindex(closes.index).astype(float).to_numpy()
        for count in (1, 30, len(closes)):
            found = formula(text, frozenset()).values(scene, count)
            np.testing.assert_allclose(found, wanted[-count:], rtol=1e-9, atol=1e-12, err_msg=text)


def test_risk(app, book, adjusted):
    prices = adjusted["2019-12-31":]
    returns, values = prices.pct_change().dropna(), prices.iloc[-1] * HELD
    below, covariance, results = prices / prices.cummax() - 1, returns.cov(), returns @ values
    expected = {
        "Share of risk": values * (covariance @ values) / (values @ covariance @ values),
        "Weight": values / values.sum(),
        "Volatility": returns.std() * 252**0.5,
        "Beta": covariance.SPY / returns.SPY.var(),
        "Drawdown": below.iloc[-1],
        "Worst drawdown": below.min(),
    }
    download = app.get(f"/risk/?{PERIOD}&against={book.security('SPY').pk}&download=positions")
    found = list(csv.DictReader(download.body.decode("utf-8-sig").splitlines()))
    ranked = expected["Share of risk"].sort_values(ascending=False)
    assert [row["Security"] for row in found] == list(ranked.index)
    for row in found:
        for name, figures in expected.items():
            assert float(row[name]) == pytest.approx(figures[row["Security"]], abs=1e-6), name

    page = app.get(f"/risk/whole/?{PERIOD}")
    assert figure(page, "var_95") == f"{-results.quantile(0.05):,.2f} USD"
    assert figure(page, "var_99") == f"{-results.quantile(0.01):,.2f} USD"
    assert figure(page, "volatility") == f"{results.std() * 252**0.5 / values.sum():.1%}"
    assert figure(page, "effective") == f"{1 / ((values / values.abs().sum()) ** 2).sum():.1f}"
    order = values.abs().sort_values(ascending=False).index
    assert rows(page, ".correlations") == [
        [one, *(f"{returns[one].corr(returns[other]):.2f}" for other in order)] for one in order
    ]
