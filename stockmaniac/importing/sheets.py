"""A file as rows of cells: a spreadsheet's sheets, or a text cut at each possible separator."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Any

from django.utils.translation import gettext as _

from stockmaniac.importing.problems import UnreadableFileError

HEADER_WITHIN = 30
_SEPARATORS = ",;\t|"
_HEAD = 100_000
_CHARACTERS_AT_ONCE = 200_000

Line = tuple[int, list[str]]
"""A row's line number and its cells."""


class SpreadsheetNumber(str):
    """A cell that a spreadsheet holds as a number, so its point is certain."""

    __slots__ = ()


@lru_cache(maxsize=4096)
def heading(cell: str) -> str:
    """`To Portfolio`, `to-portfolio` and `toPortfolio` are all `to_portfolio`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", cell))
    return "_".join(words).casefold()


def headings(row: list[str]) -> list[str]:
    return [heading(cell[:100]) for cell in row]


def parts_of(text: str, start: int = 0) -> Iterator[str]:
    """Whole lines, a few thousand at a time."""
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS_AT_ONCE) + 1 or len(text)
        yield text[start:end]
        start = end


@dataclass(frozen=True, eq=False)
class Sheet:
    """Either a text with its separator, or a spreadsheet's cells."""

    name: str
    separator: str = ""
    text: str = ""
    cells: list[list[str]] | None = None

    @cached_property
    def first_rows(self) -> dict[int, list[str]]:
        """Those that may be the header, by their line."""
        if self.cells is None:
            lines = self._parse(self.text[:_HEAD], 0, strict=False)
        else:
            lines = self.lines()
        return dict(islice(((line, row) for line, row in lines if any(row)), HEADER_WITHIN))

    @cached_property
    def head(self) -> list[Line]:
        """The same, as headings."""
        return [(line, headings(row)) for line, row in self.first_rows.items()]

    def lines(self) -> Iterator[Line]:
        return self.cut(self.text, 0) if self.cells is None else enumerate(self.cells, 1)

    def cut(self, text: str, lines_before: int) -> Iterator[Line]:
        """The rows in a part of the text."""
        return self._parse(text, lines_before, strict=True)

    def _parse(self, text: str, before: int, *, strict: bool) -> Iterator[Line]:
        # In parts, since a StringIO takes four bytes for each character.
        lines = chain.from_iterable(map(io.StringIO, parts_of(text)))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line = 0
        try:
            for row in reader:
                if strict and reader.line_num > line + 1 and self._has_swallowed_rows(row):
                    raise csv.Error  # noqa: TRY301 - the same fault as one that csv finds
                yield before + line + 1, row
                line = reader.line_num
        except csv.Error:
            if strict:
                cause = _("A quotation mark opens here and is not closed, or a cell is too long.")
                raise UnreadableFileError(self.name, cause, before + line + 1) from None

    def _has_swallowed_rows(self, row: list[str]) -> bool:
        """A note may have several lines, but not lines that look like rows."""
        least = max(len(row) - 1, 2)
        return any(more.count(self.separator) >= least for c in row for more in c.split("\n")[1:])


def text_sheets(name: str, text: str) -> list[Sheet]:
    """The right separator will be the one that makes a known header."""
    head = text[:_HEAD]
    return [Sheet(name, each, text) for each in _SEPARATORS if each == "," or each in head]


def workbook_sheets(name: str, content: bytes) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return [
            Sheet(
                name if len(workbook.sheet_names) == 1 else f"{name}/{title}",
                cells=_cells(workbook.get_sheet_by_name(title, load_merged_cells=False)),
            )
            for title in workbook.sheet_names
        ]
    except CalamineError as error:
        raise UnreadableFileError(name, _("This spreadsheet cannot be read: %s") % error) from None


def _cells(sheet: Any) -> list[list[str]]:
    return [[_cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return SpreadsheetNumber(f"{cell:.15g}")
    return cell.isoformat() if isinstance(cell, date | time) else str(cell).strip()
