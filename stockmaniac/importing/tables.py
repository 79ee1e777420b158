"""Tables as people save them: any separator, encoding or spreadsheet, with titles and totals."""

import re
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, islice

from django.utils.translation import gettext as _

from stockmaniac.importing.files import File
from stockmaniac.importing.problems import Problem, Source, UnreadableFileError
from stockmaniac.importing.sheets import Line, Sheet, heading

MOST_ROWS = 15_000_000
MOST_COLUMNS = 1000
_ROWS_AT_ONCE = 20_000
_CHARACTERS_AT_ONCE = 200_000
_TOTALS = re.compile(
    r"(grand |sub ?|transactions )?(totals?|sum|summe|gesamt|totaal|totale|somme|suma):?",
    re.IGNORECASE,
)
_WORD_OR_DAY = re.compile(r"[^\W\d]{2}|\d[-/]\d|\d\.\d\d?\.\d|^\d{8}$")

IsHeader = Callable[[Sequence[str]], bool]


@dataclass
class Table:
    """Cells by column, without the spaces around them.

    Headings are as `heading` gives them. A column without one is named by its number: `#3`.
    """

    file: str
    separator: str
    columns: dict[str, list[str]]
    lines: "array[int]" = field(default_factory=lambda: array("I"))
    problems: list[Problem] = field(default_factory=list)
    asides: list[int] = field(default_factory=list)
    """The lines of totals and comments."""

    @classmethod
    def of(cls, file: str, records: Sequence[tuple[int, Mapping[str, str]]]) -> "Table":
        """From the elements of XML or JSON, each with its line or number."""
        names = list(dict.fromkeys(name for _line, cells in records for name in cells))
        if len(names) > MOST_COLUMNS:
            raise UnreadableFileError(file, _("It is over the limit of %d columns.") % MOST_COLUMNS)
        columns = {
            name: [cells.get(name, "") for _line, cells in records] for name in ["#", *names]
        }
        return cls(file, ",", columns, array("I", [line for line, _cells in records]))

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, name: str) -> list[str]:
        """A column's cells; empty ones where the file has no such column."""
        return self.columns.get(name) or [""] * len(self)

    def source(self, row: int) -> Source:
        return Source(self.file, self.lines[row])


def read_tables(file: File, is_header: IsHeader) -> list[Table]:
    """The file's tables whose headings pass the test: one at most, or one for each sheet."""
    tables = []
    for sheet, (line, headings) in _headed_sheets(file, is_header):
        for twice in (each for each in headings if each and headings.count(each) > 1):
            raise UnreadableFileError(sheet.name, _("Two columns are called “%s”.") % twice, line)
        filler = _Filler(sheet, headings)
        if sheet.separator and '"' not in sheet.text:
            filler.add_unquoted_text(line)
        else:
            filler.add_lines(_after(line, sheet))
        tables.append(filler.table)
    return tables


def read_sections(file: File, is_header: IsHeader) -> list[Table]:
    """The same for files in which a further header starts a further table."""
    tables = []
    for sheet, (line, headings) in _headed_sheets(file, is_header):
        sections: list[tuple[list[str], list[Line]]] = [(headings, [])]
        for number, row in _after(line, sheet):
            is_data = not row or row[0][:1].isdigit() or len(row) > MOST_COLUMNS
            if not is_data and is_header(names := [heading(cell[:100]) for cell in row]):
                sections.append((names, []))
            else:
                sections[-1][1].append((number, row))
        for names, lines in sections:
            filler = _Filler(sheet, names)
            filler.add_lines(iter(lines))
            tables.append(filler.table)
    return tables


def _headed_sheets(file: File, is_header: IsHeader) -> Iterator[tuple[Sheet, Line]]:
    for sheet in file.sheets:
        narrow = (each for each in sheet.head if len(each[1]) <= MOST_COLUMNS)
        if header := next((each for each in narrow if is_header(each[1])), None):
            yield sheet, header
            if sheet.separator:
                return


def _after(line: int, sheet: Sheet) -> Iterator[Line]:
    return dropwhile(lambda each: each[0] <= line, sheet.lines())


