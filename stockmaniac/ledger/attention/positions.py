"""Missing prices, rates and costs, and positions or cash below zero."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import takewhile

from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import CostMethod, Entry, Kind
from stockmaniac.accounting.money import major_unit, rounded
from stockmaniac.accounting.records import Balance, most_missing
from stockmaniac.accounting.valuation import Holdings
from stockmaniac.ledger.attention.concern import Concern, Topic, names_of, short_key
from stockmaniac.ledger.reading import Ledger
from stockmaniac.notation import display

_TIME_TO_CHOOSE = timedelta(60)


def _rates(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    gaps = [
        (gap.day, major_unit(gap.currency)[0])
        for gap in ledger.records.replay.rate_gaps
        if ledger.scope.includes(gap.portfolio) and gap.day <= holdings.day
    ]
    gaps += [(holdings.day, currency) for currency in holdings.unconverted]
    for currency, day in {currency: day for day, currency in sorted(gaps, reverse=True)}.items():
        text = _("There is no rate from %(currency)s to %(base)s for %(day)s or before.")
        values = {"currency": currency, "base": ledger.currency, "day": display.day(day)}
        yield Concern(Topic.RATE, text % values, currency=currency, day=day)
    for currency, rate in sorted(holdings.rates.items()):
        if rate.is_old(holdings.day):
            text = _("The rate from %(currency)s to %(base)s is from %(day)s.")
            values = {"currency": currency, "base": ledger.currency, "day": display.day(rate.day)}
            yield Concern(Topic.RATE, text % values, currency=currency, day=holdings.day)


def _prices(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    for security in {holding.security: None for holding in holdings.unpriced}:
        text = (
            _("%s has no price, so it is missing from the total.")
            % ledger.records.securities[security]
        )
        yield Concern(Topic.PRICE, text, security=security, day=holdings.day)


def _shorts(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    """Also those that a later purchase has covered: their gains are just as made up."""
    for position in ledger.positions():
        if below := [step for step in position.short_steps if step.day <= holdings.day]:
            key, day = (position.portfolio, position.security), below[0].day
            splits = ledger.terms.splits.get(position.security, ())
            # An opening balance comes the day before, and is counted in that day's shares.
            opening = day - date.resolution
            missing = most_missing(below, splits, opening)
            text = _("More %(security)s left %(portfolio)s on %(day)s than it held.")
            values = names_of(ledger, *key) | {"day": display.day(day)}
            yield Concern(
                Topic.SHORT, text % values, short_key(*key), *key, day=day, amount=missing
            )


def _overdrafts(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    for cash in holdings.accounts:
        if rounded(cash.amount) < 0:
            steps = ledger.records.replay.accounts[cash.portfolio, cash.currency].steps
            day, missing = _shortfall(steps, holdings.day)
            text = _("%(currency)s cash in %(portfolio)s has been negative since %(day)s.") % {
                "currency": cash.currency,
                "portfolio": ledger.records.portfolios[cash.portfolio],
                "day": display.day(day),
            }
            key = f"overdraft:{cash.portfolio}:{cash.currency}:{day}"
            yield Concern(
                Topic.OVERDRAFT,
                text,
                key,
                cash.portfolio,
                day=day,
                currency=cash.currency,
                amount=missing,
            )


def _shortfall(steps: list[Balance], day: date) -> tuple[date, Decimal]:
    """When the present run below zero began, and how deep it has gone."""
    earlier = [step for step in steps if step.day <= day]
    below = list(takewhile(lambda step: step.amount < 0, reversed(earlier)))
    return below[-1].day, -min(step.amount for step in below)


def _unknown_costs(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    unknown = {holding.security for holding in holdings.open if holding.local_cost.is_nan()}
    for entry in ledger.records.replay.entries if unknown else ():
        costless = entry.kind is Kind.DELIVER_IN and entry.price is None and entry.amount is None
        if costless and entry.security in unknown and ledger.scope.includes(entry.portfolio):
            text = _("%(security)s came into %(portfolio)s without a cost, so its gain is unknown.")
            key = entry.portfolio, entry.security or 0
            yield Concern(
                Topic.UNKNOWN_COST,
                text % names_of(ledger, *key),
                f"cost:{entry.id}",
                *key,
                entry.id,
            )


def _missing_lots(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    book = ledger.records.replay
    unmet = _(
        "Not all the lots of %(security)s chosen on %(day)s were in %(portfolio)s, so its cost "
        "method made up the rest."
    )
    idle = _("%(portfolio)s held no %(security)s for the spin-off or merger on %(day)s.")
    unchosen = _("No lots are chosen for the sale of %(security)s on %(day)s, so the oldest count.")
    for topic, text, entries in (
        (Topic.CHOSEN_LOTS, unchosen, _awaiting_a_choice(ledger, holdings.day)),
        (Topic.CHOSEN_LOTS, unmet, book.unmet_choices),
        (Topic.DOUBTFUL_ENTRY, idle, book.idle_conversions),
    ):
        for entry in entries:
            if ledger.scope.includes(entry.portfolio) and entry.day <= holdings.day:
                key = entry.portfolio, entry.security or 0
                values = names_of(ledger, *key) | {"day": display.day(entry.day)}
                yield Concern(topic, text % values, f"lots:{entry.id}", *key, entry.id)


def _awaiting_a_choice(ledger: Ledger, day: date) -> list[Entry]:
    """Recent sales of a part, in portfolios that are kept by chosen lots."""
    book = ledger.records.replay
    return [
        posting.entry
        for posting in book.postings_between(day - _TIME_TO_CHOOSE, day)
        if posting.entry.kind is Kind.SELL
        and book.terms.portfolios[posting.portfolio].cost_method is CostMethod.CHOSEN
        and not posting.entry.lots
        and book.positions[posting.portfolio, posting.security or 0].held(posting.entry.day) > 0
    ]


GAPS = (_rates, _prices)
SHORTFALLS = (_overdrafts, _shorts, _unknown_costs, _missing_lots)
