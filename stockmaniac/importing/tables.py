"""Tables as people save them: any separator, encoding or spreadsheet, with titles and totals."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile, islice

from django.utils.translation import gettext as _

from stockmaniac.importing.currency_signs import without_sign
from stockmaniac.importing.files import File
from stockmaniac.importing.problems import Problem, Source, UnreadableFileError
from stockmaniac.importing.sheets import Line, Sheet, heading, headings, parts_of

MOST_ROWS = 15_000_000
MOST_COLUMNS = 1000
_ROWS_AT_ONCE = 20_000
_ROWS_A_PIECE = 100_000
_TOTALS = re.compile(
    r"(grand |sub ?|transactions )?(totals?|sum|summe|gesamt|totaal|totale|totalt|somme"
    r"|summ?a|razem|gesamtsumme|zwischensumme):?",
    re.IGNORECASE,
)
_DAY = re.compile(r"\d[-/]\d|\d\.\d\d?\.\d|^(19|20)\d\d[01]\d[0-3]\d$")
_WORD = re.compile(r"[^\W\d]{2}")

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
    titles: dict[str, str] = field(default_factory=dict)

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

    def renamed(self, names: Sequence[str]) -> "Table":
        """With another name for each column, such as its English one."""
        pairs = list(zip(names, self.columns, strict=True))
        return replace(
            self,
            columns={new: self.columns[old] for new, old in pairs},
            titles={new: self.title(old) for new, old in pairs},
        )

    def title(self, name: str) -> str:
        """A column's heading as the file spells it."""
        return self.titles.get(name) or name

    def source(self, row: int) -> Source:
        return Source(self.file, self.lines[row])


def read_tables(file: File, is_header: IsHeader) -> list[Table]:
    """The file's tables whose headings pass the test: one at most, or one for each sheet."""
    return [whole for pieces in read_in_pieces(file, is_header, MOST_ROWS + 1) for whole in pieces]


def read_in_pieces(
    file: File, is_header: IsHeader, rows: int = _ROWS_A_PIECE
) -> Iterator[Iterator[Table]]:
    """Each of these tables as a series of short ones, so that millions of rows fit the memory."""
    for sheet, (line, names) in _headed_sheets(file, is_header):
        for twice in (each for each in names if each and names.count(each) > 1):
            raise UnreadableFileError(sheet.name, _("Two columns are called “%s”.") % twice, line)
        yield _Filler(sheet, sheet.first_rows[line]).pieces_after(line, rows)


