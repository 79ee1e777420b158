"""Tables as people save them: any separator, encoding or spreadsheet, with titles and totals."""

import csv
import io
import re
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from itertools import islice
from typing import Any

from bs4 import UnicodeDammit
from django.utils.translation import gettext as _

from stockmaniac.importing.files import File
from stockmaniac.importing.problems import Problem, Source, UnreadableFileError

MOST_ROWS = 15_000_000
HEADER_WITHIN = 30
_SEPARATORS = ",;\t|"
_CHUNK = 20_000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_TOTALS = re.compile(
    r"(grand |sub ?)?(totals?|sum|summe|gesamt|totaal|totale|somme|suma):?", re.IGNORECASE
)

Row = list[str]
IsHeader = Callable[[Sequence[str]], bool]


class SpreadsheetNumber(str):
    """A cell that a spreadsheet holds as a number, so its point is certain."""

    __slots__ = ()


@dataclass
class Table:
    """Cells by column, without the spaces around them. Headings are as `heading` gives them."""

    file: str
    separator: str
    columns: dict[str, list[str]]
    lines: "array[int]" = field(default_factory=lambda: array("I"))
    problems: list[Problem] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, name: str) -> list[str]:
        """A column's cells; empty ones where the file has no such column."""
        return self.columns.get(name) or [""] * len(self)

    def source(self, row: int) -> Source:
        return Source(self.file, self.lines[row])


def heading(cell: str) -> str:
    """`To Portfolio`, `to-portfolio` and `toPortfolio` are all `to_portfolio`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", cell))
    return "_".join(words).casefold()


def read_tables(file: File, is_header: IsHeader) -> list[Table]:
    """The file's tables whose headings pass the test: one at most, or one for each sheet."""
    if file.is_zipped or file.content.startswith(_OLD_EXCEL):
        found = (_table(name, "", enumerate(rows, 1), is_header) for name, rows in _sheets(file))
        return [table for table in found if table is not None]
    text = (
        UnicodeDammit(file.content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    )
    # The right separator is the one that makes a known header.
    for separator in _SEPARATORS:
        if _find_header(_csv_rows(file, text[:100_000], separator, strict=False), is_header):
            table = _table(
                file.name, separator, _csv_rows(file, text, separator, strict=True), is_header
            )
            return [] if table is None else [table]
    return []


def _csv_rows(file: File, text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, Row]]:
    lines = io.StringIO(text.rstrip("\x1a\0"), newline=None)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for row in reader:
            if strict and reader.line_num > line + 1:
                _refuse_runaway_quote(file, row, separator, line + 1)
            yield line + 1, row
            line = reader.line_num
    except csv.Error:
        if strict:
            raise UnreadableFileError(file.name, _unclosed_quote(), line + 1) from None


def _refuse_runaway_quote(file: File, row: Row, separator: str, line: int) -> None:
    """A note may have several lines, but lines that look like rows were swallowed by a quote."""
    for cell in row:
        if any(more.count(separator) >= max(len(row) - 1, 2) for more in cell.split("\n")[1:]):
            raise UnreadableFileError(file.name, _unclosed_quote(), line)


def _unclosed_quote() -> str:
    return _("A quotation mark opens here and is not closed.")


def _sheets(file: File) -> Iterator[tuple[str, list[Row]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            label = file.name if len(workbook.sheet_names) == 1 else f"{file.name}/{name}"
            yield label, [[_cell_text(cell) for cell in row] for row in rows]
    except CalamineError as error:
        raise UnreadableFileError(
            file.name, _("This spreadsheet cannot be read: %s") % error
        ) from None


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return SpreadsheetNumber(f"{cell:.15g}")
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def _find_header(rows: Iterable[tuple[int, Row]], is_header: IsHeader) -> tuple[int, Row] | None:
    candidates = islice(((line, row) for line, row in rows if any(row)), HEADER_WITHIN)
    return next(
        (each for each in candidates if is_header([heading(cell) for cell in each[1]])), None
    )


def _table(
    name: str, separator: str, rows: Iterator[tuple[int, Row]], is_header: IsHeader
) -> Table | None:
    found = _find_header(rows, is_header)
    if found is None:
        return None
    line, header = found
    headings = [heading(cell) for cell in header]
    for twice in (each for each in headings if each and headings.count(each) > 1):
        raise UnreadableFileError(name, _("Two columns are called “%s”.") % twice, line)
    table = Table(name, separator, {each: [] for each in headings if each})
    while chunk := list(islice(rows, _CHUNK)):
        _add_rows(table, header, headings, chunk)
        if len(table) > MOST_ROWS:
            raise UnreadableFileError(name, _("It is over the limit of %d rows.") % MOST_ROWS)
    return table


def _add_rows(table: Table, header: Row, headings: Row, chunk: list[tuple[int, Row]]) -> None:
    width = len(header)
    # Most rows begin with a digit and are whole; only the others need a closer look.
    kept = [
        (line, row)
        for line, row in chunk
        if (len(row) == width and row[0][:1].isdigit()) or _tidy_row(table, header, line, row)
    ]
    if not kept:
        return
    lines, rows = zip(*kept, strict=True)
    table.lines.extend(lines)
    for name, cells in zip(headings, zip(*rows, strict=True), strict=True):
        if name and table.separator:
            stripped = map(str.strip, cells)
            # Sharing equal texts keeps millions of prices' days and symbols small.
            table.columns[name].extend(stripped if name == "close" else map(sys.intern, stripped))
        elif name:
            table.columns[name].extend(
                c if isinstance(c, SpreadsheetNumber) else c.strip() for c in cells
            )


def _tidy_row(table: Table, header: Row, line: int, row: Row) -> bool:
    """Bring a row to the header's width, and say whether it holds data."""
    filled = [text for cell in row if (text := cell.strip())]
    if not filled or row == header or filled[0].startswith("#"):
        return False
    if _TOTALS.fullmatch(filled[0]) and not any(
        re.search(r"[^\W\d]{2}|\d[-/]\d", c) for c in filled[1:]
    ):
        return False
    if any(cell.strip() for cell in row[len(header) :]):
        cause = _("It has more cells than the header. Is a “%s” inside a cell without quotes?")
        table.problems.append(Problem(Source(table.file, line), cause % table.separator))
        return False
    row[:] = row[: len(header)] + [""] * (len(header) - len(row))
    return True
