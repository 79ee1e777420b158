"""Reading a document, one checked chunk at a time, so that its size costs no memory."""

from collections.abc import Iterator
from hashlib import sha256

from stockmaniac.documents import compression, file_cache
from stockmaniac.documents.models import CHUNK_SIZE, Document
from stockmaniac.documents.storage_settings import FILE_CACHE
from stockmaniac.registry.preferences import Preferences


class DamagedError(Exception):
    """What the database holds is not what was stored."""

    def __init__(self, document: Document, number: int) -> None:
        super().__init__(f"Chunk {number} of document {document.pk} is missing or damaged.")


def read(document: Document, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
    """The bytes from `start` up to `stop`. Take the document from `finding.reachable`."""
    stop = document.size if stop is None else stop
    uses_cache = Preferences()[FILE_CACHE]
    if not uses_cache:
        file_cache.discard()
    for offset in range(start - start % CHUNK_SIZE, stop, CHUNK_SIZE):
        piece = (_cached if uses_cache else _stored)(document, offset // CHUNK_SIZE)
        yield piece[max(start - offset, 0) : stop - offset]


def read_stored(document: Document) -> Iterator[bytes]:
    """All of it as the database has it, past the file cache."""
    for offset in range(0, document.size, CHUNK_SIZE):
        yield _stored(document, offset // CHUNK_SIZE)


def _cached(document: Document, number: int) -> bytes:
    checksum = document.chunks.filter(number=number).values_list("checksum", flat=True).first()
    piece = file_cache.read(document, number, checksum or "")
    if piece is None:
        piece = _stored(document, number)
        file_cache.write(document, number, piece)
    return piece


def _stored(document: Document, number: int) -> bytes:
    row = document.chunks.filter(number=number).values_list("checksum", "method", "packed").first()
    if row is None:
        raise DamagedError(document, number)
    checksum, method, packed = row
    try:
        piece = compression.unpack(bytes(packed), method)
    except compression.UNPACKING_ERRORS as error:
        raise DamagedError(document, number) from error
    if sha256(piece).hexdigest() != checksum:
        raise DamagedError(document, number)
    return piece
