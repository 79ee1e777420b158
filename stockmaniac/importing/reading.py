"""Recognise each file by its content, and read them all into one statement."""

from collections.abc import Container, Iterable

from django.utils.translation import gettext as _

from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.files import File, unpacked
from stockmaniac.importing.native import read_native
from stockmaniac.importing.problems import UnreadableFileError
from stockmaniac.importing.statement import FORMATS, Statement


def read_files(files: Iterable[File], said: Conventions, permitted: Container[str]) -> Statement:
    """This touches no book, so it runs before the write lock is taken."""
    statement = Statement()
    # The native tables have the loosest headings, so they are tried last.
    formats = [*FORMATS.permitted(permitted), read_native]
    for file in unpacked(files):
        if not file.content.strip():
            raise UnreadableFileError(file.name, _("It is empty."))
        if not any(read(file, said, statement) for read in formats):
            cause = _(
                "Its format is not known: it is no broker's or tracker's file that can be read. "
                "A table of your own needs a header: date and type for transactions; "
                "date, symbol and close for prices; date, base, quote and rate for rates; "
                "symbol, name and currency for securities; name for portfolios."
            )
            raise UnreadableFileError(file.name, cause)
    return statement
