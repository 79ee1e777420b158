"""What needs the user's attention before the figures can be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from itertools import takewhile

from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import CostMethod, Entry, Kind
from stockmaniac.accounting.money import ZERO, major_unit, rounded
from stockmaniac.accounting.records import Balance
from stockmaniac.accounting.restating import leaves_no_jump
from stockmaniac.accounting.splits import SAME_EVENT_DAYS, Doubt, Reason, ratio_between, scaled
from stockmaniac.accounting.valuation import Holdings
from stockmaniac.ledger.cache import REAL_DELIVERY
from stockmaniac.ledger.reading import Ledger
from stockmaniac.notation import display
from stockmaniac.notation.numbers import ratio_text

_TIME_TO_CHOOSE = timedelta(60)

IDS_IN_DISMISSALS = {
    "short": ("portfolio", "security"),
    "overdraft": ("portfolio", "", ""),
    "cost": ("transaction",),
    "lots": ("transaction",),
    "delivered": ("transaction",),
    "split": ("security", "", "transaction"),
    "jump": ("security", ""),
}
"""By a key's first term, whose ids its other terms are. An export needs this for every key."""


class Topic(StrEnum):
    PRICE = "price"
    RATE = "rate"
    SHORT = "short"
    OVERDRAFT = "overdraft"
    UNKNOWN_COST = "unknown_cost"
    ODD_SPLIT = "odd_split"
    DOUBTFUL_ENTRY = "doubtful_entry"
    RESTATED = "restated"
    NO_JUMP = "no_jump"
    CHOSEN_LOTS = "chosen_lots"


@dataclass(frozen=True)
class Concern:
    """One thing to look at, with what a remedy needs to know."""

    topic: Topic
    text: str
    dismissal: str = ""
    """The key under which the user can say that all is well; empty where it cannot be."""
    portfolio: int | None = None
    security: int | None = None
    entry: int | None = None
    day: date | None = None
    currency: str = ""
    amount: Decimal | None = None
    ratio: Fraction | None = None


def short_key(portfolio: int, security: int) -> str:
    return f"short:{portfolio}:{security}"


def concerns(ledger: Ledger, holdings: Holdings) -> list[Concern]:
    """Everything open for the ledger's portfolios on the holdings' day."""
    checks = (
        _rates,
        _prices,
        _splits,
        _shares_beside_splits,
        _restated,
        _missing_jumps,
        _overdrafts,
        _shorts,
        _unknown_costs,
        _missing_lots,
    )
    found = (concern for check in checks for concern in check(ledger, holdings))
    return ledger.remember(
        (concerns, holdings.day, ledger.scope.is_guest, display.notation()),
        lambda: [each for each in found if each.dismissal not in ledger.records.dismissed],
    )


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
        below = [
            step for step in position.steps if step.quantity < ZERO and step.day <= holdings.day
        ]
        if below:
            key, day = (position.portfolio, position.security), below[0].day
            splits = ledger.terms.splits.get(position.security, ())
            # An opening balance comes the day before, and is counted in that day's shares.
            opening = day - date.resolution
            missing = -min(
                scaled(s.quantity, 1 / ratio_between(splits, opening, s.day)) for s in below
            )
            text = _("More %(security)s left %(portfolio)s on %(day)s than it held.")
            values = _names(ledger, *key) | {"day": display.day(day)}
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
                Topic.UNKNOWN_COST, text % _names(ledger, *key), f"cost:{entry.id}", *key, entry.id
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
                values = _names(ledger, *key) | {"day": display.day(entry.day)}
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


