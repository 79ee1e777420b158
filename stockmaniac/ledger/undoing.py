"""Undo a changeset by a new one, which can be undone in its turn.

Only the columns that it changed are set back, so later changes to others stay. Where a later change
would be lost, nothing is undone. A portfolio or security that it added stays if it is now in use.
"""

from collections.abc import Collection, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import islice, starmap
from typing import NamedTuple, TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction as database
from django.db.models import Q
from django.http import Http404
from django.utils.translation import gettext as _

from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.ledger import rules
from stockmaniac.ledger.attachments import undo_moves
from stockmaniac.ledger.conflicts import (
    Conflict,
    ConflictError,
    ShortError,
    has_later_transactions,
    last_change,
    new_shorts,
)
from stockmaniac.ledger.models import Changeset, Portfolio, Record, Security, Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.revising import Revision
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.states import State, differences, record_models, state_of, values_in
from stockmaniac.ledger.undoing_series import undo_series
from stockmaniac.ledger.uses import uses_of
from stockmaniac.ledger.writing import Edit, editing

R = TypeVar("R", bound=Record)

MOST_CONFLICTS = 5
# StockManiac fills these in by itself, so their later changes are in nobody's way.
_DERIVED = frozenset({"restated", "restating_to_confirm", "listing_id", "fingerprint"})


class _Net(NamedTuple):
    """A row before the changeset's first change to it, and after its last."""

    before: State | None
    after: State | None

    @property
    def adds(self) -> bool:
        """Whether it put the row into the book, for the first time or again."""
        if self.before is None or self.after is None:
            return self.before is None
        return bool(self.before.get("deleted")) and not self.after.get("deleted")


@dataclass(frozen=True)
class Undone:
    changeset: Changeset
    kept: list[str]
    """What stays, because later changes build on it."""


def undo(scope: Scope, changeset: Changeset, *, allow_shorts: bool = False) -> Undone:
    """Raises ConflictError, or AlreadyBookedError if it has been undone."""
    if scope.is_guest or changeset.owner_id != scope.owner.pk:
        raise Http404
    try:
        return _undo(scope, changeset, allow_shorts=allow_shorts)
    except ValidationError as error:
        raise ConflictError([Conflict(" ".join(error.messages))]) from None


def _undo(scope: Scope, changeset: Changeset, *, allow_shorts: bool) -> Undone:
    # Reading a large changeset takes far longer than writing its undo, so nobody waits for that.
    before = Ledger(scope)
    plan = _Undo(changeset)
    with database.atomic():
        with editing(scope, "history", token=f"undo:{changeset.pk}") as edit:
            if (now := Ledger(scope)).stamps.book != before.stamps.book:
                before, plan = now, _Undo(changeset)
            edit.undoes = changeset
            kept = plan.run(edit)
        if edit.changeset is None:
            raise ConflictError(kept or [Conflict(_("Later changes have already set this back."))])
        if not allow_shorts and has_later_transactions(changeset):
            shorts = new_shorts(changeset, before, Ledger(scope))
            if found := list(islice(shorts, MOST_CONFLICTS)):
                raise ShortError(found)
    return Undone(edit.changeset, [conflict.text for conflict in kept])


def _name_securities_again(transaction: Transaction, state: State) -> None:
    """While it was deleted, it let go of those that were removed. It cannot return without them."""
    values = values_in(Transaction, state)
    for column in ("security_id", "to_security_id"):
        vars(transaction)[column] = vars(transaction)[column] or values.get(column)


