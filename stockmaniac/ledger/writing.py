"""The one way to change a book.

    with editing(scope, "order_editor") as edit:
        edit.save(transaction)

Inside one database transaction, each change is checked against the scope and the rules, and logged
with its author; then the book's stamps are renewed. If anything is refused, nothing is kept.
"""

import secrets
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import date

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction as database
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import NO_POINTS, Series
from stockmaniac.ledger import rules
from stockmaniac.ledger.currency_changes import announce_new_currencies
from stockmaniac.ledger.inserting import insert_all, new_row, update_all
from stockmaniac.ledger.models import (
    Book,
    Change,
    Changeset,
    Dismissal,
    OwnPrices,
    OwnRates,
    Portfolio,
    Record,
    Security,
    Transaction,
)
from stockmaniac.ledger.restating import judge_restating
from stockmaniac.ledger.revising import Revision
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.states import state_of
from stockmaniac.market.stored import new_stamp


class AlreadyBookedError(Exception):
    """A changeset with this token exists: the same form was sent twice."""


class StaleError(ValidationError):
    """The record has changed since the form was loaded."""

    def __init__(self) -> None:
        message = _(
            "This was changed elsewhere after you opened it, so nothing was saved. "
            "Open it again to see how it stands now."
        )
        super().__init__(message)


def is_booked(scope: Scope, token: str) -> bool:
    return bool(token) and Changeset.objects.filter(owner=scope.owner, token=token).exists()


@contextmanager
def editing(
    scope: Scope, origin: str, description: str = "", *, token: str = "", automatic: bool = False
) -> Iterator["Edit"]:
    """Gather changes into one changeset. An automatic one is logged under nobody's name."""
    scope.demand_writing()
    with database.atomic():
        book, _created = Book.objects.select_for_update().get_or_create(owner=scope.owner)
        if is_booked(scope, token):
            raise AlreadyBookedError
        edit = Edit(scope, book, description)
        yield edit
        # What follows from a guest's entry is the book's own doing, and not bound by their scope.
        edit.scope = Scope.of(scope.owner)
        announce_new_currencies(edit.changes)
        judge_restating(edit, edit.touched_securities.copy())
        if edit.changes:
            edit.changeset = Changeset.objects.create(
                owner=scope.owner,
                actor=None if automatic else scope.viewer,
                actor_name="" if automatic else scope.viewer.username,
                origin=origin,
                description=edit.description,
                token=token,
                counts=Counter(change.table for change in edit.changes),
                undoes=edit.undoes,
            )
            for change in edit.changes:
                vars(change)["changeset_id"] = edit.changeset.pk
            insert_all(() if edit.is_trial else edit.changes)
            links = Changeset.portfolios.through
            links.objects.bulk_create(
                links(changeset=edit.changeset, portfolio_id=pk) for pk in edit.touched_portfolios
            )
            book.stamp = new_stamp()
            book.save()


