"""Documents in an export. They pass in pieces both ways, so their size costs no memory."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from stockmaniac.documents import content
from stockmaniac.documents.archive import file_names
from stockmaniac.documents.assigning import assign, assigned
from stockmaniac.documents.finding import reachable
from stockmaniac.documents.limits import RefusedError, check_quota, check_size
from stockmaniac.documents.models import CHUNK_SIZE, Assignment, Chunk, Document
from stockmaniac.documents.storing import store
from stockmaniac.documents.targets import labels
from stockmaniac.importing.exports import DAMAGE
from stockmaniac.importing.parts import (
    Enclosure,
    GoneError,
    Incoming,
    Item,
    Outgoing,
    Part,
    item_of,
    values_of,
)

_FIELDS = ("name", "description", "day", "added", "size", "checksum")


def _write(outgoing: Outgoing) -> Iterator[Item]:
    documents = list(reachable(outgoing.scope).order_by("pk"))
    targets = assigned(outgoing.scope, documents)
    for name, document in file_names(documents):
        path = f"documents/{name}"
        outgoing.enclosures.append(Enclosure(path, document.size, content.read(document)))
        assigned_to = list(map(str, targets[document.pk]))
        yield item_of(document, *_FIELDS) | {"path": path, "assigned_to": assigned_to}


def _read(incoming: Incoming, item: Item) -> bool:
    scope, wanted = incoming.edit.scope, Document(**values_of(Document, item, *_FIELDS))
    path, assigned_to = str(item["path"]), list(item["assigned_to"])
    is_new = not reachable(scope).filter(checksum=wanted.checksum).exists()
    try:
        if is_new:
            check_size(wanted.name, wanted.size)
            check_quota(scope, wanted.name, wanted.size)
        incoming.open(path).close()
    except RefusedError as refusal:
        raise ValidationError(str(refusal)) from None

    def keep() -> None:
        targets = []
        for text in assigned_to:
            with suppress(GoneError, Http404):
                targets.append(incoming.target(str(text)))
        twin = reachable(scope).filter(checksum=wanted.checksum).first()
        assign(scope, twin or _stored(incoming, wanted, path), labels(scope, targets).keys())

    incoming.sequels.append(keep)
    return is_new


def _stored(incoming: Incoming, wanted: Document, path: str) -> Document:
    with suppress(*DAMAGE), incoming.open(path) as file:
        digest = sha256()
        while file.tell() <= wanted.size and (piece := file.read(CHUNK_SIZE)):
            digest.update(piece)
        if digest.hexdigest() == wanted.checksum:
            document = store(
                incoming.edit.scope,
                wanted.name,
                file,
                day=wanted.day,
                description=wanted.description,
            ).document
            Document.objects.filter(pk=document.pk).update(added=wanted.added)
            return document
    raise RefusedError(wanted.name, gettext("It is damaged in the export."))


DOCUMENTS = Part("documents", _("Documents"), [Document, Chunk, Assignment], _write, _read)
