"""The native tables of portfolios, securities and transactions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import CONVERSIONS, Kind
from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.importing.cells import DASHES, NOTHING, Cells, parse_number
from stockmaniac.importing.currency_signs import (
    can_be,
    clearest,
    contradiction,
    currency_named,
    sign_in,
    sign_in_heading,
)
from stockmaniac.importing.dates import parse_time
from stockmaniac.importing.formulas import unescaped
from stockmaniac.importing.sheets import SpreadsheetNumber, heading
from stockmaniac.importing.statement import (
    NO_SECURITY,
    Identity,
    PortfolioRow,
    SecurityRow,
    Statement,
    TransactionRow,
    oldest_first,
)
from stockmaniac.importing.tables import Table
from stockmaniac.notation.currencies import currency_code
from stockmaniac.notation.numbers import POINT

AMOUNTS = ("price", "amount", "fee", "tax", "settled")
_COST_METHODS = {
    **dict.fromkeys(("hifo", "highest_cost"), "highest"),
    **dict.fromkeys(("specific", "chosen_lots"), "chosen"),
    "average_cost": "average",
}
_YES = dict.fromkeys(("yes", "y", "true", "1", "x", "on", "wahr", "ja", "vrai", "oui"), True)
_NO = dict.fromkeys(("no", "n", "false", "0", "off", "falsch", "nein", "faux", "non"), False)


def read_portfolios(pieces: Iterable[Cells], statement: Statement) -> None:
    for cells in pieces:
        columns: dict[str, Sequence[Any]] = {
            "tracks_cash": cells.read("tracks_cash", _flag, _("yes or no")),
            "archived": cells.read("archived", _flag, _("yes or no")),
            "cost_method": [
                _COST_METHODS.get(name, name)
                for name in map(heading, cells.table.column("cost_method"))
            ],
            "tax_sheltered": cells.read("tax_sheltered", _flag, _("yes or no")),
        }
        names = _texts(cells.table, "name")
        for row, values in _good_rows(cells, columns):
            statement.portfolios.append(PortfolioRow(cells.table.source(row), names[row], values))


def read_securities(pieces: Iterable[Cells], statement: Statement) -> None:
    for cells in pieces:
        columns: dict[str, Sequence[Any]] = {
            "name": _texts(cells.table, "name"),
            "currency": currencies(cells, "currency"),
            "multiplier": cells.numbers("multiplier"),
        }
        identities = _identities(cells.table)
        for row, values in _good_rows(cells, columns):
            statement.securities.append(
                SecurityRow(cells.table.source(row), identities[row], values)
            )


def read_transactions(pieces: Iterable[Cells], statement: Statement) -> None:
    statement.transactions += oldest_first(
        [row for cells in pieces for row in _transactions(cells)]
    )


def _transactions(cells: Cells) -> Iterator[TransactionRow]:
    table = cells.table
    kinds = cells.read("type", lambda text: Kind(heading(text)), _("one of: %s") % ", ".join(Kind))
    columns: dict[str, Sequence[Any]] = {
        "kind": kinds,
        "day": _needed(cells, "date", cells.days("date")),
        "time": _times(cells),
        **_quantities_and_ratios(cells, _needed(cells, "type", kinds)),
        **{name: cells.numbers(name) for name in AMOUNTS},
        "currency": named_currencies(cells, "currency", "price", "amount", "fee", "tax"),
        "settled_currency": named_currencies(cells, "settled_currency", "settled"),
        "acquired": cells.days("acquired"),
        "restated": restated_days(cells),
        "note": _texts(table, "note"),
        "cost_share": _shares(cells, "cost_share"),
        "lots": ["" if text in NOTHING else text for text in table.column("lots")],
    }
    successors = [Identity(_symbol(t)) if t else NO_SECURITY for t in table.column("to_symbol")]
    portfolios, receivers, references = (
        _texts(table, name) for name in ("portfolio", "to_portfolio", "id")
    )
    identities = _identities(table)
    for row, values in _good_rows(cells, columns):
        yield TransactionRow(
            table.source(row),
            portfolios[row],
            receivers[row],
            identities[row],
            values,
            references[row],
            successors[row],
        )


def _quantities_and_ratios(cells: Cells, kinds: Sequence[Kind | None]) -> dict[str, list[Any]]:
    """One column holds both. It is a ratio for splits, spin-offs and mergers."""
    texts, marks = cells.table.column("quantity"), cells.marks("quantity")
    columns: dict[str, list[Any]] = {"quantity": [None] * len(texts), "ratio": [None] * len(texts)}
    for row, (kind, text) in enumerate(zip(kinds, texts, strict=True)):
        try:
            if text not in NOTHING and (kind is Kind.SPLIT or kind in CONVERSIONS):
                columns["ratio"][row] = (
                    POINT if isinstance(text, SpreadsheetNumber) else marks
                ).parse_ratio(text)
            elif text not in NOTHING:
                columns["quantity"][row] = parse_number(text, marks)
        except ValueError:
            cells.refuse(row, _("quantity “%s” is not a number, or a ratio like 1:10.") % text[:60])
    return columns


def _shares(cells: Cells, name: str) -> list[Decimal | None]:
    def share(text: str) -> Decimal:
        # Below one or in per cent, a comma can only be the decimal mark.
        number = parse_number(text.removesuffix("%").replace(",", "."), POINT)
        return number / 100 if text.endswith("%") else number

    return cells.read(name, share, _("a share like 0.2 or 20 per cent"))


def _times(cells: Cells) -> list[time | None]:
    def time_alone(text: str) -> time:
        if (found := parse_time(text)) is None:
            raise ValueError(text)
        return found

    # Spreadsheets add midnight to a plain date, so in the date's cell that is no time.
    within = cells.read("date", parse_time, _("a date like 2024-12-31"))
    apart = cells.read("time", time_alone, _("a time like 15:30"))
    return [
        own or (None if other == time.min else other)
        for own, other in zip(apart, within, strict=True)
    ]


def restated_days(cells: Cells) -> list[date | None]:
    def restated_through(text: str) -> date:
        if len(text) >= len("2024-12-31"):
            return date.fromisoformat(text[:10])
        return timezone.localdate() if _flag(text) else AS_TRADED

    return cells.read("restated", restated_through, _("yes, no or a date like 2024-12-31"))


def _good_rows(
    cells: Cells, columns: Mapping[str, Sequence[Any]]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with its filled values."""
    rows: list[dict[str, Any]] = [{} for _line in cells.table.lines]
    for name, values in columns.items():
        for row, value in zip(rows, values, strict=True):
            if value is not None and (value or not isinstance(value, str)):
                row[name] = value
    return (each for each in enumerate(rows) if each[0] not in cells.bad_rows)


