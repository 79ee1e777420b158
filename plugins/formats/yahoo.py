"""A portfolio exported from Yahoo Finance. It names no currencies, but its symbols tell them."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.accounting.money import major_unit
from stockmaniac.accounting.series import Series
from stockmaniac.importing.cells import AMERICAN, Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin
from stockmaniac.importing.rows import NothingToBook, Row, Vocabulary, having
from stockmaniac.importing.statement import PriceRows, SecurityRow, Statement
from stockmaniac.importing.tables import read_sections
from stockmaniac.notation.currencies import is_currency

_TYPES = Vocabulary(
    {
        r"^buy|cover": Action.BUY,
        r"^sell|short": Action.SELL,
        r"^deposit": Action.DEPOSIT,
        r"^withdraw": Action.WITHDRAWAL,
        r"^fee": Action.FEE,
        r"^tax": Action.TAX,
        r"^dividend|^interest": Action.INTEREST,
    }
)
_SUFFIXES = {
    "EUR": "AS AT BE BR DE DU F HA HE HM IR LS MC MI MU PA RG SG TL VI VS",
    "CAD": "CN NE TO V",
    "GBp": "L",
    "USD": "IL",
    "CHF": "SW",
    "SEK": "ST",
    "NOK": "OL",
    "DKK": "CO",
    "ISK": "IC",
    "PLN": "WA",
    "CZK": "PR",
    "HUF": "BD",
    "RON": "RO",
    "TRY": "IS",
    "ILA": "TA",
    "ZAc": "JO",
    "AUD": "AX",
    "NZD": "NZ",
    "JPY": "T",
    "HKD": "HK",
    "CNY": "SS SZ",
    "TWD": "TW TWO",
    "KRW": "KQ KS",
    "SGD": "SI",
    "INR": "BO NS",
    "IDR": "JK",
    "MYR": "KL",
    "THB": "BK",
    "BRL": "SA",
    "MXN": "MX",
    "ARS": "BA",
    "CLP": "SN",
    "SAR": "SR",
}
_CURRENCIES = {suffix: code for code, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


def read(file: File, said: Conventions, statement: Statement) -> bool:
    tables = read_sections(file, having("symbol", "trade date", "purchase price", "quantity"))
    if not tables:
        return False
    journal = Journal(Origin("Yahoo Finance", AMERICAN, restated=None), file, said, statement)
    rows = [row for table in tables for row in journal.rows(table)]
    # Cash is taken to be in the currency that most lots are in.
    lots = Counter(
        major_unit(_currency(row["symbol"]))[0]
        for row in rows
        if row["purchase price"] and not _is_cash(row)
    )
    cash_currency = lots.most_common(1)[0][0] if lots else ""
    journal.read(
        rows, lambda row: _cash(row, cash_currency) if _is_cash(row) else _lot(row, statement)
    )
    return journal.close()


def _lot(row: Row, statement: Statement) -> Iterator[Event]:
    security, currency = row.security("symbol"), _currency(row["symbol"])
    quantity, price = row.number("quantity"), row.optional("purchase price")
    statement.terms.append((security, {"currency": currency}))
    if (quote := row.optional("current price")) and row["date"]:
        series = Series.from_dates({row.day("date"): float(quote)})
        statement.prices.append(PriceRows(row.source, security, series, None, currency))
    if not quantity:
        statement.securities.append(SecurityRow(row.source, security, {}))
        raise NothingToBook(_("only watched"))
    action = _TYPES[row["transaction type"]] if row["transaction type"] else Action.TRADE
    # The commission is typed freely. Beside a price in pence, 9.95 means pounds and 995 pence.
    commission, per_major = abs(row.number("commission")), major_unit(currency)[1]
    event = Event(
        row.source,
        action,
        _day(row),
        currency,
        security,
        quantity,
        price,
        fee=commission * per_major if commission < per_major else commission,
        fee_as_written=commission,
        opens="short" in row["transaction type"].casefold(),
        note=row["comment"],
        is_undated=not row["trade date"],
    )
    if event.is_undated or not price:
        event.action, event.price = Action.DELIVERY, price or None
    yield event


def _cash(row: Row, currency: str) -> Iterator[Event]:
    action = _TYPES[row["transaction type"]] if row["transaction type"] else Action.PAYMENT
    amount = row.number("quantity") or row.number("purchase price")
    yield Event(
        row.source,
        Action.PAYMENT if action in {Action.BUY, Action.SELL} else action,
        _day(row),
        currency,
        cash=-abs(amount) if action in {Action.FEE, Action.TAX, Action.SELL} else amount,
        note=row["comment"],
        is_undated=not row["trade date"],
    )


def _day(row: Row) -> date:
    """`Date` is the quote's, and serves only where the lot has none."""
    return row.day("trade date|date") if row["trade date|date"] else timezone.localdate()


def _is_cash(row: Row) -> bool:
    return row["symbol"].startswith("$$CASH")


def _currency(symbol: str) -> str:
    if pair := re.search(r"-([A-Z]{3})$|([A-Z]{3})=X$", symbol):
        code = pair[1] or pair[2]
        return code if is_currency(code) else "USD"
    return _CURRENCIES.get(symbol.rpartition(".")[2], "USD") if "." in symbol else "USD"
