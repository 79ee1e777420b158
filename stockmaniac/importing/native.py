"""StockManiac's own five tables. Each is known by its headings, whatever the file is called."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import chain
from typing import NamedTuple

from django.utils.translation import gettext as _

from stockmaniac.importing.cells import Cells, Conventions
from stockmaniac.importing.files import File
from stockmaniac.importing.headings import SUMMED
from stockmaniac.importing.native_records import (
    AMOUNTS,
    read_portfolios,
    read_securities,
    read_transactions,
)
from stockmaniac.importing.native_series import read_prices, read_rates
from stockmaniac.importing.problems import UnreadableFileError
from stockmaniac.importing.roles import role_of
from stockmaniac.importing.statement import Statement
from stockmaniac.importing.tables import Table, read_in_pieces

NATIVE = "StockManiac"
_MONEY = ("amount", "fee", "tax", "settled")
_NUMBERS = ("quantity", *AMOUNTS, "multiplier", "close", "rate")
TRANSACTION_COLUMNS = (
    *("date", "type", "portfolio", "symbol", "isin", "quantity", *AMOUNTS, "currency"),
    *("settled_currency", "to_portfolio", "to_symbol", "cost_share", "acquired", "time", "lots"),
    *("restated", "note", "id"),
)
_DATED = frozenset({"date", "type", "quantity", "close", "price", "amount"})


def read_native(file: File, said: Conventions, statement: Statement) -> bool:
    is_native = False
    for pieces in read_in_pieces(file, lambda headings: _layout(headings) is not None):
        read_native_table(pieces, said, statement)
        statement.formats[file.name], is_native = NATIVE, True
    return is_native


def native_headings(file: File) -> set[str]:
    """Those of its first native table; none if it has none."""
    heads = (names for sheet in file.sheets for _line, names in sheet.head)
    return set(filter(None, next(filter(_layout, heads), ())))


def read_native_table(pieces: Iterable[Table], said: Conventions, statement: Statement) -> None:
    first = next(tables := iter(pieces))
    layout = _layout([name for name in first.columns if not name.startswith("#")])
    if layout is None:
        raise UnreadableFileError(first.file, _("Its headings are not those of a native table."))
    _note_unknown_columns(first, layout, statement)
    cells = Cells(first, said, _NUMBERS, ("date", "acquired"), money=_MONEY)

    def each_piece() -> Iterator[Cells]:
        asides = []
        for table in chain([first], tables):
            cells.go_on_with(table)
            yield cells
            statement.problems += [*table.problems, *cells.bad_rows.values()]
            asides += table.asides
        statement.pass_over(first.file, asides, _("totals or comments"))

    layout.read(each_piece(), statement)


class _Layout(NamedTuple):
    needed: set[str]
    known: Collection[str]
    read: Callable[[Iterable[Cells], Statement], None]


_LAYOUTS = (
    _Layout({"date", "type"}, TRANSACTION_COLUMNS, read_transactions),
    _Layout({"date", "base", "quote", "rate"}, (), read_rates),
    _Layout({"date", "symbol", "close"}, ("isin", "restated", "currency"), read_prices),
    _Layout({"date", "isin", "close"}, ("restated", "currency"), read_prices),
    _Layout({"symbol"}, ("name", "currency", "isin", "multiplier"), read_securities),
    _Layout({"isin"}, ("name", "currency", "multiplier"), read_securities),
    _Layout({"name"}, ("tracks_cash", "cost_method", "archived", "tax_sheltered"), read_portfolios),
)


def _layout(headings: Sequence[str]) -> _Layout | None:
    """The table that these headings are of. Most of them must be its own."""
    names = set(filter(None, headings))
    for layout in _LAYOUTS:
        known = names & {*layout.needed, *layout.known}
        # Prices come with opens, highs and volumes, and their three columns are proof enough.
        mostly_known = len(known) > len(names - known) or len(layout.needed) > 2
        if layout.needed <= names and mostly_known and ("date" in known or not names & _DATED):
            return layout
    return None


def _note_unknown_columns(table: Table, layout: _Layout, statement: Statement) -> None:
    known = {*layout.needed, *layout.known}
    unknown = [name for name, cells in table.columns.items() if name not in known and any(cells)]
    for name in unknown:
        # A misspelt "fee" must not make the fees vanish.
        charges = ({role_of(name)} & SUMMED & known) - table.columns.keys()
        for meant in charges or get_close_matches(name, known - table.columns.keys(), 1, 0.8):
            cause = _(
                "There is a column “%(name)s”. If it is “%(meant)s”, rename it; if not, remove it."
            )
            raise UnreadableFileError(
                table.file, cause % {"name": table.title(name), "meant": meant}
            )
    statement.leave_unread(table.file, list(map(table.title, unknown)))
