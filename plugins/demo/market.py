"""Made-up companies and funds, and prices for them that move together as real ones do."""

from datetime import date
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.series import Floats, Series

YEARS = 9


class Company(NamedTuple):
    symbol: str
    name: str
    currency: str
    first_price: float
    growth: float
    """Yearly, over the whole time."""
    beta: float
    own_volatility: float
    dividend_yield: float = 0


COMPANIES = (
    Company("ALDW", "Alderbrook World Equity ETF", "EUR", 48, 0.088, 1.0, 0.02),
    Company("ALDE", "Alderbrook Emerging Markets ETF", "EUR", 26, 0.041, 1.05, 0.10),
    Company("KSTB", "Kestrel Euro Bond Fund", "EUR", 104, 0.004, 0.08, 0.035, 0.021),
    Company("NVLM", "Novalume Semiconductors", "USD", 92, 0.235, 1.5, 0.26),
    Company("HRBF", "Harborfield Foods", "USD", 57, 0.052, 0.6, 0.13, 0.029),
    Company("QLSW", "Quillstone Software", "USD", 118, 0.142, 1.15, 0.19, 0.008),
    Company("RHWK", "Rheinwacht Maschinenbau", "EUR", 71, 0.064, 1.1, 0.18, 0.031),
    Company("SLVE", "Solvenne Énergies", "EUR", 33, -0.035, 0.9, 0.22, 0.044),
    Company("TRNP", "Tarnalp Pharma", "CHF", 212, 0.047, 0.55, 0.14, 0.030),
    Company("WYCW", "Wyecombe Water", "GBP", 9.4, 0.018, 0.5, 0.15, 0.046),
    Company("PDLX", "Pedalix Mobility", "EUR", 41, -0.11, 1.4, 0.34),
)


def trading_days(today: date) -> list[date]:
    days = range(today.toordinal() - YEARS * 365, today.toordinal() + 1)
    return [day for day in map(date.fromordinal, days) if day.weekday() < 5]


def closes(days: list[date]) -> dict[str, Series]:
    """Before any split."""
    random = np.random.default_rng(11)
    years = np.linspace(0, YEARS, len(days))

    def wander(volatility: float) -> Floats:
        path: Floats = random.normal(0, volatility / np.sqrt(260), len(days)).cumsum()
        return path - float(path[-1]) * years / YEARS

    def slump(start: float, bottom: float, end: float, depth: float) -> Floats:
        return np.interp(years, [start, bottom, end], [0, -depth, 0])

    market = wander(0.10) + slump(2.1, 2.22, 3.0, 0.3) + slump(4.0, 4.8, 6.0, 0.17)
    ordinals = [day.toordinal() for day in days]
    return {
        each.symbol: Series.of(
            ordinals,
            each.first_price
            * np.exp(each.growth * years + each.beta * market + wander(each.own_volatility)),
        )
        for each in COMPANIES
    }
