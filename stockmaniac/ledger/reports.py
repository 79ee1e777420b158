"""Holdings and performance as JSON's types. Money is a decimal string; what is unknown is null."""

from datetime import date
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.money import rounded
from stockmaniac.accounting.performance import Obstacle
from stockmaniac.accounting.valuation import Holding, Holdings
from stockmaniac.ledger.reading import Ledger
from stockmaniac.notation.numbers import plain

Report = dict[str, Any]

OBSTACLES = {
    Obstacle.NOTHING_INVESTED: _("Nothing was invested in this period."),
    Obstacle.MISSING_RATE: _("An exchange rate is missing for part of this period."),
    Obstacle.NEGATIVE_VALUE: _(
        "The value was negative in this period, so a return has no meaning."
    ),
    Obstacle.NO_RATE_FITS: _("No yearly rate fits these payments."),
}


def holdings_report(ledger: Ledger, day: date, security: int | None = None) -> Report:
    holdings = ledger.holdings(day, security)
    positions = [_position(ledger, holding) for holding in holdings.open]
    accounts = [
        {
            "portfolio": ledger.records.portfolios[cash.portfolio].name,
            "currency": cash.currency,
            "amount": _money(cash.amount),
            "value": _money(cash.value),
        }
        for cash in holdings.accounts
        if cash.amount
    ]
    return {
        "currency": ledger.currency,
        "date": day.isoformat(),
        "value": _money(holdings.value.amount),
        "cash": _money(holdings.cash.amount),
        **_gaps(ledger, holdings),
        "positions": sorted(positions, key=lambda row: (row["portfolio"], row["symbol"])),
        "accounts": sorted(accounts, key=lambda row: (row["portfolio"], row["currency"])),
    }


def performance_report(
    ledger: Ledger, first: date | None, last: date, security: int | None = None
) -> Report:
    performance = ledger.performance(first, last, security)
    volatility, sharpe = performance.volatility_and_sharpe
    obstacle = performance.irr_obstacle
    gaps = _gaps(ledger, performance.start, performance.end)
    gaps["complete"] &= performance.net_flows.complete
    return {
        "currency": ledger.currency,
        "from": performance.first.isoformat(),
        "to": last.isoformat(),
        "start_value": _money(performance.start.value.amount),
        "end_value": _money(performance.end.value.amount),
        "net_flows": _money(performance.net_flows.amount),
        "gain": _money(performance.gain),
        **{name: _money(amount) for name, amount in performance.sources._asdict().items()},
        "twr": performance.twr,
        "irr": performance.irr,
        "max_drawdown": performance.max_drawdown,
        "volatility": volatility,
        "sharpe": sharpe,
        "reason": str(OBSTACLES[obstacle]) if obstacle else None,
        **gaps,
    }


def _position(ledger: Ledger, holding: Holding) -> Report:
    security, price = ledger.records.securities[holding.security], holding.price
    return {
        "portfolio": ledger.records.portfolios[holding.portfolio].name,
        "symbol": security.symbol,
        "isin": security.isin or None,
        "name": security.name,
        "quantity": plain(rounded(holding.quantity, 18)),
        "price": price and plain(price.value),
        "price_currency": security.currency,
        "price_date": price and price.day.isoformat(),
        "cost": _money(holding.cost),
        "value": _money(holding.value),
        "unrealized": _money(holding.unrealized),
        "realized": _money(holding.realized),
        "income": _money(holding.income),
    }


def _gaps(ledger: Ledger, *days: Holdings) -> Report:
    securities = ledger.records.securities
    return {
        "complete": all(holdings.value.complete for holdings in days),
        "missing_rates": sorted({code for holdings in days for code in holdings.unconverted}),
        "missing_prices": sorted({securities[h.security].symbol for d in days for h in d.unpriced}),
        "old_rates": {
            currency: str(rate.day)
            for currency, rate in sorted(days[-1].rates.items())
            if rate.is_old(days[-1].day)
        },
    }


def _money(amount: Decimal) -> str | None:
    return None if amount.is_nan() else format(rounded(amount), "f")
