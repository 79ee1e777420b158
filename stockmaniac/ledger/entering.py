"""What the forms and the API do alike with a transaction that someone enters."""

from stockmaniac.accounting.entries import TAKING_LOTS, Kind
from stockmaniac.ledger.attention import short_key
from stockmaniac.ledger.models import Security, Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.writing import Edit

# Sorts after every stored entry of its day, as a new one will.
_NEWEST_ID = 2**62


def fill_defaults(ledger: Ledger, transaction: Transaction, security: Security | None) -> None:
    if transaction.kind == Kind.SPLIT:
        transaction.portfolio_id, transaction.currency = None, ""
    elif not transaction.currency:
        transaction.currency = security.currency if security else ledger.currency


def goes_short(ledger: Ledger, transaction: Transaction) -> bool:
    """Whether it takes more shares than its portfolio holds then."""
    if transaction.kind not in TAKING_LOTS - {Kind.BUY} or not transaction.security_id:
        return False
    return ledger.would_go_short(transaction.as_entry(transaction.pk or _NEWEST_ID))


def confirm_short(edit: Edit, transaction: Transaction) -> None:
    """Its position needs no attention for being short. After a guest's word, it still does."""
    if not edit.scope.is_guest:
        edit.dismiss(short_key(transaction.portfolio_id or 0, transaction.security_id or 0))