class Edit:
    """The changes of one changeset."""

    def __init__(self, scope: Scope, book: Book, description: str) -> None:
        self.scope = scope
        self.changes: list[Change] = []
        self.changeset: Changeset | None = None
        self.description = description
        self.undoes: Changeset | None = None
        self.is_trial = False
        """For a caller that will roll everything back: the log is not written."""
        self.touched_securities: set[int] = set()
        self.touched_portfolios: set[int] = set()
        self._book = book

    def save(self, record: Record) -> None:
        """Add a record, or change one. Its `version` must be the stored one."""
        before = self._stored(record) if record.pk else None
        record.owner = self.scope.owner
        self._check([record] if before is None else [record, before], is_new=before is None)
        rules.check(record)
        if before is None or state_of(before) != state_of(record):
            record.version = _new_version()
            record.save()
            self._log(record, before)

    def add_transactions(
        self, transactions: Sequence[Transaction], *, checked: bool = False
    ) -> None:
        """Add many at once. `checked` says that each has passed `rules.check` as it is now."""
        stamp = {"owner_id": self.scope.owner.pk, "version": _new_version()}
        for transaction in transactions:
            vars(transaction).update(stamp)
            if not checked:
                rules.check(transaction)
        self._check(transactions, is_new=True)
        insert_all(transactions)
        for transaction in transactions:
            self._log(transaction, None)

    def change_transactions(self, revisions: Sequence[Revision]) -> None:
        """Change many at once."""
        self._demand_owner()
        both = [each for revision in revisions for each in (revision.before, revision.after)]
        if any(each.owner_id != self.scope.owner.pk for each in both):
            raise Http404
        self._check_references(both, Portfolio.objects.filter(owner=self.scope.owner))
        version, columns = _new_version(), {"version"}
        for revision in revisions:
            revision.after.version = version
            columns |= revision.columns
        update_all([revision.after for revision in revisions], columns)
        self.changes += [revision.change for revision in revisions]
        self._touch(both)

    def mark_restated(self, verdicts: Mapping[Transaction, date]) -> None:
        """Store through which day each of these transactions allows for splits."""
        self._check(list(verdicts), is_new=False)
        for day in set(verdicts.values()):
            alike = [transaction for transaction, verdict in verdicts.items() if verdict == day]
            rows = Transaction.objects.filter(pk__in=[transaction.pk for transaction in alike])
            version = _new_version()
            rows.update(restated=day, version=version)
            for transaction in alike:
                before = copy(transaction)
                transaction.restated, transaction.version = day, version
                self._log(transaction, before)

    def delete(self, record: Portfolio | Transaction) -> None:
        """Take it out of the book. Its row stays, so that what is attached survives an undo."""
        record.deleted = True
        self.save(record)

    def remove(self, *records: Record) -> None:
        """Delete for good records of one kind that cannot be marked as deleted.

        The log keeps their columns.
        """
        self._demand_owner()
        for stored in map(self._stored, records):
            if isinstance(stored, Security):
                for row in self._price_rows(stored):
                    self.write_series(row, NO_POINTS)
            table = stored._meta.model_name or ""
            self.changes.append(Change(table=table, row=stored.pk, before=state_of(stored)))
        if records:
            type(records[0])._default_manager.filter(pk__in=[r.pk for r in records]).delete()

    def put_back(self, record: Record) -> None:
        """Add a removed record again, under its old id."""
        record.owner, record.version = self.scope.owner, _new_version()
        self._demand_owner()
        rules.check(record)
        record.save(force_insert=True)
        self._log(record, None)

    def dismiss(self, key: str) -> None:
        if not Dismissal.objects.filter(owner=self.scope.owner, key=key).exists():
            self.save(Dismissal(key=key))

    def set_prices(self, security: Security, prices: Series, restated: date | None = None) -> int:
        """Add or replace own prices. Gives how many were new or different."""
        rules.check_series(prices, "price", zero_allowed=True)
        rows = self._price_rows(security)
        for row in rows:
            if restated in {None, row.restated}:
                prices = prices.differing_from(row.series)
        target = next((row for row in rows if row.restated == restated), None)
        for row in rows:
            if row is not target:
                self.write_series(row, row.series[~prices.has(row.series.days)])
        target = target or OwnPrices(security=security, restated=restated)
        self.write_series(target, prices.over(target.series))
        return len(prices)

    def remove_price(self, security: Security, day: date) -> None:
        for row in self._price_rows(security):
            self.write_series(row, row.series[row.series.days != day.toordinal()])

    def set_rates(self, base: str, quote: str, rates: Series) -> int:
        """Add or replace own rates. Gives how many were new or different."""
        rules.check_pair(base, quote)
        rules.check_series(rates, "rate", zero_allowed=False)
        row, inverse = self._rate_row(base, quote), self._rate_row(quote, base)
        rates = rates.differing_from(row.series)
        self.write_series(inverse, inverse.series[~rates.has(inverse.series.days)])
        self.write_series(row, rates.over(row.series))
        return len(rates)

    def remove_rate(self, base: str, quote: str, day: date) -> None:
        row = self._rate_row(base, quote)
        self.write_series(row, row.series[row.series.days != day.toordinal()])

    def write_series(self, row: OwnPrices | OwnRates, series: Series) -> None:
        """Replace a whole row of prices or rates."""
        self._demand_owner()
        gone, come = row.series.differing_from(series), series.differing_from(row.series)
        if not len(gone) and not len(come):
            return
        row.series = series
        row.save()
        identity = state_of(row)
        self.changes.append(
            Change(
                table=row._meta.model_name or "",
                row=row.pk,
                before=identity,
                after=identity,
                points_before=gone.pack(),
                points_after=come.pack(),
            )
        )
        if isinstance(row, OwnPrices):
            self._book.prices_stamp = new_stamp()
            self.touched_securities.add(row.security_id)
        else:
            self._book.rates_stamp = new_stamp()

    def _stored(self, record: Record) -> Record:
        stored = type(record)._default_manager.filter(owner=self.scope.owner, pk=record.pk).first()
        if stored is None:
            raise Http404
        if stored.version != record.version:
            raise StaleError
        return stored

    def _check(self, records: Sequence[Record], *, is_new: bool) -> None:
        """Refuse what points outside the scope."""
        transactions = [record for record in records if isinstance(record, Transaction)]
        if len(transactions) < len(records) and not (is_new and isinstance(records[0], Security)):
            self._demand_owner()
        if any(each.portfolio_id is None or each.to_portfolio_id for each in transactions):
            self._demand_owner()
        self._check_references(transactions, self.scope.portfolios())

    def _check_references(
        self, transactions: Sequence[Transaction], allowed: QuerySet[Portfolio]
    ) -> None:
        portfolios = {pk for t in transactions for pk in (t.portfolio_id, t.to_portfolio_id) if pk}
        securities = {pk for t in transactions for pk in (t.security_id, t.to_security_id) if pk}
        if portfolios and portfolios - set(allowed.values_list("pk", flat=True)):
            raise Http404
        owned = Security.objects.filter(owner=self.scope.owner, pk__in=securities)
        if securities and owned.count() < len(securities):
            raise Http404

    def _demand_owner(self) -> None:
        if self.scope.is_guest:
            raise PermissionDenied(
                _("This reaches beyond the shared portfolio: only its owner may.")
            )

    def _price_rows(self, security: Security) -> list[OwnPrices]:
        self._demand_owner()
        if security.owner_id != self.scope.owner.pk:
            raise Http404
        return list(OwnPrices.objects.filter(security=security))

    def _rate_row(self, base: str, quote: str) -> OwnRates:
        self._demand_owner()
        pair = {"owner": self.scope.owner, "base": base, "quote": quote}
        return OwnRates.objects.filter(**pair).first() or OwnRates(**pair)

    def _log(self, record: Record, before: Record | None) -> None:
        states = {"before": before and state_of(before), "after": state_of(record)}
        self.changes.append(
            new_row(Change, {"table": record._meta.model_name, "row": record.pk, **states})
        )
        if isinstance(record, Transaction):
            self._touch([record, before] if isinstance(before, Transaction) else [record])
        elif isinstance(record, Security):
            self.touched_securities.add(record.pk)
        elif isinstance(record, Portfolio):
            self.touched_portfolios.add(record.pk)

    def _touch(self, transactions: Sequence[Transaction]) -> None:
        for each in transactions:
            self.touched_securities.update(filter(None, [each.security_id]))
            self.touched_portfolios.update(filter(None, (each.portfolio_id, each.to_portfolio_id)))


def _new_version() -> int:
    # Random, since a count would come round again after a rollback or a restore.
    return secrets.randbits(31)
