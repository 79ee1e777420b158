"""What an export has of the market and this installation has not fetched becomes the user's own.

So no figure changes with a move. The last price of each security may be a quote from the middle of
its day, and an own price would beat that day's close for ever. It stays only until that is fetched.
"""

from collections.abc import Sequence
from datetime import date
from itertools import groupby

from django.db.models import F
from django.utils.translation import gettext as _

from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.importing.matching import Names
from stockmaniac.importing.models import PassingQuote
from stockmaniac.importing.outcome import Outcome
from stockmaniac.importing.renamed import ORIGIN
from stockmaniac.importing.statement import PriceRows, RateRows, Statement
from stockmaniac.ledger import loading
from stockmaniac.ledger.models import OwnRates, Security, Transaction
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit, editing
from stockmaniac.market.listings import known_prices
from stockmaniac.market.models import PublishedRates
from stockmaniac.updater.work import Outcome as WorkOutcome


def stand_in_for_the_market(market: Statement, edit: Edit, names: Names, outcome: Outcome) -> None:
    securities = edit.scope.securities().select_related("listing").in_bulk()
    splits = sum(
        _add_split(
            edit, Transaction(security=securities[names.security(row.security).pk], **row.values)
        )
        for row in market.transactions
    )
    prices = sum(
        _add_closes(edit, securities[names.security(rows.security).pk], rows)
        for rows in market.prices
    )
    rates = sum(_add_rates(edit, rows) for rows in market.rates)
    outcome.added += splits
    outcome.prices += prices
    outcome.rates += rates
    if splits or prices or rates:
        text = _("Closes, splits and rates that were not fetched here yet are kept as your own.")
        outcome.remarks.facts.append(text)


def overtaken_quotes() -> list[str]:
    """Those for whose day the security's source has a price now."""
    quotes = PassingQuote.objects.filter(security__listing__price_day__gte=F("day"))
    return list(map(str, quotes.values_list("pk", flat=True)))


def withdraw_quotes(keys: Sequence[str]) -> dict[str, WorkOutcome]:
    """A price that the user has changed since is really their own."""
    quotes = PassingQuote.objects.filter(pk__in=keys).select_related("security__owner")
    for owner, owned in groupby(quotes.order_by("security__owner"), lambda q: q.security.owner):
        with editing(Scope.of(owner), ORIGIN, automatic=True) as edit:
            for quote in owned:
                for row in quote.security.own_prices.all():
                    series = row.series
                    is_it = (series.days == quote.day.toordinal()) & (series.values == quote.price)
                    edit.write_series(row, series[~is_it])
                quote.delete()
    return {}


def _add_split(edit: Edit, split: Transaction) -> bool:
    known = loading.load_splits(Security.objects.filter(pk=split.security_id or 0)).effective
    if is_new := not any(each.is_near(split.day) for all_ in known.values() for each in all_):
        edit.save(split)
    return is_new


def _add_closes(edit: Edit, security: Security, rows: PriceRows) -> int:
    closes, there = rows.series, [row.series for row in security.own_prices.all()]
    for series in there + ([known_prices(security.listing)] if security.listing else []):
        closes = closes[~series.has(closes.days)]
    if len(closes) and closes.days[-1] == rows.series.days[-1]:
        day, price = date.fromordinal(closes.days[-1]), float(closes.values[-1])
        PassingQuote.objects.create(security=security, day=day, price=price)
    return edit.set_prices(security, closes, AS_TRADED)


def _add_rates(edit: Edit, rows: RateRows) -> int:
    _source, base, quote, lacking = rows
    pair = {"base__in": (base, quote), "quote__in": (base, quote)}
    for stored in (
        *PublishedRates.objects.filter(currency=quote),
        *OwnRates.objects.filter(owner=edit.scope.owner, **pair),
    ):
        lacking = lacking[~stored.series.has(lacking.days)]
    return edit.set_rates(base, quote, lacking)
