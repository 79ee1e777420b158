"""Unpacked chunks as read-only files in the data folder, which no URL leads to.

The database stays the only truth: each read is checked against the checksum there, and at any
mismatch the whole cache goes.
"""

import logging
import secrets
import shutil
import stat
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Count, Sum

from stockmaniac.documents.models import Document

LARGEST_CACHE = 2**31
MOST_DOCUMENTS = 2000

logger = logging.getLogger(__name__)


def folder() -> Path:
    return Path(settings.DATA_DIR, "document_cache")


def read(document: Document, number: int, checksum: str) -> bytes | None:
    try:
        piece = (folder() / str(document.pk) / str(number)).read_bytes()
    except FileNotFoundError:
        return None
    except OSError:
        piece = b""
    if sha256(piece).hexdigest() == checksum:
        return piece
    logger.warning("The file cache did not match document %d, and is discarded", document.pk)
    discard()
    return None


def write(document: Document, number: int, piece: bytes) -> None:
    own = folder() / str(document.pk)
    # A full disk, or a discard meanwhile, must not fail the download.
    with suppress(OSError):
        if not own.exists():
            if not _may_take(document):
                discard()
            own.mkdir(parents=True, exist_ok=True)
        draft = own / f"draft-{secrets.token_hex(8)}"
        draft.write_bytes(piece)
        draft.chmod(stat.S_IRUSR)
        draft.replace(own / str(number))


def discard() -> None:
    _remove(folder())


def forget(instance: Document, **signal: Any) -> None:
    _remove(folder() / str(instance.pk))


def _may_take(document: Document) -> bool:
    """Not if it is full, or holds what the database does not, as after a deletion elsewhere."""
    names = [path.name for path in folder().glob("*")]
    known = Document.objects.filter(pk__in=[name for name in names if name.isdecimal()])
    held = known.aggregate(count=Count("pk"), size=Sum("size", default=0))
    return bool(
        held["count"] == len(names) < MOST_DOCUMENTS
        and held["size"] + document.size <= LARGEST_CACHE
    )


def _remove(path: Path) -> None:
    for each in path.rglob("*"):
        with suppress(OSError):
            each.chmod(stat.S_IRWXU)  # Windows deletes no read-only file
    shutil.rmtree(path, ignore_errors=True)
