from dataclasses import dataclass
from decimal import Decimal

from stockmaniac.accounting.entries import Kind
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.writing import Edit


@dataclass(frozen=True)
class Proposal:
    """A transaction that is probably missing from the book."""

    transaction: Transaction
    shares: Decimal | None
    per_share: Decimal | None
    """None for a purchase on a day without a price, which cannot be booked as it is."""
    deposit: Transaction | None = None

    @property
    def key(self) -> str:
        return self.transaction.fingerprint

    @property
    def is_dividend(self) -> bool:
        return self.transaction.kind == Kind.DIVIDEND

    def book(self, edit: Edit) -> None:
        for transaction in filter(None, (self.deposit, self.transaction)):
            edit.save(transaction)
