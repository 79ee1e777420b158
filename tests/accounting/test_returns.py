import statistics
from math import expm1, sqrt

import numpy as np
import pytest

from stockmaniac.accounting.returns import continuous_rate, max_drawdown, volatility_and_sharpe


def irr(*yearly):
    payments = np.zeros(365 * (len(yearly) - 1) + 1)
    payments[::365] = yearly
    rate = continuous_rate(payments)
    return None if rate is None else expm1(rate)


@pytest.mark.parametrize(
    ("payments", "expected"),
    [
        ((-100, 110), 0.1),
        ((-100, 0, 81), -0.1),
        ((-100, 100), 0),
        ((-1, 1000), 999),
        # 100 (x - 0.8)(x - 1.5) = 0 for x = 1 + rate, and the gain is +10.
        ((-100, 230, -120), 0.5),
        # The roots are 10% and 20%, and this is a loss.
        ((-100, 230, -132), None),
        # The roots are -10% and -20%.
        ((-100, 170, -72), -0.1),
        ((100, 50), None),
    ],
)
def test_the_irr_is_the_root_nearest_zero_with_the_gains_sign(payments, expected):
    assert irr(*payments) == (None if expected is None else pytest.approx(expected, abs=1e-9))


def test_the_drawdown_runs_from_the_high_to_the_deepest_low():
    index = np.array([1, 1.1, 1, 2, 1.5, 1.9, 1.2, 2.5])
    assert max_drawdown(index) == (pytest.approx(0.4), 3, 6, 7)
    assert max_drawdown(index[:-1]).recovery is None


def test_volatility_and_sharpe_are_annualised():
    returns = [0.01, -0.02, 0.015, 0.005]
    deviation = statistics.stdev(returns)
    index = np.cumprod([1] + [1 + each for each in returns])
    assert volatility_and_sharpe(index, 252) == pytest.approx(
        (deviation * sqrt(252), statistics.mean(returns) / deviation * sqrt(252))
    )
