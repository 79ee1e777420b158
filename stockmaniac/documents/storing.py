"""Storing a document, whole or not at all.

The slow parts (compressing, and proving that it unpacks again) go to a temporary file first. One
short database transaction then writes everything and reads it back, so a crash leaves no part.
"""

import logging
import os
import tempfile
import unicodedata
from collections.abc import Collection, Iterator
from datetime import date
from functools import partial
from hashlib import sha256
from typing import IO, NamedTuple

from django.db import OperationalError, transaction
from django.utils.translation import gettext as _

from stockmaniac.accounts.models import User
from stockmaniac.documents import compression, examining, extraction, file_types
from stockmaniac.documents.assigning import assign
from stockmaniac.documents.finding import reachable
from stockmaniac.documents.limits import RefusedError, check_quota, check_size
from stockmaniac.documents.models import (
    CHUNK_SIZE,
    LONGEST_NAME,
    Chunk,
    Document,
    Thumbnail,
    Words,
)
from stockmaniac.documents.storage_settings import COMPRESSION
from stockmaniac.documents.targets import Target, demand_writable
from stockmaniac.documents.words import searchable
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.scope import Scope
from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater.queue import schedule

MOST_PIXELS_AT_ONCE = 4_000_000
"""A larger image gets its thumbnail in the background."""

logger = logging.getLogger(__name__)


class Stored(NamedTuple):
    document: Document
    is_new: bool
    """If not, the same content was there, and has only gained the assignments."""


class _Packed(NamedTuple):
    checksum: str
    method: str
    length: int
    packed_checksum: bytes


def store(
    scope: Scope,
    name: str,
    file: IO[bytes],
    targets: Collection[Target] = (),
    *,
    day: date | None = None,
    description: str = "",
) -> Stored:
    """Keep a seekable file for the scope's owner, or raise RefusedError. Call it outside a lock."""
    demand_writable(scope, targets)
    document = Document(
        owner=scope.owner,
        uploader=scope.viewer,
        name=clean_name(name),
        description=description,
        day=day or _booked_on(targets) or scope.viewer.today,
        size=file.seek(0, os.SEEK_END),
    )
    check_size(document.name, document.size)
    document.checksum = _checksum(file)
    try:
        twin = _twin(scope, document) or _store_new(scope, document, file, targets)
    except (OSError, OperationalError):
        logger.exception("A document could not be stored")
        cause = _("The disk or the database is full or busy.")
        raise RefusedError(document.name, cause) from None
    if twin:
        assign(scope, twin, targets)
    return Stored(twin or document, is_new=not twin)


def describe(document: Document, name: str, description: str, day: date) -> None:
    """Change what its owner says about it. A new name keeps the ending that opens the file."""
    if not name.lower().endswith(document.suffix.lower()) and "." not in name[-5:]:
        name += document.suffix
    document.name, document.description, document.day = clean_name(name), description, day
    with transaction.atomic():
        document.save(update_fields=["name", "description", "day"])
        Words.objects.filter(document=document).update(heading=_heading(document))


def clean_name(name: str) -> str:
    """One line without folders, and without marks that would turn its ending round."""
    shown = "".join(
        "-" if character in "/\\" else character
        for character in " ".join(unicodedata.normalize("NFC", name).split())
        if character.isprintable() or character in "\u200c\u200d"  # joiners are spelling
    )
    if len(shown) > LONGEST_NAME:
        shown = f"{shown[: LONGEST_NAME - 21]}…{shown[-20:]}"
    return shown if shown.strip(". ") else _("document")


def _booked_on(targets: Collection[Target]) -> date | None:
    booked = [target.ids[0] for target in targets if target.kind == "transaction"]
    return Transaction.objects.filter(pk__in=booked).values_list("day", flat=True).first()


def _twin(scope: Scope, document: Document) -> Document | None:
    """Only among what the viewer sees, so that an upload tells nothing about other documents."""
    return reachable(scope).filter(checksum=document.checksum).first()


def _store_new(
    scope: Scope, document: Document, file: IO[bytes], targets: Collection[Target]
) -> Document | None:
    """Gives the twin, if one has arrived meanwhile."""
    check_quota(scope, document.name, document.size)
    thumbnail = _inspect(document, file)
    with tempfile.TemporaryFile() as spool:
        chunks = _pack(document, file, spool)
        with transaction.atomic():
            User.objects.select_for_update(no_key=True).get(pk=scope.owner.pk)
            if twin := _twin(scope, document):
                return twin
            check_quota(scope, document.name, document.size)
            document.save()
            _write_chunks(document, chunks, spool)
            Words.objects.create(document=document, heading=_heading(document))
            if thumbnail:
                Thumbnail.objects.create(document=document, webp=thumbnail)
            for target in set(targets):
                document.assignments.create(**target.columns)
            if document.to_examine:
                schedule(examining.WORK.name, [str(document.pk)])
    return None


def _inspect(document: Document, file: IO[bytes]) -> bytes | None:
    """Find its type, and give its thumbnail if that is quickly made."""
    file.seek(0)
    document.media_type = file_types.media_type(file.read(file_types.HEAD_SIZE))
    is_small_image = document.is_image and document.size <= 16 * CHUNK_SIZE
    thumbnail = extraction.thumbnail(file, MOST_PIXELS_AT_ONCE) if is_small_image else None
    document.has_thumbnail = bool(thumbnail)
    document.to_examine = document.is_viewable and not thumbnail
    return thumbnail


def _pack(document: Document, file: IO[bytes], spool: IO[bytes]) -> list[_Packed]:
    chosen, chunks, unpacked = Preferences()[COMPRESSION], [], sha256()
    for piece in _pieces(file):
        method, packed = compression.pack(piece, chosen)
        unpacked.update(compression.unpack(packed, method))
        length = spool.write(packed)
        chunks.append(_Packed(sha256(piece).hexdigest(), method, length, sha256(packed).digest()))
    if unpacked.hexdigest() != document.checksum:
        raise _not_verified(document)
    return chunks


def _write_chunks(document: Document, chunks: list[_Packed], spool: IO[bytes]) -> None:
    spool.seek(0)
    for number, chunk in enumerate(chunks):
        row = Chunk.objects.create(
            document=document,
            number=number,
            checksum=chunk.checksum,
            method=chunk.method,
            packed=spool.read(chunk.length),
        )
        stored = Chunk.objects.values_list("packed", flat=True).get(pk=row.pk)
        if len(stored) != chunk.length or sha256(stored).digest() != chunk.packed_checksum:
            raise _not_verified(document)


def _not_verified(document: Document) -> RefusedError:
    return RefusedError(document.name, _("What was written did not match it. Please try again."))


def _checksum(file: IO[bytes]) -> str:
    digest = sha256()
    for piece in _pieces(file):
        digest.update(piece)
    return digest.hexdigest()


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, CHUNK_SIZE), b"")


def _heading(document: Document) -> str:
    return searchable(document.name, document.description)
