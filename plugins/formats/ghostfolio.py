"""Ghostfolio's export, and the CSV that it imports. It has no splits, and no cash movements.

An account's cash is a list of balances that no trade changes, so it gets a portfolio of its own.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Series
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin, table_format
from stockmaniac.importing.rows import NothingToBook, Row, Vocabulary, having
from stockmaniac.importing.statement import NO_SECURITY, Identity, PriceRows, Statement, cash_beside
from stockmaniac.importing.tables import Table
from stockmaniac.notation.numbers import POINT
from stockmaniac.plugins.formats.json_tables import export_with, table_in

_TYPES = Vocabulary(
    {
        r"^buy|^item": Action.BUY,
        r"^sell": Action.SELL,
        r"^dividend": Action.DIVIDEND,
        r"^interest": Action.INTEREST,
        r"^fee": Action.FEE,
    }
)
_ORIGIN = Origin("Ghostfolio", Conventions(POINT), restated=None, is_tracker=True, is_binding=True)


def read_json(file: File, said: Conventions, statement: Statement) -> bool:
    if (export := export_with(file, "activities")) is None:
        return False
    journal = Journal(_ORIGIN, file, said, statement)

    def rows(parent: Any, name: str) -> list[Row]:
        return journal.rows(table_in(file, parent, name))

    accounts = {row["id"]: row["name"] for row in rows(export, "accounts")}
    securities = {}
    for row in rows(export, "assetProfiles"):
        security = securities[row["symbol"]] = row.security("symbol", "isin", "name")
        statement.terms.append((security, {"currency": row.currency("currency")}))
        profile = export["assetProfiles"][(row.source.line or 0) - 1]
        _add_prices(journal, rows(profile, "marketData"), security, row.currency("currency"))
    journal.read(
        rows(export, "activities"),
        lambda row: _events(row, accounts.get(row["accountId"], ""), securities.get(row["symbol"])),
    )
    for row in rows(export, "accounts"):
        balances = rows(export["accounts"][(row.source.line or 0) - 1], "balances")
        if any(each["value"].strip("0.") for each in balances):
            journal.read(balances, partial(_balance, row))
        elif not balances and row["balance"].strip("0."):  # in older exports
            made = journal.rows(
                Table.of(file.name, [(1, {"date": _made(export), "value": row["balance"]})])
            )
            journal.read(made, partial(_balance, row))
        statement.cash_of[cash_beside(row["name"])] = journal.portfolio(row["name"])
    return journal.close()


def _made(export: dict[str, Any]) -> str:
    meta = export.get("meta")
    return str(meta.get("date", "")) if isinstance(meta, dict) else ""


def _events(row: Row, account: str = "", known: Identity | None = None) -> Iterator[Event]:
    if row["type|action"].upper() == "LIABILITY":
        raise NothingToBook(_("a liability, which is no investment"))
    action, quantity, fee = _TYPES[row["type|action"]], row.needed("quantity"), row.number("fee")
    price = row.needed("unitPrice|price")
    event = row.event(
        action,
        "date",
        row.currency("currency"),
        time=None,
        fee=fee,
        quantity=quantity,
        security=known or row.security("symbol|code"),
        account=account or row["account"],
        note=row["comment|note"],
    )
    if event.action is Action.TRADE and quantity:
        event.price = price
    else:
        event.action = Action.FEE if event.action is Action.TRADE else action
        event.cash = (-1 if action is Action.FEE else 1) * quantity * price - fee
    # A fee or interest of its own has a made-up symbol.
    if action in {Action.FEE, Action.INTEREST} and row["dataSource"] in {"", "MANUAL"}:
        event.note, event.security = event.note or event.security.name, NO_SECURITY
    yield event


def _balance(account: Row, row: Row) -> Iterator[Event]:
    yield row.event(
        Action.BALANCE,
        "date",
        account.currency("currency"),
        cash=row.number("value"),
        account=cash_beside(account["name"]),
    )


def _add_prices(journal: Journal, rows: list[Row], security: Identity, currency: str) -> None:
    closes = {}
    for row in rows:
        with journal.reading(row.source):
            closes[row.day("date")] = float(row.needed("marketPrice"))
    if closes:
        journal.statement.prices.append(
            PriceRows(rows[0].source, security, Series.from_dates(closes), None, currency)
        )


read_csv = table_format(
    _ORIGIN, having("date", "code|symbol", "dataSource", "type|action"), _events
)
