from collections import Counter
from copy import copy
from decimal import ROUND_DOWN, Decimal
from typing import NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from stockmaniac.accounting.choices import LotChoice, choices_text
from stockmaniac.accounting.lots import SPLIT_DUST, Lot
from stockmaniac.accounting.money import ZERO, rounded
from stockmaniac.accounting.replay import replay_security
from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.writing import Edit
from stockmaniac.notation import display
from stockmaniac.notation.fields import NumberField
from stockmaniac.notation.numbers import plain
from stockmaniac.pages.forms import BookForm

_FINEST = Decimal("1e-12")


class LotRow(NamedTuple):
    lot: Lot
    choice: LotChoice
    unit_cost: Decimal
    field: forms.BoundField


class LotsForm(BookForm):
    """How many shares one transaction takes from each of the lots that were open before it."""

    def __init__(self, request: Request, ledger: Ledger, transaction: Transaction) -> None:
        super().__init__(request, ledger.scope, transaction)
        self.transaction, self.is_reset = transaction, "reset" in self.data
        self.entry = entry = next(
            e for e in ledger.records.replay.entries if e.id == transaction.pk
        )
        key = entry.portfolio, entry.security or 0
        book = replay_security(ledger.records.replay, key[1], until=entry.day, before=entry.id)
        lots = book.positions[key].lots if key in book.positions else None
        self.rows: list[LotRow] = []
        if lots and lots.quantity * entry.change < 0:
            before = [copy(lot) for lot in lots.open]
            originals = list(lots.open)
            lots.release(-entry.change, entry.day, entry.lots)
            left = {id(lot): lot.quantity for lot in lots.open}
            taken = [
                was.quantity - left.get(id(now), ZERO)
                for was, now in zip(before, originals, strict=True)
            ]
            self._add_rows(before, taken)

    @property
    def wanted(self) -> Decimal:
        """A trade that crosses zero closes only what there is."""
        return min(
            abs(self.entry.quantity), abs(sum((row.lot.quantity for row in self.rows), ZERO))
        )

    def clean(self) -> None:
        if self.is_reset:
            self.errors.clear()
            return
        chosen = {
            row.field.name: self.cleaned_data.get(row.field.name) or ZERO for row in self.rows
        }
        for row, (name, quantity) in zip(self.rows, chosen.items(), strict=True):
            if not 0 <= quantity < abs(row.lot.quantity) + SPLIT_DUST:
                self.add_error(
                    name, _("This lot has %s.") % display.quantity(abs(row.lot.quantity))
                )
        total = sum(chosen.values(), ZERO)
        if not self.errors and abs(total - self.wanted) >= SPLIT_DUST:
            message = _("These add up to %(total)s, but %(wanted)s are needed.")
            raise ValidationError(
                message
                % {"total": display.quantity(total), "wanted": display.quantity(self.wanted)}
            )

    def book(self, edit: Edit) -> None:
        transaction = self.filled(copy(self.transaction))
        transaction.lots = "" if self.is_reset else choices_text(self._choices())
        edit.save(transaction)

    def _choices(self) -> list[LotChoice]:
        """The last one takes what is left, so that rounding leaves no crumb for another lot."""
        # The lots are as traded, and the transaction may be restated.
        factor = (self.transaction.quantity or ZERO) / self.entry.quantity
        choices = [
            row.choice._replace(
                quantity=Decimal(plain((typed * factor).quantize(_FINEST, ROUND_DOWN)))
            )
            for row in self.rows
            if (typed := self.cleaned_data[row.field.name])
        ]
        if choices:
            others = sum((choice.quantity or ZERO for choice in choices[:-1]), ZERO)
            rest = min(self.wanted * factor, abs(self.transaction.quantity or ZERO)) - others
            choices[-1] = choices[-1]._replace(quantity=Decimal(plain(rest)))
        return choices

    def _add_rows(self, lots: list[Lot], taken: list[Decimal]) -> None:
        per_day, seen = Counter(lot.acquired for lot in lots), Counter[object]()
        for lot, quantity in zip(lots, taken, strict=True):
            seen[lot.acquired] += 1
            name = f"lot_{lot.acquired}_{seen[lot.acquired]}"
            field = self.fields[name] = NumberField(required=False)
            field.widget.attrs["aria-label"] = _("Shares from %s") % display.day(lot.acquired)
            if quantity:
                self.initial[name] = Decimal(plain(rounded(abs(quantity), 12)))
            number = seen[lot.acquired] if per_day[lot.acquired] > 1 else None
            choice = LotChoice(lot.acquired, number)
            self.rows.append(LotRow(lot, choice, lot.cost / lot.quantity, self[name]))
