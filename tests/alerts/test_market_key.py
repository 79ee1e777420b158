import random
from datetime import date, timedelta

import numpy as np
import pytest

from stockmaniac.plugins.quote_records.market_key import UP, Cause, Column, MarketKey, Signal, Swing
from stockmaniac.plugins.quote_records.records import records_of
from tests.support.pages import text

SHORT = dict(zip(Column, ["SR", "NR", "UT", "DT", "NX", "SX"], strict=True)) | {None: "none"}
STEEL = (
    "47 DT, 44.75 DT, 38 DT*, 43.5 NR, 49 NR*, 43 NX, 39.25 NX*, 45.375 SR buy, 48.5 SR, 51.25 NR, "
    "53.75 UT buy, 61.75 UT*, 55.625 NX, 55.5 NX*, 62.375 UT, 63.25 UT*, 56.625 SX, 56.5 SX, "
    "61.625 NR, 61.875 NR*, 56.125 SX sell, 54.25 NX, 52 DT sell"
)
MADE_UP = (
    "100 UT, 104 UT, 110 UT*, 107 none, 104 NX, 101 NX*, 106 none, 107 NR, 109 NR*, 103 SX sell, "
    "102 SX, 108 SR, 109.5 NR, 111 UT, 113 UT* buy, 107 NX, 105 NX*, 111 NR*, 104 NX sell, "
    "102 DT sell, 100 DT*, 106 NR"
)


class Points(Swing):
    """Livermore's early records confirm by three points, whatever the swing."""

    def confirmation(self, price):
        return 3


def written(key, prices):
    sides = {place: " buy" if each.side == UP else " sell" for place, each in key.signals.items()}
    return ", ".join(
        f"{price:g} {SHORT[key.column_of(n)]}{'*' * (n in key.pivotal)}{sides.get(n, '')}"
        for n, price in enumerate(prices)
    )


@pytest.mark.parametrize(
    ("example", "swing", "start"),
    [
        (STEEL, Points(5, in_percent=False), Column.DOWNWARD_TREND),
        (MADE_UP, Swing(6, in_percent=False), Column.UPWARD_TREND),
    ],
)
def test_the_examples(example, swing, start):
    prices = [float(day.split()[0]) for day in example.split(", ")]
    assert written(MarketKey(swing, start).after(prices), prices) == example


def test_nothing_is_recorded_before_the_first_swing():
    prices = [50, 52, 47.5, 47, 49.81, 49.82]
    key = MarketKey(Swing(6, in_percent=True)).after(prices)
    assert written(key, prices) == "50 none, 52 none, 47.5 none, 47 DT*, 49.81 none, 49.82 NR"


def test_a_false_break_fires_once():
    key = MarketKey(Swing(6, in_percent=False), Column.DOWNWARD_TREND)
    assert key.after([100, 107, 99, 102, 103, 104]).signals == {4: Signal(UP, Cause.FALSE_BREAK)}


@pytest.mark.parametrize("seed", range(12))
def test_later_prices_never_change_an_earlier_day(seed):
    dice, swing = random.Random(seed), Swing(6, in_percent=seed % 2)
    prices = (100 * np.exp(np.cumsum([dice.gauss(0, 0.03) for _ in range(300)]))).round(1)
    whole = MarketKey(swing).after(prices.tolist())
    assert whole.signals
    for count in range(0, 300, 3):
        part = records_of(prices[:count], swing)
        assert list(map(part.column_of, range(count))) == list(map(whole.column_of, range(count)))
        assert part.signals == {n: each for n, each in whole.signals.items() if n < count}


def test_the_listing_marks_pivots_hits_and_signals_across_a_split(app, book):
    days = [date(2024, 1, 1) + timedelta(n) for n in range(6)]
    book.enter(
        "2024-01-01 buy symbol=X quantity=1 price=200 currency=EUR",
        "2024-01-04 split symbol=X quantity=2 portfolio=",
    )
    book.closes("X", dict(zip(days, [200, 220, 240, 110, 119, 125], strict=True)))
    page = app.get(f"/quote_records/?{book.position('X')}&period=all").html
    assert [text(each) for each in page.select(".uphit")] == [
        "125.00",
        "119.00",
        "120.00 pivotal point",
        "110.00",
    ]
    assert [text(each) for each in page.select(".downhit.pivotalpoint")] == ["110.00 pivotal point"]
    assert [text(each) for each in page.select("tr.signal th")] == ["6 Jan 2024 125.00 Buy"]
    assert '"Buy"' in page.select_one("#item_editor .chart")["data-chart"]
