"""Find the rows that the book already has from another source: typed, or from another program.

Sources round differently and date by trade or by settlement, so likeness is enough. Rows of one
source are never compared in this way: two like purchases in one week are usual there. Each
transaction stands for one row at most, the nearest in time.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from functools import cached_property

from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import CONVERSIONS, DELIVERIES, TRADES, Kind
from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.exports import FORMAT
from stockmaniac.importing.outcome import Line, Status, having_status
from stockmaniac.importing.transfers import DAYS_UNDER_WAY
from stockmaniac.ledger import proposals
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.states import logged_fields

NEAR_DAYS = 4
_SIMILAR, _SAME = Decimal("0.02"), Decimal("0.001")
_PROOF_OF_ONE_ACCOUNT = 3
_NO_CONTENT = {"fingerprint", "imported_from", "restated"}


def hold_back_duplicates(scope: Scope, lines: Sequence[Line], wanted: Container[str]) -> list[str]:
    """Set the status of the new lines that have a twin, but for those wanted. Gives remarks."""
    if not (new := having_status(lines, Status.NEW)):
        return []
    days, margin = [line.transaction.day for line in new], timedelta(DAYS_UNDER_WAY)
    near = scope.transactions().filter(day__range=(min(days) - margin, max(days) + margin))
    claimed = {line.booked_as for line in lines}
    twins = _Twins(scope, [each for each in near.order_by("pk") if each.pk not in claimed])
    if exported := [line for line in new if line.transaction.imported_from == FORMAT]:
        twins.recognise_copies(exported)
    twins.find(lines)
    for line in new:
        if line.twin and line.key not in wanted:
            line.status = Status.DUPLICATE
    return twins.remarks


class _Twins:
    """`unclaimed` are the book's transactions that no row of the statement is known to be."""

    def __init__(self, scope: Scope, unclaimed: Sequence[Transaction]) -> None:
        self._scope = scope
        self._unclaimed = {each.pk: each for each in unclaimed}
        self.remarks: list[str] = []

    @cached_property
    def _multipliers(self) -> Mapping[int | None, Decimal]:
        return dict(self._scope.securities().values_list("pk", "multiplier"))

    def recognise_copies(self, lines: Iterable[Line]) -> None:
        """An exported row that equals a transaction in every column is that transaction."""
        names = [name for name in logged_fields(Transaction) if name not in _NO_CONTENT]
        by_content = defaultdict(list)
        for each in reversed(self._unclaimed.values()):
            by_content[tuple(vars(each)[name] for name in names)].append(each.pk)
        for line in lines:
            if same := by_content[tuple(vars(line.transaction)[name] for name in names)]:
                line.status, line.booked_as = Status.KNOWN, self._unclaimed.pop(same.pop()).pk

    def find(self, lines: Sequence[Line]) -> None:
        """Set `twin` on the new lines that have one."""
        new = having_status(lines, Status.NEW)
        self._find_transfers([line for line in new if line.transaction.kind in DELIVERIES])
        self._find_corporate_actions(new)
        sources = {line.transaction.imported_from for line in new}
        others = [
            each
            for each in self._unclaimed.values()
            if each.portfolio_id
            and {each.imported_from} != sources
            and not proposals.is_mark(each.fingerprint)
        ]
        homes = self._same_accounts(lines, others) if others else {}
        by_place = _grouped(others, lambda t: (t.portfolio_id, t.kind, t.security_id))
        for distance in range(NEAR_DAYS + 1) if others else ():
            for line in (each for each in new if each.twin is None):
                row = line.transaction
                for portfolio in (row.portfolio_id, *homes.get(row.portfolio_id, ())):
                    for day in {row.day.toordinal() - distance, row.day.toordinal() + distance}:
                        near = by_place.get(((portfolio, row.kind, row.security_id), day), [])
                        line.twin = line.twin or self._take(near, row)

    def _take(self, near: list[Transaction], row: Transaction) -> Transaction | None:
        twin = next((each for each in near if self._are_alike(row, each)), None)
        if twin:
            near.remove(twin)
        return twin

    def _find_transfers(self, deliveries: list[Line]) -> None:
        """A delivery may be one end of a transfer that the book has, from whatever source."""
        moves = self._scope.transactions().filter(kind=Kind.TRANSFER).exclude(security=None)
        ends = defaultdict(list)
        for move in moves if deliveries else ():
            what = move.security_id, move.quantity
            ends[Kind.DELIVER_IN, move.to_portfolio_id, what].append(move)
            if move.pk in self._unclaimed:
                ends[Kind.DELIVER_OUT, move.portfolio_id, what].append(move)
        for line in deliveries:
            row = line.transaction
            moved = ends[Kind(row.kind), row.portfolio_id, (row.security_id, row.quantity)]
            line.twin = next(
                (m for m in moved if abs((m.day - row.day).days) <= DAYS_UNDER_WAY), None
            )
            if line.twin:
                moved.remove(line.twin)

    def _find_corporate_actions(self, new: Sequence[Line]) -> None:
        """A file's shares that come and go may be in the book as a corporate action."""
        actions = defaultdict(list)
        for each in self._unclaimed.values():
            if each.kind in {Kind.SPLIT, Kind.MERGER}:
                actions[each.security_id].append(each)
            elif each.kind == Kind.SPINOFF:
                actions[each.to_security_id].append(each)
        for line in new if actions else ():
            near = (a for a in actions[line.transaction.security_id] if _is_its_action(line, a))
            line.twin = line.twin or next(near, None)

    def _same_accounts(
        self, lines: Sequence[Line], others: Sequence[Transaction]
    ) -> dict[int | None, list[int]]:
        """For a portfolio that takes rows, others whose trades show them to be the same account."""
        targets = {line.transaction.portfolio_id for line in lines}
        elsewhere = _grouped(
            (each for each in others if each.kind in TRADES and each.portfolio_id not in targets),
            _trade,
        )
        rows = [each.transaction for each in lines if each.transaction.kind in TRADES]
        trades = Counter(row.portfolio_id for row in rows)
        shared = Counter(
            (row.portfolio_id, home)
            for row in rows
            for home in {
                each.portfolio_id
                for each in elsewhere.get((_trade(row), row.day.toordinal()), ())
                if self._are_alike(row, each, _SAME)
            }
        )
        homes, names = defaultdict(list), self._scope.portfolios().in_bulk() if shared else {}
        for (target, home), count in shared.items():
            if home and count >= min(_PROOF_OF_ONE_ACCOUNT, trades[target]):
                homes[target].append(home)
                text = _(
                    "Trades for %(target)s are already in %(home)s. If the two are one account, "
                    "import into %(home)s."
                )
                self.remarks.append(text % {"target": names[target], "home": names[home]})
        return homes

    def _are_alike(self, one: Transaction, other: Transaction, within: Decimal = _SIMILAR) -> bool:
        if one.imported_from == other.imported_from or one.to_portfolio_id != other.to_portfolio_id:
            return False
        if one.kind in CONVERSIONS:
            return one.to_security_id == other.to_security_id
        mine, theirs = self._sums(one), self._sums(other)
        gaps = [
            abs(a - b) / abs(a)
            for currency in mine.keys() & theirs
            for a in mine[currency]
            for b in theirs[currency]
        ]
        if one.quantity and one.kind in {*TRADES, *DELIVERIES, Kind.TRANSFER}:
            if one.quantity == other.quantity:
                return one.kind not in TRADES or min(gaps, default=ZERO) <= within
            # One source may count in shares from before a split, or round a fraction.
            return one.day == other.day and min(gaps, default=1) <= _SAME
        return min(gaps, default=1) <= (within if one.kind == Kind.DIVIDEND else _SAME)

    def _sums(self, transaction: Transaction) -> dict[str, set[Decimal]]:
        """By currency, the amounts that a source may give for it: gross, net or settled."""
        gross = transaction.as_entry().gross(self._multipliers.get(transaction.security_id, ZERO))
        charges = (transaction.fee or ZERO) + (transaction.tax or ZERO)
        sums: dict[str, set[Decimal]] = defaultdict(set)
        if gross:
            net = gross + charges if transaction.kind == Kind.BUY else gross - charges
            sums[transaction.currency] = {gross, net} - {ZERO}
        if transaction.settled:
            sums[transaction.settled_currency].add(transaction.settled)
        return sums


def _is_its_action(line: Line, action: Transaction) -> bool:
    row = line.transaction
    if action.imported_from == row.imported_from or abs((action.day - row.day).days) > NEAR_DAYS:
        return False
    if action.kind == Kind.SPINOFF:
        return line.row.parentage is not None and action.portfolio_id == row.portfolio_id
    if row.kind == Kind.SPLIT:
        return action.kind == Kind.SPLIT and action.ratio == row.ratio
    # A split that is merely known has not yet settled this portfolio's fraction of a share.
    is_settled = action.portfolio_id == row.portfolio_id or action.imported_from == FORMAT
    return (
        line.row.change is not None
        and is_settled
        and action.portfolio_id in {None, row.portfolio_id}
    )


def _trade(trade: Transaction) -> Hashable:
    return trade.kind, trade.security_id, trade.quantity


def _grouped(
    transactions: Iterable[Transaction], key: Callable[[Transaction], Hashable]
) -> dict[tuple[Hashable, int], list[Transaction]]:
    """By that key and the day."""
    groups = defaultdict(list)
    for each in transactions:
        groups[key(each), each.day.toordinal()].append(each)
    return dict(groups)
