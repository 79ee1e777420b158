"""Vanguard's download in the US: positions, transactions, and both for a workplace plan."""

from collections.abc import Iterator
from datetime import date

from django.utils import timezone

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.cells import AMERICAN, Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin
from stockmaniac.importing.rows import Row, Vocabulary, having
from stockmaniac.importing.statement import NO_SECURITY, Identity, Statement
from stockmaniac.importing.tables import read_sections
from stockmaniac.plugins.formats.american import in_a_workplace_plan, multiplier_of, opens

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
_PLAN_TYPES = Vocabulary(
    {
        r"dividend|capital gain": Action.DIVIDEND,
        r"fee|expense": Action.FEE,
        r"fund to fund|source to source|exchange|conversion|rebalanc": Action.TRADE,
        r"contribution|rollover|transfer|loan|withdrawal|distribution": Action.PAYMENT,
    }
)
_SETTLEMENT_FUND = "VMFXX"
_ACCOUNT, _NAME = "account number|plan number", "investment name|fund name"
_HEADERS = (
    having(_ACCOUNT, _NAME, "shares", "total value"),
    having("trade date", "transaction type", _NAME, "net amount"),
    having("trade date", "transaction activity", _NAME, "transaction shares", "dollar amount"),
)


def read(file: File, said: Conventions, statement: Statement) -> bool:
    tables = read_sections(file, lambda names: any(fits(names) for fits in _HEADERS))
    if not tables:
        return False
    journal = Journal(Origin("Vanguard", AMERICAN, newest_first=True), file, said, statement)
    rows = [row for table in tables for row in journal.rows(table)]
    # Rows of the settlement fund have no symbol.
    symbols = {row[_NAME].casefold(): row["symbol"] for row in rows if row["symbol"]}

    def security(row: Row) -> Identity:
        name = " ".join(row[_NAME].split())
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
    _state_settlement_funds_as_cash(journal)
    return journal.close()


def _state_settlement_funds_as_cash(journal: Journal) -> None:
    """Cash is swept into such a fund. Where the rows count its shares, it is a holding instead."""
    rows = [each for each in journal.events if each.action is not Action.HOLDING]
    swept = {each.position for each in rows if each.action is Action.INTERNAL}
    traded = {e.position for e in rows if e.quantity and e.action is not Action.INTERNAL}
    for event in (each for each in journal.events if each.action is Action.HOLDING):
        symbol = event.security.symbol
        # The tickers of money market funds end so.
        is_cash = symbol == _SETTLEMENT_FUND or (symbol.endswith("XX") and event.position in swept)
        if is_cash and event.position not in traded:
            event.action, event.security, event.cash = Action.BALANCE, NO_SECURITY, event.quantity
            journal.statement.with_cash.add(journal.portfolio(event.account))


def _events(row: Row, security: Identity) -> Iterator[Event]:
    if "dollar amount" in row:
        return _plan_events(row, security)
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
        account=row[_ACCOUNT],
        note="" if security else row["transaction description"],
        opens=opens(row["transaction type"]),
    )
    return event.without_accrued_interest(row.number("accrued interest") if is_trade else ZERO)


def _plan_events(row: Row, fund: Identity) -> Iterator[Event]:
    event = row.event(
        _PLAN_TYPES[row["transaction description"]],
        "trade date",
        "USD",
        security=fund,
        quantity=row.needed("transaction shares"),
        price=row.optional("share price"),
        cash=row.needed("dollar amount"),
        account=row[_ACCOUNT],
    )
    return in_a_workplace_plan(event)


def _position(row: Row, security: Identity, day: date) -> Iterator[Event]:
    yield Event(
        row.source,
        Action.HOLDING,
        day,
        "USD",
        security,
        row.needed("shares"),
        multiplier=multiplier_of(security),
        account=row[_ACCOUNT],
    )