class _Undo:
    """Making one only reads."""

    edit: Edit

    def __init__(self, changeset: Changeset) -> None:
        self.changeset, self.owner = changeset, changeset.owner
        self.conflicts: list[Conflict] = []
        self.kept: list[Conflict] = []
        self.rows: dict[type[Record], dict[int, _Net]] = {m: {} for m in record_models().values()}
        changes = changeset.changes.filter(table__in=record_models()).order_by("pk")
        for table, row, before, after in changes.values_list("table", "row", "before", "after"):
            rows = self.rows[record_models()[table]]
            rows[row] = _Net(rows[row].before if row in rows else before, after)
        self.revisions = list(starmap(Revision.of, self._transactions()))

    def run(self, edit: Edit) -> list[Conflict]:
        """What transactions refer to comes back before them, and goes after them."""
        self.edit = edit
        others = [m for m in self.rows if m not in {Portfolio, Security, Transaction}]
        portfolios, securities = self._set_back(Portfolio), self._set_back(Security)
        self._stop_at_conflicts()
        self.kept += undo_series(edit, self.changeset)
        undo_moves(edit, self.changeset)
        for model in others:
            edit.remove(*self._unused(self._set_back(model)))
        self._check_references()
        self._stop_at_conflicts()
        added = {each.pk for each in securities}
        leaving = {
            each.pk
            for each in (revision.after for revision in self.revisions)
            if each.deleted or added.isdisjoint((each.security_id, each.to_security_id))
        }
        securities = self._unused(securities, leaving | {t.pk for t in self._deleted_with(added)})
        removed = {each.pk for each in securities}
        self.revisions += [Revision.of(each, copy(each)) for each in self._deleted_with(removed)]
        for revision in self.revisions:
            revision.let_go_of(removed)
        edit.change_transactions(self.revisions)
        edit.remove(*securities)
        for portfolio in self._empty(portfolios):
            edit.delete(portfolio)
        return self.kept

    def _deleted_with(self, securities: set[int]) -> list[Transaction]:
        """The transactions of these securities that other changes have deleted.

        An imported one that was deleted by hand keeps its security, to be known again by it.
        """
        naming = Q(security__in=securities) | Q(to_security__in=securities)
        rows = Transaction.objects.filter(naming, deleted=True, fingerprint="")
        revised = {revision.before.pk for revision in self.revisions}
        return [each for each in rows if each.pk not in revised]

    def _set_back(self, model: type[R]) -> list[R]:
        """Gives the records that the changeset added, and that are as it left them."""
        stored, added = self._stored(model), []
        for pk, net in self.rows[model].items():
            record = stored.get(pk)
            if net.adds:
                if record and not vars(record).get("deleted") and self._is_untouched(record, net):
                    added.append(record)
            elif net.after is None and record is None:
                self._write(model(pk=pk, **values_in(model, net.before or {})), is_new=True)
            elif record is None:
                gone = model(pk=pk, **values_in(model, net.after or {}))
                self._object(self.conflicts, _("%s has been deleted since."), gone)
            elif reverted := self._reverted(record, net):
                self._write(reverted, is_new=False)
        return added

    def _transactions(self) -> Iterator[tuple[Transaction, Transaction]]:
        """Each as it is, and as it is to be."""
        for pk, stored in self._stored(Transaction).items():
            net = self.rows[Transaction][pk]
            if not net.adds:
                if reverted := self._reverted(stored, net):
                    if stored.deleted and not reverted.deleted:
                        _name_securities_again(reverted, net.before or {})
                    yield stored, reverted
            elif not stored.deleted and self._is_untouched(stored, net):
                # Unlike a row deleted by hand, it loses its fingerprint and can be imported again.
                gone = copy(stored)
                gone.deleted = True
                gone.fingerprint = (net.before or {}).get("fingerprint", "")
                yield stored, gone

    def _reverted(self, record: R, net: _Net) -> R | None:
        before, after, now = net.before or {}, net.after or {}, state_of(record)
        changed = differences(before, after) & differences(before, now)
        overwritten = changed & differences(after, now)
        if now.get("deleted") and not after.get("deleted"):
            self._object(self.conflicts, _("%s has been deleted since."), record)
        elif overwritten - _DERIVED:
            self._object(self.conflicts, _("%s has been changed since."), record)
        elif changed - overwritten:
            reverted, values = copy(record), values_in(type(record), before)
            if not self.changeset.actor_name and "restated" in values:
                # Left undecided, it would be judged again at once.
                values["restated"] = values["restated"] or AS_TRADED
            vars(reverted).update({name: values[name] for name in changed - overwritten})
            return reverted
        return None

    def _is_untouched(self, record: Record, net: _Net) -> bool:
        if not differences(net.after or {}, state_of(record)) - _DERIVED:
            return True
        if isinstance(record, Portfolio | Security):
            self._object(self.kept, _("%s stays, as it has been changed since."), record)
        else:
            self._object(self.conflicts, _("%s has been changed since."), record)
        return False

    def _check_references(self) -> None:
        """What comes back needs its portfolio and security, and must not be there twice."""
        live = {each.before: each.after for each in self.revisions if not each.after.deleted}
        portfolios = {pk for t in live.values() for pk in (t.portfolio_id, t.to_portfolio_id) if pk}
        for portfolio in Portfolio.objects.filter(pk__in=portfolios, deleted=True):
            self._object(self.conflicts, _("%s has been deleted since."), portfolio)
        wanted = {pk for t in live.values() for pk in (t.security_id, t.to_security_id) if pk}
        for pk in wanted - set(self.edit.scope.securities().values_list("pk", flat=True)):
            later = last_change(self.changeset, "security", [pk])
            self.conflicts.append(Conflict(_("Its security has been deleted since."), later))
        returning = {new.fingerprint for old, new in live.items() if old.deleted} - {""}
        if returning:
            known = self.edit.scope.transactions().exclude(fingerprint="")
            twins = (pk for pk, mark in known.values_list("pk", "fingerprint") if mark in returning)
            for twin in known.filter(pk__in=list(islice(twins, MOST_CONFLICTS))):
                self._object(self.conflicts, _("%s has been booked again since."), twin)

    def _unused(self, records: list[R], leaving: Collection[int] = ()) -> list[R]:
        """Those that nothing refers to but the leaving transactions."""
        uses = uses_of(records, leaving)
        for record in (each for each in records if each.pk in uses):
            places = ", ".join(sorted(uses[record.pk])).replace("%", "%%")
            text = _("%s stays, as it is still used in:") + f" {places}."
            self._object(self.kept, text, record)
        return [record for record in records if record.pk not in uses]

    def _empty(self, portfolios: list[Portfolio]) -> Iterator[Portfolio]:
        for portfolio in portfolios:
            rows = Transaction.objects.filter(Q(portfolio=portfolio) | Q(to_portfolio=portfolio))
            needed = rows.exclude(deleted=True, fingerprint="").values("pk")
            later = last_change(self.changeset, "transaction", needed)
            was_restored = self.rows[Portfolio][portfolio.pk].before is not None
            if later or (needed.exists() and not was_restored):
                text = _("%s stays, as other transactions belong to it.") % portfolio
                self.kept.append(Conflict(text, later))
            else:
                yield portfolio

    def _stored(self, model: type[R]) -> dict[int, R]:
        rows = self.changeset.changes.filter(table=model._meta.model_name).values("row")
        found = model._default_manager.filter(owner=self.owner, pk__in=rows)
        return {record.pk: record for record in found} if self.rows[model] else {}

    def _write(self, record: Record, *, is_new: bool) -> None:
        try:
            record.owner = self.owner
            rules.check(record)
            record.validate_constraints()
            (self.edit.put_back if is_new else self.edit.save)(record)
        except ValidationError as error:
            self.conflicts.append(Conflict(f"{record}: {' '.join(error.messages)}"))

    def _object(self, objections: list[Conflict], text: str, record: Record) -> None:
        if len(objections) < MOST_CONFLICTS:
            later = last_change(self.changeset, record._meta.model_name or "", [record.pk])
            objections.append(Conflict(text % record, later))

    def _stop_at_conflicts(self) -> None:
        if self.conflicts:
            raise ConflictError(self.conflicts[:MOST_CONFLICTS])
