"""Prices from the JSON, CSV or spreadsheet that a user's address answers with."""

import json
import re
from array import array
from collections.abc import Iterator
from datetime import UTC, date, datetime, tzinfo
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Series
from stockmaniac.importing.cells import Cells, Conventions
from stockmaniac.importing.dates import DateOrder
from stockmaniac.importing.files import File
from stockmaniac.importing.sheets import SpreadsheetNumber, heading
from stockmaniac.importing.tables import Table, read_tables
from stockmaniac.notation.numbers import NUMBER_FORMATS
from stockmaniac.plugins.object_manager.models import PriceAddress
from stockmaniac.updater.work import FetchError

_STEP = re.compile(r"""\[['"](.*?)['"]\]|([^.\[\]]+)""")
_EVERY, _EVERY_KEY = "*", "*~"


def read_prices(body: bytes, address: PriceAddress, zone: tzinfo) -> Series:
    """Without a date field, the one price is today's. A missing price is NaN."""
    file = File(_("The reply"), body)
    is_json = file.text.lstrip().startswith(("{", "["))
    table = _json_table(file, address, zone) if is_json else _sheet(file, address)
    if not address.day_field and len(table) != 1:
        raise FetchError(_("The reply has several prices, so a date field is needed."))
    said = Conventions(
        NUMBER_FORMATS.get(address.decimal_mark),
        DateOrder(address.date_order) if address.date_order else None,
    )
    cells = Cells(table, said, ["price"], ["date"])
    try:
        prices = cells.floats("price").tolist()
        # The user cannot mend the reply, so a few prices that are no numbers only count as missing.
        if 2 * len(cells.bad_rows) <= len(table):
            cells.bad_rows.clear()
        days: list[date | None] = (
            cells.days("date") if address.day_field else [datetime.now(zone).date()]
        )
    except ValidationError:
        message = _("Its numbers or dates can be read in two ways. Say which under “More”.")
        raise FetchError(message) from None
    for problem in (*table.problems, *cells.bad_rows.values()):
        raise FetchError(_("The reply cannot be read: %s") % problem.cause)
    return Series.from_dates({day: x for day, x in zip(days, prices, strict=True) if day})


def _sheet(file: File, address: PriceAddress) -> Table:
    fields = {"date": address.day_field, "price": address.price_field}
    wanted = {name: heading(field) for name, field in fields.items() if field}
    try:
        tables = read_tables(file, lambda headings: set(wanted.values()) <= set(headings))
    except ValidationError as error:
        raise FetchError(" ".join(error.messages)) from None
    if not tables:
        message = _("The reply is neither JSON nor a table with the columns %s.")
        raise FetchError(message % ", ".join(filter(None, fields.values())))
    table = tables[0]
    table.columns = {name: table.columns[column] for name, column in wanted.items()}
    return table


def _json_table(file: File, address: PriceAddress, zone: tzinfo) -> Table:
    try:
        document = json.loads(file.text, parse_float=SpreadsheetNumber, parse_int=SpreadsheetNumber)
        columns = {"price": _column(document, address.price_field)}
        if address.day_field:
            columns["date"] = [_day(cell, zone) for cell in _column(document, address.day_field)]
    except (ValueError, RecursionError):
        raise FetchError(_("The reply is not valid JSON.")) from None
    if len({len(cells) for cells in columns.values()}) > 1:
        raise FetchError(_("The two fields do not find as many dates as prices."))
    return Table(file.name, ",", columns, array("I", range(len(columns["price"]))))


def _column(document: Any, path: str) -> list[str]:
    values = [document]
    for quoted, plain in _STEP.findall(path.removeprefix("$")):
        values = [child for value in values for child in _children(value, quoted or plain)]
    if not any(isinstance(value, str) for value in values):
        raise FetchError(_("The reply has no value at “%s”.") % path)
    return [_cell(value) for value in values]


def _children(value: Any, step: str) -> Iterator[Any]:
    """A step that leads nowhere gives None, so that dates and prices stay side by side."""
    if isinstance(value, dict) and step in {_EVERY, _EVERY_KEY}:
        yield from value if step == _EVERY_KEY else value.values()
    elif isinstance(value, dict):
        yield value.get(step)
    elif isinstance(value, list) and step == _EVERY:
        yield from value
    elif isinstance(value, list) and re.fullmatch(r"-?[0-9]{1,9}", step):
        yield value[int(step)] if -len(value) <= int(step) < len(value) else None
    else:
        yield None


def _cell(value: Any) -> str:
    if isinstance(value, SpreadsheetNumber):
        return value
    return value.strip() if isinstance(value, str) else ""


def _day(cell: str, zone: tzinfo) -> str:
    """JSON often counts seconds, or milliseconds, since 1970."""
    if not (count := re.fullmatch(r"([0-9]{9,10})(?:[0-9]{3})?(?:\.[0-9]*)?", cell)):
        return cell
    seconds = int(count[1])
    is_utc_midnight = seconds % 86400 == 0
    return datetime.fromtimestamp(seconds, UTC if is_utc_midnight else zone).date().isoformat()
