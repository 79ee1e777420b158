"""Vanguard's download in the US: a table of positions, then one of transactions."""

from collections.abc import Iterator
from datetime import date

from django.utils import timezone

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.cells import AMERICAN, Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin
from stockmaniac.importing.rows import (
    Row,
    Vocabulary,
    having,
)
from stockmaniac.importing.statement import (
    NO_SECURITY,
    Identity,
    Statement,
)
from stockmaniac.importing.tables import read_sections
from stockmaniac.plugins.formats.american import multiplier_of

_TYPES = Vocabulary(
    {
        r"^sweep": Action.INTERNAL,
        r"^buy|^reinvestment": Action.BUY,
        r"^sell|redemption": Action.SELL,
        r"^expired|^assign|^exercise": Action.TRADE,
        r"spin": Action.SPIN_OFF,
        r"withholding|tax": Action.TAX,
        r"dividend|capital gain": Action.DIVIDEND,
        r"interest": Action.INTEREST,
        r"return of capital": Action.CAPITAL_RETURN,
        r"fee": Action.FEE,
        r"in lieu": Action.PROCEEDS,
        r"split": Action.EXTRA_SHARES,
        r"corp action|merger|^conversion|^exchange": Action.SHARE_LEG,
        r"transfer|rollover": Action.DELIVERY,
        r"funds|withdrawal|contribution|distribution|wire|deposit|check": Action.PAYMENT,
    }
)
_is_positions = having("account number", "investment name", "shares", "total value")
_is_transactions = having("trade date", "transaction type", "investment name", "net amount")


def read(file: File, said: Conventions, statement: Statement) -> bool:
    tables = read_sections(file, lambda names: _is_positions(names) or _is_transactions(names))
    if not tables:
        return False
    journal = Journal(Origin("Vanguard", AMERICAN, newest_first=True), file, said, statement)
    rows = [row for table in tables for row in journal.rows(table)]
    # Rows of the settlement fund have no symbol.
    symbols = {row["investment name"].casefold(): row["symbol"] for row in rows if row["symbol"]}

    def security(row: Row) -> Identity:
        name = " ".join(row["investment name"].split())
        symbol = row["symbol"] or symbols.get(name.casefold(), "")
        return NO_SECURITY if name == "CASH" else Identity(symbol, name=name)

    journal.read(
        (row for row in rows if "trade date" in row), lambda row: _events(row, security(row))
    )
    # The positions have no day of their own.
    day = max((event.day for event in journal.events), default=timezone.localdate())
    journal.read(
        (row for row in rows if "trade date" not in row),
        lambda row: _position(row, security(row), day),
    )
    return journal.close()


def _events(row: Row, security: Identity) -> Iterator[Event]:
    action, quantity, cash = (
        _TYPES[row["transaction type"]],
        row.number("shares"),
        row.number("net amount"),
    )
    if (
        action is Action.BUY
        and not quantity
        and "reinvestment" in row["transaction type"].casefold()
    ):
        action = Action.INTERNAL
    is_trade = action in {Action.BUY, Action.SELL}
    event = row.event(
        action,
        "trade date",
        "USD",
        security=security,
        quantity=quantity,
        price=(row.optional("share price") or None) if is_trade else None,
        cash=None if quantity and action in {Action.SHARE_LEG, Action.EXTRA_SHARES} else cash,
        fee=abs(row.number("commission fees|commissions and fees")),
        multiplier=multiplier_of(security),
        account=row["account number"],
        note="" if security else row["transaction description"],
    )
    return event.without_accrued_interest(row.number("accrued interest") if is_trade else ZERO)


def _position(row: Row, security: Identity, day: date) -> Iterator[Event]:
    yield Event(
        row.source,
        Action.HOLDING,
        day,
        "USD",
        security,
        row.needed("shares"),
        multiplier=multiplier_of(security),
        account=row["account number"],
    )
