"""Who sees which documents, and searching among them."""

from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from stockmaniac.documents.models import Assignment, Document
from stockmaniac.documents.targets import within
from stockmaniac.documents.words import words
from stockmaniac.ledger.scope import Scope

MOST_SEARCH_WORDS = 12


def reachable(scope: Scope) -> QuerySet[Document]:
    """All of the owner's; for a guest, those attached within the shared portfolios."""
    return attached(scope) if scope.is_guest else Document.objects.filter(owner=scope.owner)


def attached(scope: Scope, security: int | None = None) -> QuerySet[Document]:
    """Those of the scope's portfolios, positions and transactions, or of one security there."""
    assignments = Assignment.objects.filter(within(scope, security))
    return Document.objects.filter(owner=scope.owner, pk__in=assignments.values("document"))


def unassigned(scope: Scope) -> QuerySet[Document]:
    """Also those whose portfolios and transactions have all been deleted."""
    live = Assignment.objects.filter(within(scope) | Q(row__isnull=False), document=OuterRef("pk"))
    return reachable(scope).exclude(Exists(live))


def matching(documents: QuerySet[Document], text: str) -> QuerySet[Document]:
    """Those with each of the words, whole or as a part, in their name, description or text."""
    # The longest is likely the rarest, and spares looking for the others.
    for word in sorted(words(text.replace('"', " ")), key=len, reverse=True)[:MOST_SEARCH_WORDS]:
        documents = documents.filter(
            Q(words__heading__contains=word) | Q(words__body__contains=word)
        )
    return documents


def of_period(documents: QuerySet[Document], first: date, last: date) -> QuerySet[Document]:
    """Those that are dated in it, or belong to a transaction that is."""
    booked = Assignment.objects.filter(
        transaction__day__range=(first, last), transaction__deleted=False
    )
    return documents.filter(Q(day__range=(first, last)) | Q(pk__in=booked.values("document")))
