"""What DEGIRO's two files share. Their headings are in any language, so columns go by place."""

from decimal import Decimal
from itertools import product

from stockmaniac.accounting.money import ONE
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.dates import DateOrder
from stockmaniac.importing.events import BOND, OPTION
from stockmaniac.importing.journal import Journal, Origin
from stockmaniac.importing.rows import Row
from stockmaniac.importing.tables import Table
from stockmaniac.notation.numbers import plain

ORIGIN = Origin("DEGIRO", Conventions(dates=DateOrder.DAY_FIRST), newest_first=True)


def money(row: Row, name: str) -> tuple[Decimal | None, str]:
    """An amount and its currency: in two columns, either way round, or with it in the heading."""
    beside = row.beside(name)
    if not beside.startswith("#"):
        return row.optional(name), name[-3:].upper()
    amount, currency = (beside, name) if row[name].isalpha() else (name, beside)
    return row.optional(amount), row.currency(currency)


def trade_reference(order: str, quantity: Decimal) -> str:
    """The same in both of DEGIRO's files, so that importing both books a trade once."""
    return order and f"{order} {plain(quantity)}"


def rows_of(journal: Journal, table: Table) -> list[Row]:
    """A long cell wraps on to a row that is otherwise empty."""
    days, *others = table.columns.values()
    wrapped = {row for row in range(1, len(table)) if not days[row] and days[row - 1]}
    for row, cells in product(wrapped, others):
        cells[row - 1] += cells[row]
    lines = {table.lines[row] for row in wrapped}
    return [row for row in journal.rows(table) if row.source.line not in lines]


def multiplier_between(by_price: Decimal, worth: Decimal | None) -> Decimal:
    """Nothing but their amounts tells bonds and options from shares."""
    fitting = (
        each for each in (BOND, OPTION) if worth and abs(abs(by_price * each / worth) - 1) < BOND
    )
    return next(fitting, ONE)
