"""Shares that leave one portfolio and arrive in another. As one transfer they keep their cost."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from copy import copy

from django.db.models import prefetch_related_objects

from stockmaniac.accounting.entries import DELIVERIES, Kind
from stockmaniac.importing.fingerprints import derived
from stockmaniac.importing.outcome import Line, Transfer
from stockmaniac.ledger import rules
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.writing import Edit

DAYS_UNDER_WAY = 30
_DAYS_EARLY = 3


def join_deliveries(
    edit: Edit, new: Sequence[Line], accepted: Container[str]
) -> tuple[list[Transfer], list[Line]]:
    """The pairs with a side among the new lines, and the lines that are still to be written."""
    lines = {
        id(line.transaction): line
        for line in new
        if line.transaction.kind in DELIVERIES and line.row.change is None
    }
    booked = edit.scope.transactions().filter(kind__in=DELIVERIES) if lines else ()
    transfers, absorbed = [], set()
    for leaving, arriving in _pairs([*(line.transaction for line in lines.values()), *booked]):
        key = derived(f"transfer|{(lines.get(id(arriving)) or lines[id(leaving)]).key}")
        transfers.append(Transfer(key, _as_found(leaving), _as_found(arriving), key in accepted))
        if key in accepted:
            _join(edit, leaving, arriving)
            absorbed.add(id(arriving))
            if line := lines.get(id(arriving)):
                line.instead = leaving
    return transfers, [line for line in new if id(line.transaction) not in absorbed]


def _as_found(delivery: Transaction) -> Transaction:
    """With its portfolio and security at hand, which after a dry run may be gone."""
    prefetch_related_objects([found := copy(delivery)], "portfolio", "security")
    return found


def _pairs(deliveries: Sequence[Transaction]) -> Iterator[tuple[Transaction, Transaction]]:
    by_day = sorted(deliveries, key=lambda each: each.day)
    arrivals = defaultdict(list)
    for each in by_day:
        if each.kind == Kind.DELIVER_IN and not (each.fee or each.tax):
            arrivals[each.security_id, each.quantity].append(each)
    for leaving in (each for each in by_day if each.kind == Kind.DELIVER_OUT):
        waiting = arrivals[leaving.security_id, leaving.quantity]
        for place, arriving in enumerate(waiting):
            is_in_time = -_DAYS_EARLY <= (arriving.day - leaving.day).days <= DAYS_UNDER_WAY
            is_news = not (leaving.pk and arriving.pk)
            if is_in_time and is_news and arriving.portfolio_id != leaving.portfolio_id:
                yield leaving, waiting.pop(place)
                break


def _join(edit: Edit, leaving: Transaction, arriving: Transaction) -> None:
    leaving.kind, leaving.to_portfolio_id = Kind.TRANSFER, arriving.portfolio_id
    leaving.day = min(leaving.day, arriving.day)
    leaving.price = leaving.amount = leaving.acquired = None
    rules.check(leaving)
    if leaving.pk:
        edit.save(leaving)
    if arriving.pk:
        edit.delete(arriving)
