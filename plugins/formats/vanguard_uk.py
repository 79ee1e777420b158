"""Vanguard's report in the UK: a table of cash, and one of investments that repeats the trades."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import partial

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import rounded
from stockmaniac.importing.cells import BRITISH, Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin
from stockmaniac.importing.rows import (
    NothingToBook,
    Row,
    RowError,
    Vocabulary,
    having,
    unknown_type,
)
from stockmaniac.importing.statement import Identity, Statement
from stockmaniac.importing.tables import read_sections

_DETAILS = Vocabulary(
    {
        r"^(bought|sold|selling of)\b": Action.TRADE,
        r"\bdiv:|dividend|distribution": Action.DIVIDEND,
        r"interest": Action.INTEREST,
        r"fee|charge": Action.FEE,
        r"deposit|payment|withdrawal|transfer|tax relief|contribution|direct debit": Action.PAYMENT,
    }
)
_TRADE = re.compile(r"(Bought|Sold) ([\d,.]+) (.+)")
_DIVIDEND = re.compile(r"DIV: ([^.\s]+)")
_is_cash = having("date", "details", "amount", "balance")
_is_investments = having("date", "InvestmentName", "TransactionDetails", "quantity", "cost")


def read(file: File, said: Conventions, statement: Statement) -> bool:
    # Any bank's statement has these four columns, but hardly these alone under this title.
    tables = read_sections(
        file,
        lambda names: (_is_cash(names) and len(set(names) - {""}) == 4) or _is_investments(names),
    )
    has_investments = any("investment_name" in table.columns for table in tables)
    details = (text for table in tables for text in table.column("details"))
    if not has_investments and not any(
        _TRADE.match(text) or _DIVIDEND.match(text) for text in details
    ):
        return False
    journal = Journal(Origin("Vanguard UK", BRITISH), file, said, statement)
    for table in tables:
        reader = _investment if "cost" in table.columns else partial(_cash, has_investments)
        journal.read(journal.rows(table), reader)
    # The two tables date a trade differently, and the last balance is after them all.
    last_day = max((event.day for event in journal.events), default=date.min)
    balances = [event for event in journal.events if event.action is Action.BALANCE]
    if balances:
        latest = max(event.day for event in balances)
        for event in (event for event in balances if event.day == latest):
            event.day = last_day
    return journal.close()


def _cash(has_investments: bool, row: Row) -> Iterator[Event]:  # noqa: FBT001
    _pass_over_total(row)
    details = row["details"]
    event = row.event(_DETAILS[details], "date", "GBP", cash=row.needed("amount"), note=details)
    if row["balance"]:
        yield row.event(Action.BALANCE, "date", "GBP", cash=row.number("balance"))
    if event.action is Action.TRADE:
        if has_investments:
            raise NothingToBook(_("booked from the table of investments"))
        if not (trade := _TRADE.match(details)):
            raise RowError(_("The %s is missing.") % "quantity")
        event.quantity = Decimal(trade[2].replace(",", "")) * (1 if trade[1] == "Bought" else -1)
        event.security, event.note = _security(trade[3]), ""
    elif dividend := _DIVIDEND.search(details):
        event.security = Identity(dividend[1])
    yield event


def _investment(row: Row) -> Iterator[Event]:
    _pass_over_total(row)
    quantity, details = row.needed("quantity"), row["TransactionDetails"]
    is_sale = quantity < 0 or details.startswith(("Sold", "Selling"))
    if not is_sale and not details.startswith("Bought"):
        raise unknown_type(details)
    yield row.event(
        Action.SELL if is_sale else Action.BUY,
        "date",
        "GBP",
        security=_security(row["InvestmentName"]),
        quantity=quantity,
        price=row.optional("price"),
        cash=rounded(row.needed("cost")),
    )


def _pass_over_total(row: Row) -> None:
    if row["date"] in {"Balance", "Cost"}:
        raise NothingToBook(_("totals or comments"))


def _security(text: str) -> Identity:
    """Exchange-traded funds have their ticker in brackets, and the others only a name."""
    name = text.replace("–", "-")
    listed = re.fullmatch(r"(.+) \(([A-Z0-9]{2,5})\)", name)
    return Identity(listed[2], name=listed[1]) if listed else Identity(name=name)
