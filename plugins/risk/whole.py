"""The risk of the chosen portfolios as a whole."""

from decimal import Decimal
from html import escape
from math import isnan
from typing import NamedTuple

import numpy as np
from django.utils.safestring import SafeString

from stockmaniac.accounting import risk
from stockmaniac.accounting.money import ZERO, exact
from stockmaniac.accounting.series import Floats
from stockmaniac.analysis.bars import Bar, bars
from stockmaniac.ledger.models import Security
from stockmaniac.notation import display
from stockmaniac.plugins.risk.exposure import Exposure

MOST_CORRELATED = 25
MOST_LARGEST = 10
_SHADES = 4


class Loss(NamedTuple):
    confidence: int
    amount: Decimal
    share: float


class Part(NamedTuple):
    name: str
    value: Decimal
    share: float
    bar: Bar


class Whole:
    def __init__(self, exposure: Exposure) -> None:
        self.exposure = exposure
        securities = exposure.watch.securities
        self.largest: list[Security] = [
            securities[pk] for pk in exposure.securities[:MOST_CORRELATED]
        ]

    def volatility(self) -> float:
        results = self.exposure.results
        return self.exposure.share(risk.Returns([results], (1, len(results))).volatilities().item())

    def values_at_risk(self) -> list[Loss]:
        losses = {each: risk.value_at_risk(self.exposure.results, each / 100) for each in (95, 99)}
        return [Loss(each, exact(loss), self.exposure.share(loss)) for each, loss in losses.items()]

    def five_largest(self) -> float:
        return self.exposure.share(np.abs(self.exposure.values[:5]).sum())

    def effective_number(self) -> str:
        return fixed(risk.effective_number(self.exposure.values), 1)

    def concentration(self) -> list[Part]:
        values = map(exact, self.exposure.values[:MOST_LARGEST].tolist())
        return self._parts(
            [(each.name, value) for each, value in zip(self.largest, values, strict=False)]
        )

    def currencies(self) -> list[Part]:
        return self._parts(list(self.exposure.by_currency().items()))

    def correlation_rows(self) -> SafeString:
        """Joined here: a template would take longer over 625 cells than the whole page."""
        found = self.exposure.remember(Whole, self._correlations).round(2).tolist()
        cells = {value: _cell(value) for row in found for value in set(row)}
        return SafeString(
            "".join(
                f'<tr><th scope="row" title="{escape(each.name)}">{escape(each.symbol)}</th>'
                f"{''.join(cells[value] for value in row)}</tr>"
                for each, row in zip(self.largest, found, strict=True)
            )
        )

    def _correlations(self) -> Floats:
        return self.exposure.returns.correlations(MOST_CORRELATED)

    def _parts(self, values: list[tuple[str, Decimal]]) -> list[Part]:
        drawn = bars([(ZERO, value) for _name, value in values])
        return [
            Part(name, value, self.exposure.share(value), bar)
            for (name, value), bar in zip(values, drawn, strict=True)
        ]


def fixed(number: float | Decimal, places: int = 2) -> str:
    """A figure that is neither money nor a percentage."""
    if not abs(float(number)) < 1e12:
        return display.NOT_KNOWN
    return display.number_format().fixed(exact(float(number)), places)


def _cell(correlation: float) -> str:
    shade = 0 if isnan(correlation) else round(abs(correlation) * _SHADES)
    return (
        f'<td class="{"against" if correlation < 0 else "with"}_{shade}">{fixed(correlation)}</td>'
    )
