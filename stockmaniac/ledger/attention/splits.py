"""Splits that may be counted wrongly. They reach over all portfolios, so guests see none."""

from collections.abc import Iterator
from datetime import date, timedelta

from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.restating import leaves_no_jump
from stockmaniac.accounting.splits import SAME_EVENT_DAYS, Doubt, Reason, Split, scaled
from stockmaniac.accounting.valuation import Holdings
from stockmaniac.ledger.attention.concern import Concern, Topic, names_of
from stockmaniac.ledger.cache import REAL_DELIVERY
from stockmaniac.ledger.reading import Ledger
from stockmaniac.notation import display
from stockmaniac.notation.numbers import ratio_text


def _doubted(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    for doubt in ledger.records.doubts:
        day_before = doubt.split.day - date.resolution
        held = [
            p for p in ledger.positions(doubt.security) if (s := p.on(day_before)) and s.quantity
        ]
        if held and doubt.split.day <= holdings.day and not _is_spun_off(ledger, doubt):
            topic, text, key = _describe(doubt)
            values = names_of(ledger, held[0].portfolio, doubt.security) | {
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
    for holding in holdings.positions:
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
                    values = names_of(ledger, *key) | {"day": display.day(split.day)}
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
        if security.restating_to_confirm:
            text = _(
                "Some trades or prices of %s already seem to allow for later splits, so they are "
                "not split again."
            )
            yield Concern(Topic.RESTATED, text % security, security=pk)


def _missing_jumps(ledger: Ledger, holdings: Holdings) -> Iterator[Concern]:
    """Without closes near a split, only the user can say whether earlier trades allow for it."""
    jumpless = ledger.remember(_missing_jumps, lambda: _jumpless_splits(ledger))
    for holding in holdings.positions:
        for split in jumpless.get(holding.security, ()):
            if split.day <= holdings.day:
                text = _(
                    "The price of %(security)s is the same before and after its split on %(day)s. "
                    "If earlier orders in %(portfolio)s allow for it, mark them as restated."
                )
                key = holding.portfolio, holding.security
                values = names_of(ledger, *key) | {"day": display.day(split.day)}
                yield Concern(Topic.NO_JUMP, text % values, f"jump:{key[1]}:{split.day}", *key)


def _jumpless_splits(ledger: Ledger) -> dict[int, list[Split]]:
    return {
        pk: [each for each in splits if leaves_no_jump(ledger.valuation.prices(pk).points, each)]
        for pk, splits in ledger.terms.splits.items()
    }


DOUBTS = (_doubted, _shares_beside_splits, _restated, _missing_jumps)
