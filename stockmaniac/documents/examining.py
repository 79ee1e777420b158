"""Background work: the text of PDFs, and thumbnails of large images."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from stockmaniac.documents import content
from stockmaniac.documents.extraction import extract
from stockmaniac.documents.models import Document, Thumbnail, Words
from stockmaniac.updater.computing import compute
from stockmaniac.updater.work import Outcome, WorkKind

MOST_SECONDS = 60

logger = logging.getLogger(__name__)


def _waiting() -> list[str]:
    waiting = Document.objects.filter(to_examine=True).order_by()
    return [str(pk) for pk in waiting.values_list("pk", flat=True)]


def _examine_all(keys: Sequence[str]) -> dict[str, Outcome]:
    for document in Document.objects.filter(pk__in=keys, to_examine=True):
        text, thumbnail = _extract(document)
        with transaction.atomic():
            still_waiting = Document.objects.filter(pk=document.pk, to_examine=True)
            if still_waiting.update(to_examine=False, has_thumbnail=bool(thumbnail)):
                Words.objects.filter(document=document).update(body=text)
                if thumbnail:
                    Thumbnail.objects.create(document=document, webp=thumbnail)
    return {}


def _extract(document: Document) -> tuple[str, bytes | None]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "document")
        try:
            with path.open("wb") as file:
                file.writelines(content.read(document))
            return compute(extract, path, document.media_type, seconds=MOST_SECONDS)
        except (TimeoutError, content.DamagedError) as error:  # it would be the same next time
            logger.warning("Document %d cannot be examined: %r", document.pk, error)
            return "", None


WORK = WorkKind(
    "documents",
    _("Reading documents"),
    wanted=_waiting,
    run=_examine_all,
    every=None,
    batch_size=10,
    needs_network=False,
)
