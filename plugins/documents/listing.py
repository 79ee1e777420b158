"""A page of documents, as the library and the editor pane both show it."""

from dataclasses import dataclass

from django.core.paginator import Page
from django.db.models import QuerySet

from stockmaniac.accounts.middleware import Request
from stockmaniac.documents.assigning import assigned, may_unassign
from stockmaniac.documents.limits import size_text
from stockmaniac.documents.models import Document
from stockmaniac.documents.targets import Target
from stockmaniac.ledger.scope import Scope
from stockmaniac.pages.paging import page_of


@dataclass(frozen=True)
class Row:
    document: Document
    targets: dict[Target, str]
    may_unassign: bool

    @property
    def size(self) -> str:
        return size_text(self.document.size)


def paged(
    request: Request, scope: Scope, documents: QuerySet[Document]
) -> tuple[Page[int], list[Row]]:
    # All ids in one go: to count and then fetch would run a search twice.
    ids = list(documents.values_list("pk", flat=True))
    page = page_of(request, ids)
    shown = list(Document.objects.filter(pk__in=list(page)))
    targets = assigned(scope, shown)
    return page, [Row(each, targets[each.pk], may_unassign(scope, each)) for each in shown]
