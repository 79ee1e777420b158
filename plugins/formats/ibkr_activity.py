"""Interactive Brokers' Activity Statement and Transaction History: many tables in one CSV."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.dates import DateOrder, parse_day
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Reader
from stockmaniac.importing.problems import UnreadableFileError
from stockmaniac.importing.rows import NothingToBook, Row, Vocabulary
from stockmaniac.importing.statement import NO_SECURITY, Identity, Statement
from stockmaniac.importing.tables import Table, read_sections
from stockmaniac.notation.currencies import is_currency
from stockmaniac.plugins.formats import ibkr_contracts as contracts
from stockmaniac.plugins.formats import ibkr_flex as flex
from stockmaniac.plugins.formats.american import multiplier_of
from stockmaniac.plugins.formats.ibkr_languages import in_english, is_translated

_CASH_SECTIONS = re.compile(
    r"dividends|payment_in_lieu.*|withholding_tax|(broker_|bond_)?interest(_paid|_received)?"
    r"|(other_|advisor_)?fees|commission_adjustments|deposits_withdrawals|sales_tax_details"
)
_HISTORY_TYPES = Vocabulary(
    {
        r"^buy|^sell|^assignment|^exercise|^expir": Action.TRADE,
        r"^forex": Action.FEE,
        r"^adjustment": Action.INTEREST,
        r"^corporate|^split|^merger": Action.SHARE_LEG,
        r"^transfer": Action.DELIVERY,
    }
)


def read(file: File, said: Conventions, statement: Statement) -> bool:
    tables = read_sections(file, lambda names: len(names) > 2 and names[1] == "header")
    if not tables:
        return False
    is_foreign = any(map(is_translated, tables))
    tables = list(map(in_english, tables)) if is_foreign else tables
    is_history = any("transaction_history" in table.columns for table in tables)
    journal = Journal(replace(flex.ORIGIN, newest_first=is_history), file, said, statement)
    report = _Report(journal, tables)
    for table in tables:
        section = next(iter(table.columns))
        if reader := report.reader(section):
            rows = journal.rows(table)
            wanted = _bookings(rows)
            journal.read(wanted, reader)
            journal.pass_over(set(rows) - set(wanted), _("repeats other rows"))
        elif section not in _FACTS:
            _pass_over(table, statement, may_be_unknown=is_foreign)
    account = next(
        filter(None, map(report.facts.get, ("Account", "Konto", "Compte", "Cuenta"))), ""
    )
    for event in journal.events:
        event.account = event.account or account.partition(" ")[0]
        event.security = report.completed(event.security)
    journal.events = contracts.as_results(journal.events)
    return journal.close()


_FACTS = {"statement", "summary", "account_information", "financial_instrument_information"}


def _pass_over(table: Table, statement: Statement, *, may_be_unknown: bool) -> None:
    """A section with trades or payments must not be lost because of its language."""
    section = table.title(next(iter(table.columns)))
    if "Order" in table.column("data_discriminator") and "date_time" not in table.columns:
        cause = _("The section “%s” is not known. Download the statement in English.") % section
        raise UnreadableFileError(table.file, cause)
    if may_be_unknown and "amount" in table.columns:
        statement.remarks.doubts.append(_("%s has other headings, and was not read.") % section)
    statement.pass_over(table.file, table.lines, section)


def _bookings(rows: list[Row]) -> list[Row]:
    """Orders, their fills and the lots that they close all describe the same trades."""
    levels = {row["DataDiscriminator"] for row in rows}
    level = next((each for each in ("Order", "Trade", "Summary", "Summe") if each in levels), "")
    return [
        row
        for row in rows
        if row["header"].casefold() not in {"subtotal", "total", "notes"}
        and row["DataDiscriminator"] == level
        and not any(row[name].startswith(("Total", "Gesamt")) for name in row.headings[2:4])
    ]


class _Report:
    def __init__(self, journal: Journal, tables: list[Table]) -> None:
        self.facts: dict[str, str] = {}
        self._instruments: dict[str, Row] = {}
        for table in tables:
            self.facts.update(
                zip(table.column("field_name"), table.column("field_value"), strict=True)
            )
            if "financial_instrument_information" in table.columns:
                for row in journal.rows(table):
                    names = [*row["symbol"].split(", "), row["description"]]
                    self._instruments.update(dict.fromkeys(filter(None, names), row))

    def reader(self, section: str) -> Reader | None:
        if _CASH_SECTIONS.fullmatch(section):
            return partial(self._cash, section.replace("_", " "))
        readers: dict[str, Reader] = {
            "trades": self._trade,
            "transaction_history": self._history,
            "corporate_actions": flex.corporate_action,
            "transfers": flex.transfer,
            "open_positions": self._position,
            "cash_report": self._balance,
        }
        return readers.get(section)

    def completed(self, security: Identity) -> Identity:
        row = self._instruments.get(security.symbol)
        if row is None or security.isin not in {"", row["security ID"]}:
            return security
        return Identity(security.symbol, row.security(isin="security ID").isin, row["description"])

    def _trade(self, row: Row) -> Iterator[Event]:
        trade = row.event(
            Action.TRADE,
            "date/time",
            row.currency("currency"),
            security=row.security("symbol"),
            quantity=row.needed("quantity"),
            price=row.optional("t. price"),
            cash=row.needed("proceeds|notional value"),
            multiplier=self._multiplier(row),
            account=row["account"],
            opens=contracts.opens(row),
        )
        column = next((name for name in row.headings if name.startswith("comm")), "")
        charged_in = column[-3:].upper() if column.startswith("comm_in_") else trade.currency
        if contracts.is_about_one(row):
            return contracts.traded(row, trade, -row.number(column), charged_in)
        is_exchange = row["asset category"].startswith("Forex") or flex.is_pair(row["symbol"])
        return flex.settle_trade(trade, -row.number(column), charged_in, is_exchange=is_exchange)

    def _cash(self, section: str, row: Row) -> Iterator[Event]:
        text = row["description"]
        yield row.event(
            flex.cash_action(section, text),
            "date|settle date",
            row.currency("currency"),
            security=flex.mentioned(text),
            cash=row.needed("sales tax|amount"),
            account=row["account"],
            note=text,
        )

    def _history(self, row: Row) -> Iterator[Event]:
        """All of its amounts are in the base currency, so an exchange leaves only its cost."""
        kind, text = row["transaction type"], row["description"]
        action = _HISTORY_TYPES.get(kind) or flex.cash_action(kind, text)
        is_trade = action is Action.TRADE
        security = (
            row.security("symbol", name="description" if is_trade else "")
            if row["symbol"]
            else NO_SECURITY
        )
        yield row.event(
            action,
            "date",
            self.facts.get("Base Currency", ""),
            security=NO_SECURITY if kind.startswith("Forex") else flex.mentioned(text) or security,
            quantity=row.number("quantity"),
            price=row.optional("price") if is_trade else None,
            price_currency=row.currency("price currency") if is_trade else "",
            multiplier=row.optional("multiplier") or multiplier_of(security),
            cash=row.number("net amount"),
            fee=-row.number("commission") if is_trade else ZERO,
            account=row["account"],
            note="" if is_trade else text,
        )

    def _position(self, row: Row) -> Iterator[Event]:
        contracts.pass_over(row)
        yield Event(
            row.source,
            Action.HOLDING,
            self._last_day(),
            row.currency("currency"),
            row.security("symbol"),
            row.needed("quantity"),
            row.optional("close price"),
            multiplier=self._multiplier(row),
            account=row["account"],
        )

    def _balance(self, row: Row) -> Iterator[Event]:
        if row["currency summary"] != "Ending Cash" or not is_currency(row["currency"]):
            raise NothingToBook(_("repeats other rows"))
        yield Event(
            row.source, Action.BALANCE, self._last_day(), row["currency"], cash=row.number("total")
        )

    def _multiplier(self, row: Row) -> Decimal:
        instrument = self._instruments.get(row["symbol"], row)
        return flex.multiplier_of(row["asset category"], instrument.optional("multiplier|mult"))

    def _last_day(self) -> date:
        try:
            return parse_day(
                self.facts.get("Period", "").rpartition(" - ")[2], DateOrder.MONTH_FIRST
            )
        except ValueError:
            raise NothingToBook(_("a position without its day")) from None
