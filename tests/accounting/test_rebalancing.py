import random
from decimal import Decimal

import pytest

from stockmaniac.accounting import rebalancing
from stockmaniac.accounting.rebalancing import Stake


def numbers(**named):
    return {name: Decimal(str(number)) for name, number in named.items()}


def stake(value, **weights):
    return Stake(Decimal(value), numbers(**weights))


def plan(stakes, cash=0, way=rebalancing.to_targets, **targets):
    values = rebalancing.by_category(stakes)
    changes = way(values, rebalancing.full_targets(values, numbers(**targets)), Decimal(cash))
    return rebalancing.trades(stakes, changes)


def test_a_categorys_change_is_spread_over_its_holdings_by_value():
    stakes = [stake(600, a=1), stake(200, a=1), stake(200, b=1)]
    assert plan(stakes, a=0.6, b=0.4).of_stakes == [-150, -50, 200]


def test_categories_without_a_target_keep_their_proportions():
    stakes = [stake(200, a=1), stake(600, b=1), stake(200, c=1)]
    assert plan(stakes, a=0.6).of_stakes == [400, -300, -100]


@pytest.mark.parametrize(
    ("cash", "expected"),
    [
        (0, [0, 0, 0]),
        # Value over target is 1,400 for a, 200 for b and 100 for c.
        (15, [0, 0, 15]),
        (170, [0, 90, 80]),  # b and c both reach 500: 150 / 0.3 and 100 / 0.2
        (620, [0, 360, 260]),
        (1220, [300, 540, 380]),
    ],
)
def test_new_cash_goes_to_what_is_furthest_below_target(cash, expected):
    stakes = [stake(700, a=1), stake(60, b=1), stake(20, c=1)]
    trades = plan(stakes, cash, rebalancing.with_cash_only, a=0.5, b=0.3, c=0.2)
    assert trades.of_stakes == expected


def test_the_cash_that_restores_the_targets_without_a_sale():
    values = numbers(a=700, b=60, c=20)
    assert rebalancing.cash_to_restore(values, numbers(a=0.5, b=0.3, c=0.2)) == 620
    assert rebalancing.cash_to_restore(values, numbers(a=0.5, b=0.5, c=0)) is None


def test_a_mixed_fund_counts_in_each_of_its_categories():
    # Bonds of 300 need 600 of the fund, which leaves 400 for the pure one.
    trades = plan([stake(800, a=1), stake(200, a=0.5, b=0.5)], a=0.7, b=0.3)
    assert trades.of_stakes == [-400, 400]


def test_a_target_that_cannot_be_met_is_approached_and_not_claimed():
    trades = plan([stake(1000, a=0.5, b=0.5)], a=0.9, b=0.1)
    assert (trades.of_stakes, trades.after) == ([0], numbers(a=500, b=500))


def test_a_category_with_nothing_in_it_asks_for_a_new_security():
    trades = plan([stake(1000, a=1)], a=0.75, gold=0.25)
    assert (trades.of_stakes, trades.unplaced) == ([-250], {"gold": 250})


def test_a_short_position_is_left_as_it_is():
    stakes = [stake(900, a=1), stake(-100, a=1), stake(200, b=1)]
    assert plan(stakes, a=0.5, b=0.5).of_stakes == [-300, 0, 300]


@pytest.mark.parametrize("seed", range(20))
def test_trades_spend_just_the_cash_and_never_sell_more_than_is_held(seed):
    pick = random.Random(seed)
    stakes = []
    for _ in range(pick.randint(1, 8)):
        first, second = pick.sample("abcd", 2)
        weights = pick.choice([{first: 1}, {first: 0.25, second: 0.75}])
        stakes.append(stake(pick.randint(1, 5000), **weights))
    cash = pick.randint(0, 3000)
    for way in (rebalancing.to_targets, rebalancing.with_cash_only):
        trades = plan(stakes, cash, way, a=0.4, b=pick.choice([0, 0.2]), c=0.1)
        assert abs(sum(trades.of_stakes) + sum(trades.unplaced.values()) - cash) < 0.05
        for each, amount in zip(stakes, trades.of_stakes, strict=True):
            assert amount >= (-each.value if way is rebalancing.to_targets else 0)
