"""Transactions that StockManiac proposed and the user accepted.

Each carries a mark in place of a fingerprint, so that it is never proposed again however it is
edited. It is only an estimate, so when an import brings the broker's own row, that replaces it.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from hashlib import blake2b

from django.db.models import QuerySet

from stockmaniac.accounting.claims import EARLIEST_PAYMENT, LATEST_PAYMENT
from stockmaniac.accounting.entries import Kind
from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.writing import Edit
from stockmaniac.market.models import ListingDividend

SAME_PURCHASE_DAYS = 5
_SAME_SIZE = Decimal("0.25")
_PREFIX = "~"


def mark(due: date, *identity: object) -> str:
    """For what is due on that day."""
    return f"{_PREFIX}{due}{blake2b(repr(identity).encode(), digest_size=10).hexdigest()}"


def is_mark(text: str) -> bool:
    return text.startswith(_PREFIX)


def due_day(mark: str) -> date:
    return date.fromisoformat(mark[1:11])


def accepted(owner: User) -> QuerySet[Transaction]:
    return Transaction.objects.filter(owner=owner, deleted=False, fingerprint__startswith=_PREFIX)


def replace_accepted(edit: Edit, imported: Sequence[Transaction]) -> int:
    """Delete the accepted proposals that these stand for. Gives how many there were."""
    estimates = list(accepted(edit.scope.owner).order_by("day"))
    alike: dict[object, list[Transaction]] = defaultdict(list)
    for row in imported if estimates else ():
        alike[row.portfolio_id, row.security_id, row.kind].append(row)
    count = 0
    for estimate in estimates:
        rows = alike[estimate.portfolio_id, estimate.security_id, estimate.kind]
        find = _its_dividend if estimate.kind == Kind.DIVIDEND else _its_purchase
        if rows and (real := find(estimate, rows)):
            rows[:] = [row for row in rows if row is not real]
            edit.delete(estimate)
            count += 1
    return count


def _its_dividend(estimate: Transaction, rows: Sequence[Transaction]) -> Transaction | None:
    ex_date = due_day(estimate.fingerprint)
    near = [r for r in rows if EARLIEST_PAYMENT <= (r.day - ex_date).days <= LATEST_PAYMENT]
    if not near:
        return None
    first = min(near, key=lambda row: row.day)
    later = ListingDividend.objects.filter(
        listing__securities=estimate.security_id, day__gt=ex_date
    )
    return None if later.filter(day__lt=first.day).exists() else first


def _its_purchase(estimate: Transaction, rows: Sequence[Transaction]) -> Transaction | None:
    """Or the deposit that paid for one."""
    size = estimate.quantity or estimate.amount or 0
    for row in rows:
        is_near = abs((row.day - estimate.day).days) <= SAME_PURCHASE_DAYS
        if is_near and abs((row.quantity or row.amount or 0) - size) <= size * _SAME_SIZE:
            return row
    return None
