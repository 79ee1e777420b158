"""The reports, in JSON's types. Money is a decimal string; what is unknown is null."""

from datetime import date
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.gains import Disposal, GainTotals
from stockmaniac.accounting.money import rounded
from stockmaniac.accounting.performance import Obstacle
from stockmaniac.accounting.valuation import Holding, Holdings
from stockmaniac.ledger.gains import Gains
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
        "value": _money(holdings.value.shown),
        "cash": _money(holdings.cash.shown),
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
        "start_value": _money(performance.start.value.shown),
        "end_value": _money(performance.end.value.shown),
        "net_flows": _money(performance.net_flows.shown),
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


def gains_report(
    ledger: Ledger, first: date | None, last: date, security: int | None = None
) -> Report:
    gains = Gains(ledger, first, last, security)
    return {
        "currency": ledger.currency,
        "from": first and first.isoformat(),
        "to": last.isoformat(),
        **_gain_amounts(gains.total),
        "short_term": _money(gains.short_term.gain),
        "long_term": _money(gains.long_term.gain),
        "complete": not gains.total.unknown,
        "left_out": [portfolio.name for portfolio in gains.left_out],
        "lots": [_lot(ledger, lot) for lot in gains.lots],
    }


def _lot(ledger: Ledger, lot: Disposal) -> Report:
    return {
        **_names(ledger, lot.posting.portfolio, lot.posting.security or 0),
        "type": lot.posting.entry.kind.value,
        "quantity": plain(rounded(lot.quantity, 18)),
        "acquired": lot.acquired.isoformat(),
        "closed": lot.posting.entry.day.isoformat(),
        "days_held": lot.days_held,
        "term": "long" if lot.is_long_term else "short",
        **_gain_amounts(lot),
    }


def _gain_amounts(gain: Disposal | GainTotals) -> Report:
    return {
        "proceeds": _money(gain.proceeds),
        "cost": _money(gain.cost),
        "realized": _money(gain.gain),
        "currency_gain": _money(gain.currency_gain),
        "fees": _money(gain.fees),
        "taxes": _money(gain.tax),
    }


def _names(ledger: Ledger, portfolio: int, security: int) -> Report:
    named = ledger.records.securities[security]
    return {
        "portfolio": ledger.records.portfolios[portfolio].name,
        "symbol": named.symbol,
        "isin": named.isin or None,
        "name": named.name,
    }


def _position(ledger: Ledger, holding: Holding) -> Report:
    security, price = ledger.records.securities[holding.security], holding.price
    return {
        **_names(ledger, holding.portfolio, holding.security),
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
