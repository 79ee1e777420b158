"""Which documents belong with which targets."""

from collections.abc import Collection, Iterable

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from stockmaniac.documents.models import Assignment, Document
from stockmaniac.documents.targets import Target, demand_writable, labels
from stockmaniac.ledger.scope import Scope


def assign(scope: Scope, document: Document, targets: Collection[Target]) -> None:
    """Take the document from `finding.reachable`."""
    demand_writable(scope, targets)
    with transaction.atomic():
        for target in targets:
            if not document.assignments.filter(**target.columns).exists():
                document.assignments.create(**target.columns)


def may_unassign(scope: Scope, document: Document) -> bool:
    """A guest may take back only their own uploads."""
    return scope.may_write and (not scope.is_guest or document.uploader_id == scope.viewer.pk)


def unassign(scope: Scope, document: Document, target: Target) -> None:
    """The document stays in its owner's library."""
    demand_writable(scope, [target])
    if not may_unassign(scope, document):
        raise PermissionDenied(_("Only the portfolio's owner may remove this document."))
    document.assignments.filter(**target.columns).delete()


def assigned(scope: Scope, documents: Iterable[Document]) -> dict[int, dict[Target, str]]:
    """By each document's id, the targets that the viewer may see, with their names."""
    found: dict[int, dict[Target, str]] = {document.pk: {} for document in documents}
    assignments = list(Assignment.objects.filter(document__in=found).order_by("pk"))
    names = labels(scope, (each.target for each in assignments))
    for each in assignments:
        if each.target in names:
            found[each.document_id][each.target] = names[each.target]
    return found