class _Filler:
    """Puts a sheet's rows into a table's columns."""

    def __init__(self, sheet: Sheet, headings: list[str]) -> None:
        self.sheet, self.headings = sheet, headings
        self.table = Table(sheet.name, sheet.separator, {})
        for number, name in enumerate(headings, 1):
            self.table.columns[
                name if name and name not in self.table.columns else f"#{number}"
            ] = []

    def add_lines(self, lines: Iterator[Line]) -> None:
        while chunk := list(islice(lines, _ROWS_AT_ONCE)):
            if kept := [(line, row) for line, row in chunk if self._tidy(line, row)]:
                numbers, rows = zip(*kept, strict=True)
                self._extend(numbers, zip(*rows, strict=True), has_spaces=True)

    def add_unquoted_text(self, line: int) -> None:
        """Long price lists have no quotes, and cutting them whole is several times faster."""
        text, start = self.sheet.text, 0
        for _line in range(line):
            start = text.find("\n", start) + 1 or len(text)
        while start < len(text):
            end = text.find("\n", start + _CHARACTERS_AT_ONCE) + 1 or len(text)
            part = text[start:end]
            count = part.count("\n")
            if columns := self._regular_columns(part, count):
                has_spaces = " " in part or "\t" in part or not part.isascii()
                self._extend(range(line + 1, line + count + 1), columns, has_spaces=has_spaces)
            else:
                self.add_lines(self.sheet.cut(part, line))
            start, line = end, line + count

    def _regular_columns(self, part: str, count: int) -> list[list[str]] | None:
        """The columns, if every line is whole and holds data."""
        separator, step = self.sheet.separator, len(self.headings) + 1
        cells = part.replace("\n", f"{separator}\n{separator}").split(separator)
        if cells.pop() or len(cells) != count * step or set(cells[step - 1 :: step]) != {"\n"}:
            return None
        columns = [cells[place::step] for place in range(step - 1)]
        all_begin_with_digits = min(columns[0]) >= "0" and max(columns[0])[0] <= "9"
        is_data = all_begin_with_digits or all(map(self._begins_data, set(columns[0])))
        return columns if is_data else None

    def _begins_data(self, cell: str) -> bool:
        return cell[:1].isdigit() or (
            cell[:1].isalpha()
            and not _TOTALS.fullmatch(cell.strip())
            and heading(cell[:100]) != self.headings[0]
        )

    def _extend(
        self, lines: Iterable[int], columns: Iterable[Iterable[str]], *, has_spaces: bool
    ) -> None:
        self.table.lines.extend(lines)
        if len(self.table) > MOST_ROWS:
            cause = _("It is over the limit of %d rows.") % MOST_ROWS
            raise UnreadableFileError(self.sheet.name, cause)
        for (name, column), given in zip(self.table.columns.items(), columns, strict=True):
            if not self.sheet.separator:
                column.extend(given)
                continue
            cells = map(str.strip, given) if has_spaces else given
            # Sharing equal texts keeps millions of prices' days and symbols small.
            column.extend(cells if name == "close" else map(sys.intern, cells))

    def _tidy(self, line: int, row: list[str]) -> bool:
        """Bring a row to the header's width, and say whether it holds data."""
        width = len(self.headings)
        if len(row) == width and self._begins_data(row[0]):
            return True
        filled = [text for cell in row if (text := cell.strip())]
        if not filled or [heading(cell[:100]) for cell in row] == self.headings:
            return False
        if _is_aside(filled, is_whole=len(row) == width):
            self.table.asides.append(line)
            return False
        if any(cell.strip() for cell in row[width:]):
            cause = _("It has more cells than the header. Is a “%s” inside a cell without quotes?")
            source = Source(self.sheet.name, line)
            self.table.problems.append(Problem(source, cause % self.sheet.separator))
            return False
        row[:] = row[:width] + [""] * (width - len(row))
        return True


def _is_aside(filled: list[str], *, is_whole: bool) -> bool:
    """Whether it is a comment or a total. A portfolio may be called #1, and a share SUM."""
    first, *others = filled
    if first.startswith(("#", "```")):
        return not is_whole or not others
    figures = [cell for cell in filled if not _TOTALS.fullmatch(cell)]
    return len(figures) < len(filled) and not any(map(_WORD_OR_DAY.search, figures))
