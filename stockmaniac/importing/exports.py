"""Read the zip that `export` writes. docs/exporting.md describes it."""

import csv
import io
import json
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.utils.translation import gettext as _

from stockmaniac.accounts.models import User
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.files import File, refuse_if_too_large
from stockmaniac.importing.fingerprints import derived
from stockmaniac.importing.native import read_native, read_native_table
from stockmaniac.importing.parts import Item
from stockmaniac.importing.problems import UnreadableFileError
from stockmaniac.importing.statement import Statement
from stockmaniac.importing.tables import Table
from stockmaniac.notation.numbers import POINT

FORMAT = "StockManiac export"
VERSION = 1
MANIFEST = "stockmaniac.json"
PARTS = "parts/"
MARKET = "market/"

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, csv.Error)
MISSHAPEN = (KeyError, TypeError, ValueError, AttributeError, ArithmeticError)
_AS_WRITTEN = Conventions(POINT)


def book_mark(owner: User) -> str:
    """Tells an export's own account from all others, also after a backup is restored."""
    return derived(f"{owner.pk}|{owner.created.timestamp():.0f}|{owner.created.microsecond}")


class Export:
    def __init__(self, name: str, archive: zipfile.ZipFile, folder: str) -> None:
        self.name, self._archive, self._folder = name, archive, folder
        self._size = 0
        self.records, self.market = Statement(), Statement()
        self.parts: dict[str, list[Item]] = {}
        with self._reading():
            manifest = self._json(MANIFEST)
            if manifest["version"] > VERSION:
                cause = _("A newer StockManiac made this export. Upgrade this one to read it.")
                raise UnreadableFileError(name, cause)
            self.book = str(manifest["book"])
            self.portfolio_ids = {name: int(pk) for pk, name in manifest["portfolios"].items()}
            self.security_ids = {name: int(pk) for pk, name in manifest["securities"].items()}

    @classmethod
    def open(cls, name: str, stream: IO[bytes]) -> "Export | None":
        """None for any other file. An export may have been unpacked, and zipped with its folder."""
        try:
            archive = zipfile.ZipFile(stream)
        except (*DAMAGE, ValueError, OSError):
            return None
        for member in archive.namelist():
            if member.rpartition("/")[2] == MANIFEST and member.count("/") <= 1:
                return cls(name, archive, member.removesuffix(MANIFEST))
        return None

    def read(self, statement: Statement) -> None:
        """Everything but the enclosures."""
        with self._reading():
            for name in ("portfolios.csv", "securities.csv", "transactions.csv"):
                read_native_table([self._table(name)], _AS_WRITTEN, self.records)
            for folder, into in (("", self.records), (MARKET, self.market)):
                for name in (f"{folder}prices.csv", f"{folder}rates.csv"):
                    read_native(File(f"{self.name}/{name}", self._bytes(name)), _AS_WRITTEN, into)
            read_native_table([self._table(f"{MARKET}splits.csv")], _AS_WRITTEN, self.market)
            for member in self._archive.namelist():
                path = member.removeprefix(self._folder)
                if path.startswith(PARTS) and path.endswith(".json"):
                    self.parts[path[len(PARTS) : -len(".json")]] = list(self._json(path))
        statement.exports.append(self)
        statement.formats[self.name] = FORMAT
        statement.transactions += [
            row._replace(reference=f"{self.book}:{row.reference}")
            for row in self.records.transactions
        ]
        statement.prices += self.records.prices
        statement.rates += self.records.rates
        statement.problems += self.records.problems + self.market.problems
        statement.remarks.extend(self.records.remarks)

    def enclosure(self, path: str) -> IO[bytes]:
        return self._archive.open(self._folder + path)

    def _bytes(self, path: str) -> bytes:
        self._size += self._archive.getinfo(self._folder + path).file_size
        refuse_if_too_large(self.name, self._size)
        return self._archive.read(self._folder + path)

    def _json(self, path: str) -> Any:
        return json.loads(self._bytes(path))

    def _table(self, path: str) -> Table:
        """Cell for cell: the reader of other tables tidies spaces and line ends."""
        reader = csv.reader(io.StringIO(self._bytes(path).decode("utf-8-sig"), newline=""))
        headings, *rows = reader
        columns = zip(headings, *rows, strict=True)
        lines = array("I", range(2, len(rows) + 2))
        return Table(f"{self.name}/{path}", ",", {name: cells for name, *cells in columns}, lines)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (*DAMAGE, *MISSHAPEN, OSError):
            cause = _(
                "This export is damaged, or a part of it is missing or was changed. Its tables can "
                "still be imported on their own."
            )
            raise UnreadableFileError(self.name, cause) from None
