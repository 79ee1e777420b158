"""The positions, ranked by their risk."""

from collections.abc import Iterator
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from math import inf, isnan, nan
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
    drawdown: float
    worst_drawdown: float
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
            key=lambda row: (
                row.level != Level.STOPPED,
                inf if isnan(row.risk_share) else -row.risk_share,
            ),
        )

    @cached_property
    def with_stops(self) -> list[Row]:
        return [row for row in self.rows if not row.stop.is_nan()]

    @cached_property
    def at_risk(self) -> Decimal:
        return (
            Total.of(row.at_risk for row in self.with_stops).amount if self.with_stops else UNKNOWN
        )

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
                *(row.weight, row.volatility, row.beta, row.drawdown, row.worst_drawdown),
                *(row.stop, row.target, cents(row.at_risk), float(row.reward_to_risk)),
            ]
            for row in self.rows
        )
        return csv_download("risk", header, lines)

    def _rows(self) -> Iterator[Row]:
        exposure, watch = self.exposure, self.exposure.watch
        measures = dict(zip(exposure.securities, self._measures().T.tolist(), strict=True))
        for holding in exposure.holdings.open:
            share_a_unit, *measured = measures.get(holding.security, [nan] * 5)
            volatility, beta, drawdown, worst = measured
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
                *(share, exposure.share(holding.value), volatility, beta, drawdown, worst),
                *(stop, target, at_risk, reward),
            )

    def _measures(self) -> Floats:
        """For each security: the share of risk of one unit of money in it, and its own figures."""
        exposure = self.exposure
        if not exposure.measured.size:
            return np.full((5, len(exposure.securities)), nan)
        volatilities = risk.volatilities(exposure.returns)
        shares = risk.risk_shares(exposure.measured, exposure.values) + 0 * volatilities
        if self.against:
            market = risk.daily_returns(exposure.prices_of(self.against))
            betas = risk.betas(exposure.returns, market)
        else:
            invested = np.abs(exposure.values[np.isfinite(volatilities)]).sum() or nan
            betas = risk.betas(exposure.measured, exposure.results / invested)
        per_unit = shares / np.where(exposure.values == 0, np.inf, exposure.values)
        return np.array([per_unit, volatilities, betas, *risk.drawdowns(exposure.prices)])


def _level(risk_share: float, lost_at_stop: float) -> Level:
    for level, least_share, least_loss in _THRESHOLDS:
        if risk_share >= least_share or lost_at_stop >= least_loss:
            return level
    return Level.UNKNOWN if isnan(risk_share) else Level.LOW
