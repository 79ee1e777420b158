"""The lots before and after an action. It is really booked and rolled back, so nothing differs."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from django.core.exceptions import ValidationError
from django.db import transaction as database

from stockmaniac.accounting.lots import Lot
from stockmaniac.accounting.money import ZERO
from stockmaniac.ledger.models import Portfolio, Security, Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.writing import editing
from stockmaniac.pages.transaction_form import TransactionForm

MOST_LOTS = 12


@dataclass(frozen=True)
class Side:
    lots: list[Lot]

    @property
    def shown(self) -> list[Lot]:
        return self.lots[:MOST_LOTS]

    @property
    def more(self) -> int:
        return len(self.lots[MOST_LOTS:])

    @property
    def quantity(self) -> Decimal:
        return sum((lot.quantity for lot in self.lots), ZERO)

    @property
    def cost(self) -> Decimal:
        return sum((lot.cost for lot in self.lots), ZERO)


@dataclass(frozen=True)
class Effect:
    """On one position."""

    portfolio: Portfolio
    security: Security
    before: Side
    after: Side
    realized: Decimal


@dataclass(frozen=True)
class Preview:
    day: date
    effects: list[Effect]


class PreviewedForm(TransactionForm):
    """Its second button shows what saving would do."""

    def submit(self) -> bool:
        if "preview" in self.data:
            self.preview  # noqa: B018 - it may refuse a field, so it comes before the form is shown
            return False
        return super().submit()

    @cached_property
    def preview(self) -> Preview | None:
        if "preview" not in self.data or not self.is_valid():
            return None
        stored = self.transaction
        try:
            with database.atomic():
                with editing(self.scope, "preview") as edit:
                    self.book(edit)
                preview = _compare(self.place.book, Ledger(self.scope), self.saved())
                database.set_rollback(True)
        except ValidationError as error:
            self.show_refusal(error)
            return None
        finally:
            self.transaction = stored
        return preview


def _compare(before: Ledger, after: Ledger, action: Transaction) -> Preview:
    def side(ledger: Ledger, key: tuple[int, int]) -> tuple[Side, Decimal]:
        position = ledger.records.replay.positions.get(key)
        step = position.on(action.day) if position else None
        if step is None:
            return Side([]), ZERO
        return Side(ledger.open_lots(*key, action.day)), step.realized

    effects = []
    for security in filter(None, (action.security_id, action.to_security_id)):
        for position in after.positions(security):
            key = position.portfolio, security
            (old, had_realized), (new, has_realized) = side(before, key), side(after, key)
            # Compared as text, since an unknown cost equals nothing.
            if repr((old, had_realized)) != repr((new, has_realized)):
                names = after.portfolios[key[0]], after.records.securities[security]
                effects.append(Effect(*names, old, new, has_realized - had_realized))
    return Preview(action.day, effects)
