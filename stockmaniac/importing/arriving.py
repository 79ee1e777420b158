"""Book what an export holds beyond its transactions. It only ever adds: what is there stays."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db import transaction as database
from django.http import Http404
from django.utils.translation import gettext as _

from stockmaniac.importing.exports import DAMAGE, MISSHAPEN, PARTS, Export, book_mark
from stockmaniac.importing.outcome import Line, Outcome, Status
from stockmaniac.importing.parts import EXPORT_PARTS, GoneError, Incoming, Item, Part
from stockmaniac.importing.placing import Placing
from stockmaniac.importing.problems import Guard, Remarks, Source
from stockmaniac.importing.stand_ins import stand_in_for_the_market
from stockmaniac.importing.statement import Identity
from stockmaniac.ledger.models import Security, Transaction
from stockmaniac.ledger.writing import Edit


class Arrival:
    def __init__(
        self, export: Export, edit: Edit, placing: Placing, guard: Guard, remarks: Remarks
    ) -> None:
        self._export, self._edit, self._placing, self._guard = export, edit, placing, guard
        self._names, scope = placing.names, edit.scope
        is_own = export.book == book_mark(scope.owner)
        is_first = not scope.transactions().exists()
        self.incoming = Incoming(edit, export.enclosure, is_own, is_first, remarks)

    def prepare(self) -> None:
        """In their own book, portfolios and securities are known whatever they are called now."""
        export, scope, ids = self._export, self._edit.scope, self.incoming.ids
        portfolios = scope.portfolios().in_bulk() if self.incoming.is_own else {}
        securities = scope.securities().in_bulk() if self.incoming.is_own else {}
        for source, name, values in export.records.portfolios:
            old = export.portfolio_ids.get(name, 0)
            if old in portfolios:
                self._placing.accounts.lead(name, portfolios[old].name)
            with self._guard(source):
                ids["portfolio"][old] = self._placing.portfolio(source, name, **values).pk
        taken: set[Security] = set()
        # Whoever has a name now comes before one that only had it once.
        rows = sorted(export.records.securities, key=lambda row: bool(self._names.renamed(row[1])))
        for source, identity, values in rows:
            old = export.security_ids.get(identity.symbol, 0)
            found = self._names.find(
                Identity(securities[old].symbol) if old in securities else identity
            )
            with self._guard(source):
                # Two that share an ISIN were kept apart, and stay so.
                if found is None or (found in taken and not self._names.former(identity)):
                    found = self._names.create(identity, values)
                taken.add(found)
                self._names.pin(found, identity, Identity(identity.symbol))
                ids["security"][old] = found.pk

    def recognise(self, lines: Iterable[Line]) -> None:
        """In their own book, transactions are known by their ids, however they were edited."""
        stored = Transaction.objects.filter(owner=self._edit.scope.owner)
        is_deleted = dict(stored.exclude(portfolio__deleted=True).values_list("pk", "deleted"))
        for old, line in self._own(lines) if self.incoming.is_own else ():
            if old in is_deleted:
                line.status = Status.DELETED if is_deleted[old] else Status.KNOWN
                line.booked_as = old

    def finish(self, outcome: Outcome) -> None:
        for old, line in self._own(outcome.lines):
            pk = line.transaction.pk or line.booked_as or (line.twin and line.twin.pk)
            if pk and line.status is not Status.DELETED:
                self.incoming.ids["transaction"][old] = pk
        unread = dict(self._export.parts)
        for part in EXPORT_PARTS.permitted(self.incoming.owner.permitted):
            if items := unread.pop(part.name, None):
                self._read(part, items)
        if left := sorted(name for name, items in unread.items() if items):
            text = _("These parts need a plugin that you do not have, and were not read: %s.")
            outcome.remarks.doubts.append(text % ", ".join(left))
        if not self.incoming.is_own:
            with self._guard(Source(self._export.name)):
                stand_in_for_the_market(self._export.market, self._edit, self._names, outcome)

    def _own(self, lines: Iterable[Line]) -> list[tuple[int, Line]]:
        numbered = (
            (line.row.reference.removeprefix(f"{self._export.book}:"), line)
            for line in lines
            if line.row.reference.startswith(f"{self._export.book}:")
        )
        return [(int(old), line) for old, line in numbered if old.isdecimal()]

    def _read(self, part: Part, items: list[Item]) -> None:
        counts = {"added": 0, "known": 0, "gone": 0}
        for number, item in enumerate(items, 1):
            with self._guard(Source(f"{self._export.name}/{PARTS}{part.name}.json", number + 1)):
                counts[self._read_item(part, item)] += 1
        text = _("%(part)s: %(added)d added, %(known)d already there.")
        if counts["gone"]:
            text += " " + _("Left out, since what they belong to is not in the book: %(gone)d.")
        self.incoming.remarks.facts.append(text % (counts | {"part": part.title}))

    def _read_item(self, part: Part, item: Item) -> str:
        try:
            with database.atomic():
                return "added" if part.read(self.incoming, item) else "known"
        except GoneError:
            return "gone"
        except (*DAMAGE, *MISSHAPEN, IntegrityError, Http404):
            raise ValidationError(_("This entry is damaged.")) from None
