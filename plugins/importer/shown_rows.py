"""The preview's rows, each as it is booked rather than as its file has it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.money import ONE
from stockmaniac.importing.outcome import Line
from stockmaniac.importing.statement import Identity
from stockmaniac.ledger.models import KIND_LABELS, Security, Transaction


@dataclass
class ShownRow:
    line: Line
    booked: Transaction | None
    """None for a row that is skipped, or a change of shares that is held back."""
    security: Security | None

    @property
    def values(self) -> Mapping[str, Any]:
        return vars(self.booked) if self.booked else self.line.row.values

    @property
    def kind(self) -> Any:
        row = self.line.row
        if not self.booked and row.change:
            return _("Split or merger")
        is_spin_off = row.parentage and not self.booked
        return KIND_LABELS[Kind.SPINOFF if is_spin_off else Kind(self.values["kind"])]

    @property
    def amount(self) -> Decimal | None:
        """Before fee and tax."""
        amount, quantity, price = map(self.values.get, ("amount", "quantity", "price"))
        if amount is None and quantity and price:
            multiplier = None if self.booked else self.line.row.multiplier
            multiplier = multiplier or (self.security.multiplier if self.security else ONE)
            return Decimal(quantity * price * multiplier)
        return amount

    @property
    def currency(self) -> str:
        return self.values.get("currency") or (self.security.currency if self.security else "")

    @property
    def origin(self) -> str:
        """Of its twin."""
        source = self.line.twin.imported_from if self.line.twin else ""
        return _("a table, read by its columns") if source.endswith("…") else source or _("typed")


def shown_rows(lines: Sequence[Line], matches: Mapping[Identity, Security]) -> list[ShownRow]:
    stored = Transaction.objects.in_bulk([line.booked_as for line in lines if line.booked_as])

    def booked(line: Line) -> Transaction | None:
        if line.row.change or line.row.parentage:
            return line.instead or stored.get(line.booked_as)
        return line.instead or (line.transaction if line.transaction.kind else None)

    return [ShownRow(line, booked(line), matches.get(line.row.security)) for line in lines]
