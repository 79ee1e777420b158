"""Recognise each file by its content, and read them all into one statement."""

import io
from collections.abc import Container, Iterable, Mapping
from typing import IO, NamedTuple

from django.utils.translation import gettext as _

from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.columns import Grid, Layout, UnmappedError
from stockmaniac.importing.exports import Export
from stockmaniac.importing.files import File, refuse_if_too_large, unpacked
from stockmaniac.importing.headings import SUMMED
from stockmaniac.importing.mapped import read_mapped
from stockmaniac.importing.native import TRANSACTION_COLUMNS, native_headings, read_native
from stockmaniac.importing.problems import UnreadableFileError
from stockmaniac.importing.statement import FORMATS, Statement

Upload = File | Export

_FIGURES = (
    "symbol",
    "quantity",
    "price",
    "amount",
    "total",
    "debit",
    "credit",
    "fee",
    "tax",
    "currency",
)
_ONLY_NATIVE = ("settled", "to_portfolio", "to_symbol", "acquired", "restated", "lots")


class Layouts(NamedTuple):
    """How the user wants tables read that are of no known format."""

    by_signature: Mapping[str, Layout] = {}
    said: Layout = Layout()
    """Corrections for any table that has these columns."""

    def of(self, grid: Grid) -> tuple[Layout, bool]:
        """The layout, and whether it is the user's own."""
        layout = self.by_signature.get(grid.signature) or grid.proposal()
        named = self.said.headings
        if not named <= set(grid.headings) or self.said == Layout():
            return grid.completed(layout), grid.signature in self.by_signature
        kept = Layout.of((pair for pair in layout.pairs if pair[1] not in named), {}).columns
        columns = {role: name for role, name in (kept | self.said.columns).items() if name}
        corrected = grid.completed(Layout(columns, layout.types | self.said.types))
        is_meant = not corrected.lists_positions or "quantity" in self.said.columns
        return corrected, is_meant and not corrected.lack


def opened(name: str, stream: IO[bytes]) -> Upload:
    """An export stays in its stream, since its documents may be larger than the memory."""
    if export := Export.open(name, stream):
        return export
    refuse_if_too_large(name, stream.seek(0, io.SEEK_END))
    stream.seek(0)
    return File(name, stream.read())


def read_files(
    uploads: Iterable[Upload],
    said: Conventions,
    permitted: Container[str],
    layouts: Layouts = Layouts(),  # noqa: B008 - a tuple
) -> Statement:
    """This touches no book, so it runs before the write lock is taken."""
    statement, files = Statement(), []
    for upload in uploads:
        found = upload
        if isinstance(upload, File) and upload.is_zipped:
            found = Export.open(upload.name, io.BytesIO(upload.content)) or upload
        if isinstance(found, Export):
            found.read(statement)
        else:
            files.append(found)
    formats = FORMATS.permitted(permitted)
    for file in unpacked(files):
        if not file.content or file.content.isspace():
            raise UnreadableFileError(file.name, _("It is empty."))
        if not any(read(file, said, statement) for read in formats):
            _read_table(file, said, statement, layouts)
        file.forget_text()
    statement.originals = [file for file in files if statement.has_records_of(file.name)]
    return statement


def _read_table(file: File, said: Conventions, statement: Statement, layouts: Layouts) -> None:
    """The native tables have the loosest headings, so they come after the formats."""
    native = native_headings(file)
    may_be_foreign = not native or ("type" in native and layouts != Layouts())
    grid = Grid.of(file) if may_be_foreign or _has_foreign_figures(native) else None
    layout, is_own = layouts.of(grid) if grid else (Layout(), False)
    is_foreign = not native or is_own or _adds_figures(layout, native)
    doubt = grid.doubt(layout) if grid and not is_own and not layout.lack else ""
    if grid and is_foreign and not layout.lack and not doubt:
        read_mapped(file, grid, layout, said, statement)
    elif grid and is_foreign and doubt:
        cause = _("Its format is not known, and it is not clear what the column “%s” holds.")
        raise UnmappedError(grid, cause % grid.spelling(doubt))
    elif not read_native(file, said, statement):
        cause = _(
            "Its format is not known: it is no broker's or tracker's file that can be read. "
            "A table of your own needs a header: date and type for transactions; "
            "date, symbol and close for prices; date, base, quote and rate for rates; "
            "symbol, name and currency for securities; name for portfolios."
        )
        raise UnmappedError(grid, cause) if grid else UnreadableFileError(file.name, cause)


def _has_foreign_figures(native: set[str]) -> bool:
    return "close" not in native and "rate" not in native and bool(native - {*TRANSACTION_COLUMNS})


def _adds_figures(layout: Layout, native: set[str]) -> bool:
    """Whether a table that looks native has a needed column under another name, as `Shares`."""
    return native.isdisjoint(_ONLY_NATIVE) and any(
        name not in TRANSACTION_COLUMNS
        and (role in SUMMED or role not in native & {*TRANSACTION_COLUMNS})
        for role, name in layout.pairs
        if role in _FIGURES
        and not (role == "symbol" and "isin" in native)
        and not (role == "total" and native & {"amount", "price"})
    )