def read_sections(file: File, is_header: IsHeader) -> list[Table]:
    """The tables of a file in which a further header starts a further table."""
    tables = []
    for sheet, (line, _names) in _headed_sheets(file, is_header):
        sections: list[tuple[list[str], list[Line]]] = [(sheet.first_rows[line], [])]
        for number, row in _after(line, sheet):
            is_data = not row or row[0][:1].isdigit() or len(row) > MOST_COLUMNS
            if not is_data and is_header(headings(row)):
                sections.append((row, []))
            else:
                sections[-1][1].append((number, row))
        for header, lines in sections:
            filler = _Filler(sheet, header)
            filler.add_lines(lines)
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

    def __init__(self, sheet: Sheet, header: list[str]) -> None:
        self.sheet, self.headings = sheet, headings(header)
        self._titles: dict[str, str] = {}
        for number, (name, title) in enumerate(zip(self.headings, header, strict=True), 1):
            is_own = name and name not in self._titles
            self._titles[name if is_own else f"#{number}"] = title.strip()[:100] if is_own else ""
        self._count = 0
        self.table = self._empty_table()

    def pieces_after(self, line: int, rows: int) -> Iterator[Table]:
        """At least one."""
        is_plain = self.sheet.separator and '"' not in self.sheet.text
        for _batch in self._add_unquoted_text(line) if is_plain else self._add_batches(line):
            if len(self.table) >= rows:
                yield self.table
                self.table = self._empty_table()
        yield self.table

    def add_lines(self, lines: Iterable[Line]) -> None:
        if kept := [(line, row) for line, row in lines if self._tidy(line, row)]:
            numbers, rows = zip(*kept, strict=True)
            self._extend(numbers, zip(*rows, strict=True), has_spaces=bool(self.sheet.separator))

    def _empty_table(self) -> Table:
        columns: dict[str, list[str]] = {name: [] for name in self._titles}
        return Table(self.sheet.name, self.sheet.separator, columns, titles=self._titles)

    def _add_batches(self, line: int) -> Iterator[None]:
        lines = _after(line, self.sheet)
        while batch := list(islice(lines, _ROWS_AT_ONCE)):
            self.add_lines(batch)
            yield

    def _add_unquoted_text(self, line: int) -> Iterator[None]:
        """Long price lists have no quotes, and cutting them whole is several times faster."""
        text, start = self.sheet.text, 0
        for _line in range(line):
            start = text.find("\n", start) + 1 or len(text)
        for part in parts_of(text, start):
            count = part.count("\n")
            if columns := self._regular_columns(part, count):
                has_spaces = " " in part or "\t" in part or not part.isascii()
                self._extend(range(line + 1, line + count + 1), columns, has_spaces=has_spaces)
            else:
                self.add_lines(self.sheet.cut(part, line))
            line += count
            yield

    def _regular_columns(self, part: str, count: int) -> list[list[str]] | None:
        """The columns, if every line is whole and holds data."""
        separator, step = self.sheet.separator, len(self.headings) + 1
        cells = part.replace("\n", f"{separator}\n{separator}").split(separator)
        if (
            not count
            or cells.pop()
            or len(cells) != count * step
            or cells[step - 1 :: step] != ["\n"] * count
        ):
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
        self, lines: Sequence[int], columns: Iterable[Iterable[str]], *, has_spaces: bool
    ) -> None:
        self._count += len(lines)
        if self._count > MOST_ROWS:
            cause = _("It is over the limit of %d rows.") % MOST_ROWS
            raise UnreadableFileError(self.sheet.name, cause)
        self.table.lines.extend(lines)
        for column, cells in zip(self.table.columns.values(), columns, strict=True):
            column.extend(map(str.strip, cells) if has_spaces else cells)

    def _tidy(self, line: int, row: list[str]) -> bool:
        """Bring a row to the header's width, and say whether it holds data."""
        width = len(self.headings)
        if len(row) == width and self._begins_data(row[0]):
            return True
        filled = [text for cell in row if (text := cell.strip())]
        if not filled or headings(row) == self.headings:
            return False
        if _is_aside(filled, is_whole=len(row) == width) or self._has_total_for_a_day(row):
            self.table.asides.append(line)
            return False
        if any(cell.strip() for cell in row[width:]):
            cause = _("It has more cells than the header. Is a “%s” inside a cell without quotes?")
            source = Source(self.sheet.name, line)
            self.table.problems.append(Problem(source, cause % self.sheet.separator))
            return False
        row[:] = row[:width] + [""] * (width - len(row))
        return True

    def _has_total_for_a_day(self, row: list[str]) -> bool:
        """Where the other rows have their day, the word cannot be the name of a share."""
        if not _TOTALS.fullmatch(row[0].strip()) or any(map(_DAY.search, row)):
            return False
        firsts = [each[0] for each in self.sheet.first_rows.values() if any(each[1:])]
        return 2 * sum(bool(_DAY.search(cell)) for cell in firsts) >= max(len(firsts) - 2, 1)


def _is_aside(filled: list[str], *, is_whole: bool) -> bool:
    """Whether it is a comment or a total. A portfolio may be called #1, and a share SUM."""
    first, *others = filled
    if first.startswith(("#", "```")):
        return not is_whole or not others
    figures = [cell for cell in filled if not _TOTALS.fullmatch(cell)]
    return len(figures) < len(filled) and not any(
        _WORD.search(without_sign(cell) or cell) or _DAY.search(cell) for cell in figures
    )