def _needed(cells: Cells, name: str, values: list[Any]) -> list[Any]:
    if None in values:
        for row in (row for row, value in enumerate(values) if value is None):
            cells.refuse(row, _("The %s is missing.") % name)
    return values


def _texts(table: Table, name: str) -> list[str]:
    return [text and unescaped(text) for text in table.column(name)]


def _symbol(text: str) -> str:
    return "" if text in DASHES else unescaped(text)


def _identities(table: Table) -> list[Identity]:
    return [
        Identity(_symbol(symbol), "" if isin in NOTHING else isin.upper())
        for symbol, isin in zip(table.column("symbol"), table.column("isin"), strict=True)
    ]


def currencies(cells: Cells, name: str) -> list[str]:
    return [code or "" for code in cells.read(name, currency_code, "")]


def named_currencies(cells: Cells, column: str, *figures: str) -> list[str]:
    """Each row's, from this column or from the signs at these figures. They must agree."""
    named = [code or "" for code in cells.read(column, currency_named, "")]
    for name in figures:
        texts, title = cells.table.columns.get(name, ()), cells.table.title(name)
        headed = sign_in_heading(title)
        for row, text in enumerate(texts if may_have_signs(cells.table, name) else ()):
            for sign in filter(None, () if text in NOTHING else (headed, sign_in(text))):
                if named[row] and not can_be(sign, named[row]):
                    cells.refuse(row, contradiction(title, sign, named[row]))
                named[row] = clearest(named[row], sign) or sign
    return named


def may_have_signs(table: Table, name: str) -> bool:
    text = "".join(table.columns.get(name, ())).encode(errors="replace")
    return bool(text.translate(None, b"0123456789.,- ") or sign_in_heading(table.title(name)))


def _flag(text: str) -> bool:
    flag = (_YES | _NO).get(text.casefold())
    if flag is None:
        raise ValueError(text)
    return flag
