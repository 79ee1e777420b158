"""Documents as a zip that is sent while it is made."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import count
from typing import Any, NamedTuple

from stockmaniac.documents import content
from stockmaniac.documents.models import Document

_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]')
_ZIP_YEARS = (1980, 2107)


class Member(NamedTuple):
    name: str
    day: date
    size: int
    """It may be 0 for anything under 2 GB."""
    pieces: Iterable[bytes]


def zipped(documents: Iterable[Document]) -> Iterator[bytes]:
    named = file_names(documents)
    return streamed(Member(name, each.day, each.size, content.read(each)) for name, each in named)


def streamed(members: Iterable[Member]) -> Iterator[bytes]:
    outlet = _Outlet()
    with zipfile.ZipFile(outlet, "w") as archive:
        for name, day, size, pieces in members:
            year = min(max(day.year, _ZIP_YEARS[0]), _ZIP_YEARS[1])
            member = zipfile.ZipInfo(name, (year, day.month, day.day, 12, 0, 0))
            member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, size
            with archive.open(member, "w") as file:
                for piece in pieces:
                    file.write(piece)
                    yield outlet.drain()
    yield outlet.drain()


def file_names(documents: Iterable[Document]) -> Iterator[tuple[str, Document]]:
    """A name for each, such that all can lie in one folder on any system."""
    taken: set[str] = set()
    numbers: dict[str, Iterator[int]] = {}
    for document in documents:
        name = wanted = _NOT_ON_WINDOWS.sub("-", document.name)
        stem = wanted[: len(wanted) - len(document.suffix)]
        while name.casefold() in taken:
            name = f"{stem} ({next(numbers.setdefault(wanted, count(2)))}){wanted[len(stem) :]}"
        taken.add(name.casefold())
        yield name, document


class _Outlet(io.RawIOBase):
    """Since it cannot seek, zipfile writes each size after its member."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def drain(self) -> bytes:
        written, self._written = self._written, bytearray()
        return bytes(written)
