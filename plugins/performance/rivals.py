"""The viewer's benchmarks, each compared with the chosen portfolios."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from django.utils.translation import gettext as _

from stockmaniac.accounting.benchmarks import Comparison, total_return
from stockmaniac.accounting.money import UNKNOWN, exact, rounded
from stockmaniac.accounting.prices import Price
from stockmaniac.accounting.rates import Rates
from stockmaniac.accounting.series import NO_POINTS, Series
from stockmaniac.analysis.focus import Focus
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.market.models import ListingDividend
from stockmaniac.notation import display
from stockmaniac.plugins.performance.models import Benchmark


@dataclass(frozen=True)
class Rival:
    security: Security
    colour: str
    comparison: Comparison
    last_price: Price | None

    @property
    def volatility(self) -> float | None:
        return self.comparison.performance.trading_days.volatility_and_sharpe(
            self.comparison.index
        )[0]

    @property
    def end_value(self) -> Decimal:
        values = self.comparison.values
        return UNKNOWN if values is None else exact(values[-1])

    @property
    def lead(self) -> Decimal:
        """How much more the portfolios are worth, as shown."""
        return rounded(self.comparison.performance.end.value.amount) - rounded(self.end_value)

    @property
    def comparable_from(self) -> date | None:
        """Where its prices begin too late for the period, the first day of one that they cover."""
        known = self.comparison.known_from
        if self.comparison.index is None and known and known < self.comparison.performance.last:
            return known + timedelta(1)
        return None

    @property
    def remarks(self) -> list[str]:
        comparison, price = self.comparison, self.last_price
        if price is None:
            return [_("It has no price in this period yet.")]
        if comparison.known_from is None:
            return [_("An exchange rate is missing for %s.") % self.security.currency]
        remarks = [] if self.security.listing_id else [_("Own prices, without dividends.")]
        if price.is_old(comparison.performance.last):
            remarks.append(_("Its last price is from %s.") % display.day(price.day))
        if day := comparison.emptied_on:
            message = _(
                "Your withdrawals would have emptied it on %s; the rest counts as borrowed."
            )
            remarks.append(message % display.day(day))
        return remarks


def rivals(focus: Focus) -> list[Rival]:
    """A guest compares with their own benchmarks, in the owner's currency."""
    user = focus.request.user
    chosen = list(Benchmark.objects.filter(security__owner=user).values_list("security", flat=True))
    own = Ledger(Scope.of(user)) if chosen and focus.book.scope.is_guest else focus.book
    found = []
    for colour, security in enumerate(filter(None, map(own.securities.get, chosen)), 2):
        prices, rates = own.prices(security.pk), own.terms.rates
        worth = total_return(prices, _dividends(security, rates), focus.last)
        comparison = Comparison(
            focus.performance, worth, rates.series(security.currency, focus.ledger.currency)
        )
        found.append(Rival(security, str(colour), comparison, prices.on(focus.last)))
    return found


def _dividends(security: Security, rates: Rates) -> Series:
    """Those that its source reported, in the security's currency."""
    by_currency: dict[str, dict[date, float]] = defaultdict(dict)
    reported = ListingDividend.objects.filter(listing=security.listing_id or 0)
    for day, amount, currency in reported.values_list("day", "amount", "currency"):
        by_currency[currency][day] = float(amount)
    dividends = NO_POINTS
    for currency, amounts in by_currency.items():
        converted = rates.convert(Series.from_dates(amounts), currency, security.currency)
        dividends = dividends.over(converted)
    return dividends