def _splits(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    for doubt in ledger.records.doubts if not ledger.scope.is_guest else ():
        day_before = doubt.split.day - date.resolution
        held = [
            p for p in ledger.positions(doubt.security) if (s := p.on(day_before)) and s.quantity
        ]
        if held and doubt.split.day <= holdings.day and not _is_spun_off(ledger, doubt):
            topic, text, key = _describe(doubt)
            values = _names(ledger, held[0].portfolio, doubt.security) | {
                "ratio": ratio_text(doubt.split.ratio),
                "day": display.day(doubt.split.day),
            }
            yield Concern(
                topic,
                text % values,
                key,
                held[0].portfolio,
                doubt.security,
                doubt.entry,
                doubt.split.day,
                ratio=doubt.split.ratio,
            )


def _shares_beside_splits(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    """Free shares that are more than a split gives: with purchases missing, both would count."""
    book, week = ledger.records.replay, timedelta(SAME_EVENT_DAYS)
    text = _(
        "%(security)s split on %(day)s, and more free shares came into %(portfolio)s than that "
        "explains, so both count. If earlier purchases are missing, add them or an opening balance."
    )
    for holding in holdings.positions if not ledger.scope.is_guest else ():
        key = holding.portfolio, holding.security
        for split in ledger.terms.splits.get(holding.security, ()):
            held = book.positions[key].held(split.day - week - date.resolution)
            for posting in book.postings_between(
                split.day - week, min(split.day + week, holdings.day)
            ):
                entry = posting.entry
                is_free = entry.kind is Kind.DELIVER_IN and entry.price == 0 and posting.shares
                is_more = entry.quantity > scaled(held, split.ratio - 1) > 0 if is_free else False
                if is_more and (entry.portfolio, entry.security) == key:
                    values = _names(ledger, *key) | {"day": display.day(split.day)}
                    yield Concern(
                        Topic.DOUBTFUL_ENTRY, text % values, f"lots:{entry.id}", *key, entry.id
                    )


def _is_spun_off(ledger: Ledger, doubt: Doubt) -> bool:
    """Whether the spin-off that an odd ratio stands for has been booked."""
    week, day = timedelta(SAME_EVENT_DAYS), doubt.split.day
    return doubt.reason is Reason.ODD_RATIO and any(
        posting.entry.kind is Kind.SPINOFF and posting.security == doubt.security
        for posting in ledger.records.replay.postings_between(day - week, day + week)
    )


def _describe(doubt: Doubt) -> tuple[Topic, str, str]:
    if doubt.reason is Reason.DELIVERED:
        text = _(
            "A delivery of %(security)s looks like the new shares of its %(ratio)s split on "
            "%(day)s, so they are counted once. If it is a delivery of its own, dismiss this."
        )
        return Topic.DOUBTFUL_ENTRY, text, f"{REAL_DELIVERY}{doubt.entry}"
    key = f"split:{doubt.security}:{doubt.split.day}:{doubt.split.entry or ''}"
    if doubt.reason is Reason.CONFLICT:
        text = _(
            "A %(ratio)s split of %(security)s on %(day)s disagrees with another in the same week, "
            "and is not applied."
        )
        return Topic.DOUBTFUL_ENTRY, text, key
    text = _(
        "The quote source reports a %(ratio)s split of %(security)s on %(day)s. Such a ratio "
        "usually stands for a spin-off, so your shares are unchanged."
    )
    return Topic.ODD_SPLIT, text, key


def _restated(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    for pk in {holding.security: None for holding in holdings.positions}:
        security = ledger.records.securities[pk]
        if security.restating_to_confirm and not ledger.scope.is_guest:
            text = _(
                "Some trades or prices of %s already seem to allow for later splits, so they are "
                "not split again."
            )
            yield Concern(Topic.RESTATED, text % security, security=pk)


def _missing_jumps(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    """Without closes near a split, only the user can say whether earlier trades allow for it."""
    for holding in holdings.positions if not ledger.scope.is_guest else ():
        for split in ledger.terms.splits.get(holding.security, ()):
            if split.day <= holdings.day and leaves_no_jump(
                ledger.prices(holding.security).points, split
            ):
                text = _(
                    "The price of %(security)s is the same before and after its split on %(day)s. "
                    "If earlier orders in %(portfolio)s allow for it, mark them as restated."
                )
                key = holding.portfolio, holding.security
                values = _names(ledger, *key) | {"day": display.day(split.day)}
                yield Concern(Topic.NO_JUMP, text % values, f"jump:{key[1]}:{split.day}", *key)


def _names(ledger: Ledger, portfolio: int, security: int) -> dict[str, str]:
    return {
        "portfolio": ledger.records.portfolios[portfolio].name,
        "security": ledger.records.securities[security].name,
    }
