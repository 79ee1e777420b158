"""The positions, ranked by their risk."""

from collections.abc import Iterator
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from math import isnan, nan
from typing import NamedTuple

import numpy as np
from django.http import HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting import risk
from stockmaniac.accounting.money import UNKNOWN, Total, exact
from stockmaniac.accounting.series import Floats
from stockmaniac.accounting.valuation import Holding
from stockmaniac.analysis.downloads import cents, csv_download
from stockmaniac.ledger.models import Security
from stockmaniac.pages.columns import sort_key
from stockmaniac.plugins.risk.exits import plans
from stockmaniac.plugins.risk.exposure import Exposure


class Level(StrEnum):
    STOPPED = "stopped"
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"
    UNKNOWN = "unknown"


LEVEL_TITLES = {
    Level.STOPPED: _("Stop hit"),
    Level.HIGH: _("High"),
    Level.MEDIUM: _("Medium"),
    Level.LOW: _("Low"),
    Level.UNKNOWN: _("Unknown"),
}
# Each begins at this share of the risk, or with this part of the whole value lost at the stop.
_THRESHOLDS = ((Level.HIGH, 0.2, 0.02), (Level.MEDIUM, 0.1, 0.01))


class Row(NamedTuple):
    holding: Holding
    security: Security
    portfolio: str
    level: Level
    risk_share: float
    weight: float
    volatility: float
    beta: float
    stop: Decimal
    target: Decimal
    at_risk: Decimal
    reward_to_risk: Decimal


class Ranking:
    def __init__(self, exposure: Exposure, against: int | None) -> None:
        """Betas are against that security, or else against the positions together."""
        self.exposure, self.against = exposure, against

    @cached_property
    def rows(self) -> list[Row]:
        """Those past their stop first, then by share of the risk."""
        return sorted(
            self._rows(),
            key=lambda row: (row.level != Level.STOPPED, sort_key(row.risk_share, descending=True)),
        )

    @cached_property
    def with_stops(self) -> list[Row]:
        return [row for row in self.rows if not row.stop.is_nan()]

    @cached_property
    def at_risk(self) -> Decimal:
        return (
            Total.of(row.at_risk for row in self.with_stops).amount if self.with_stops else UNKNOWN
        )

    def drawdowns(self, row: Row) -> tuple[float, float]:
        """The present one and the worst. Nothing ranks by them, so only shown rows pay for them."""
        return risk.drawdowns(self.exposure.prices_of(row.security.pk))

    def download(self) -> HttpResponse:
        header = [
            *(gettext("Security"), gettext("Portfolio"), gettext("Risk"), gettext("Share of risk")),
            *(gettext("Weight"), gettext("Volatility"), gettext("Beta"), gettext("Drawdown")),
            *(gettext("Worst drawdown"), gettext("Stop"), gettext("Target"), gettext("At risk")),
            gettext("Reward to risk"),
        ]
        lines = (
            [
                *(row.security.name, row.portfolio, str(LEVEL_TITLES[row.level]), row.risk_share),
                *(row.weight, row.volatility, row.beta, *self.drawdowns(row)),
                *(row.stop, row.target, cents(row.at_risk), float(row.reward_to_risk)),
            ]
            for row in self.rows
        )
        return csv_download("risk", header, lines)

    def _rows(self) -> Iterator[Row]:
        exposure, watch = self.exposure, self.exposure.watch
        columns = exposure.remember((Ranking, self.against), self._measures)
        measures = dict(zip(exposure.securities, columns.T.tolist(), strict=True))
        for holding in exposure.holdings.open:
            share_a_unit, volatility, beta = measures.get(holding.security, [nan] * 3)
            share = share_a_unit * float(holding.value)
            stop = target = at_risk = reward = UNKNOWN
            is_stopped = False
            if plan := watch.once(plans).get((holding.portfolio, holding.security)):
                scene = watch.scene(holding.security, holding.portfolio)
                price = holding.price.value if holding.price else UNKNOWN
                stop, target = exact(plan.stops(scene).item()), exact(plan.targets(scene).item())
                at_risk = risk.money_at_risk(holding.value, price, stop)
                reward = risk.reward_to_risk(price, stop, target, short=plan.is_short)
                is_stopped = plan.is_stopped(scene).item() == 1
            yield Row(
                holding,
                watch.securities[holding.security],
                watch.ledger.records.portfolios[holding.portfolio].name,
                Level.STOPPED if is_stopped else _level(share, exposure.share(at_risk)),
                *(share, exposure.share(holding.value), volatility, beta),
                *(stop, target, at_risk, reward),
            )

    def _measures(self) -> Floats:
        """For each security: the share of risk of one unit of money in it, volatility and beta."""
        exposure = self.exposure
        if not len(exposure.results):
            return np.full((3, len(exposure.securities)), nan)
        returns, values = exposure.returns, exposure.values
        volatilities = returns.volatilities()
        shares = returns.risk_shares(values) + 0 * volatilities
        if self.against:
            market = risk.daily_returns(exposure.prices_of(self.against))
        else:
            invested = np.abs(values[np.isfinite(volatilities)]).sum() or nan
            market = returns.results(values) / invested
        per_unit = shares / np.where(values == 0, np.inf, values)
        return np.array([per_unit, volatilities, returns.betas(market)])


def _level(risk_share: float, lost_at_stop: float) -> Level:
    for level, least_share, least_loss in _THRESHOLDS:
        if risk_share >= least_share or lost_at_stop >= least_loss:
            return level
    return Level.UNKNOWN if isnan(risk_share) else Level.LOW
