"""The files of an import. A zip is unpacked in memory, within limits."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from stockmaniac.importing.problems import UnreadableFileError
from stockmaniac.importing.sheets import Sheet, text_sheets, workbook_sheets

LARGEST_IMPORT = 500_000_000
LARGEST_SPREADSHEET = 200_000_000
MOST_CELLS = 30_000_000
MOST_MEMBERS = 20_000
DEEPEST_ZIP = 2

_SPREADSHEET_PARTS = frozenset({"xl/workbook.xml", "content.xml"})
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_SYSTEM_FILES = frozenset({"Thumbs.db", "desktop.ini", "__MACOSX"})


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    @property
    def is_zipped(self) -> bool:
        """True of spreadsheets too."""
        return self.content.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @property
    def is_workbook(self) -> bool:
        return self.is_zipped or self.content.startswith(_OLD_EXCEL)

    @cached_property
    def text(self) -> str:
        """With plain line ends; empty for a workbook."""
        from bs4 import UnicodeDammit

        if self.is_workbook:
            return ""
        decoded = UnicodeDammit(self.content, user_encodings=["utf-8", "windows-1252"])
        text = (decoded.unicode_markup or "").rstrip("\x1a\0")
        # PostgreSQL can store no null character.
        return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")

    @cached_property
    def sheets(self) -> list[Sheet]:
        if self.is_workbook:
            return workbook_sheets(self.name, self.content)
        return text_sheets(self.name, self.text)

    def forget_text(self) -> None:
        """Once it is read, its text would only double the memory that it takes."""
        for name in ("text", "sheets"):
            vars(self).pop(name, None)


def unpacked(files: Iterable[File], limit: int = LARGEST_IMPORT) -> list[File]:
    """The files, with each zip replaced by what is in it."""
    unpacker = _Unpacker(limit)
    return [member for file in files for member in unpacker.unpack(file, 0)]


def refuse_if_too_large(name: str, size: int, limit: int = LARGEST_IMPORT) -> None:
    if size > limit:
        raise UnreadableFileError(
            name, _("It is over the limit of %d MB, unpacked.") % (limit // 10**6)
        )


class _Unpacker:
    def __init__(self, limit: int) -> None:
        self.size, self.limit = 0, limit

    def unpack(self, file: File, depth: int) -> Iterator[File]:
        if not file.is_zipped:
            self._count(file, 0 if depth else len(file.content))
            yield file
            return
        try:
            with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
                yield from self._members(file, archive, depth)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
            cause = _("This zip is damaged, cut off or protected by a password.")
            raise UnreadableFileError(file.name, cause) from None

    def _members(self, file: File, archive: zipfile.ZipFile, depth: int) -> Iterator[File]:
        # zipfile never gives more of a member than its stated size, so that can be trusted.
        size = sum(member.file_size for member in archive.infolist())
        self._count(file, size)
        if _SPREADSHEET_PARTS.intersection(archive.namelist()):
            refuse_if_too_large(file.name, size, LARGEST_SPREADSHEET)
            for part in archive.namelist():
                if part.startswith("xl/worksheets/"):
                    _refuse_if_too_wide(file.name, archive.read(part))
            yield file
            return
        members = [member for member in archive.infolist() if _is_content(member)]
        if depth >= DEEPEST_ZIP or not 0 < len(members) <= MOST_MEMBERS:
            cause = _("A zip must hold 1 to %(most)d files, at most %(deep)d zips deep.")
            raise UnreadableFileError(
                file.name, cause % {"most": MOST_MEMBERS, "deep": DEEPEST_ZIP}
            )
        for member in members:
            yield from self.unpack(
                File(f"{file.name}/{member.filename}", archive.read(member)), depth + 1
            )

    def _count(self, file: File, size: int) -> None:
        self.size += size
        refuse_if_too_large(file.name, self.size, self.limit)


def _refuse_if_too_wide(name: str, sheet: bytes) -> None:
    """A sheet is read as a full rectangle, so one stray cell far out could fill the memory."""
    columns = set(re.findall(rb"""\br=["']([A-Z]{1,9})\d""", sheet))
    width = max((reduce(lambda n, letter: 26 * n + letter - 64, c, 0) for c in columns), default=0)
    height = max(map(int, re.findall(rb"""\br=["'][A-Z]*(\d{1,12})""", sheet)), default=0)
    if width * height > MOST_CELLS:
        cause = _("A sheet spans more than %d million cells. Is there a stray cell far out?")
        raise UnreadableFileError(name, cause % (MOST_CELLS // 10**6))


def _is_content(member: zipfile.ZipInfo) -> bool:
    parts = PurePosixPath(member.filename).parts
    return not member.is_dir() and not any(p.startswith(".") or p in _SYSTEM_FILES for p in parts)
