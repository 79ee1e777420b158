"""Documents under /api/v1/."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime

from django.http import Http404, HttpResponseBase
from ninja import Path, Query
from pydantic import Field

from stockmaniac.api.callers import ApiRequest, Caller, Permission
from stockmaniac.api.routes import Routes
from stockmaniac.api.shapes import Days, Id, Page, Paging, Shape, Within
from stockmaniac.documents import finding
from stockmaniac.documents.models import Assignment
from stockmaniac.documents.models import Document as Stored
from stockmaniac.documents.sending import send
from stockmaniac.documents.targets import within
from stockmaniac.ledger.scope import Scope

routes = Routes("Documents")


class Attached(Shape):
    portfolio_id: int | None
    security_id: int | None
    """With the portfolio, a position."""
    transaction_id: int | None


class Document(Shape):
    id: int
    name: str
    description: str
    date: date
    added: datetime
    media_type: str
    size: int
    sha256: str
    attached_to: list[Attached]


class DocumentsQuery(Paging, Days, Within):
    security: Id | None = None
    """Only those of this security's positions and transactions."""
    q: str = Field("", max_length=200)
    """Words of the name, the description or the text."""


@routes.add("GET /documents", Permission.DOCUMENTS, gives=Page[Document])
def list_documents(request: ApiRequest, query: Query[DocumentsQuery]) -> object:
    """Documents, newest first."""
    scope = request.caller.scope(query.portfolio)
    is_narrowed = query.portfolio or query.security
    found = finding.attached(scope, query.security) if is_narrowed else finding.reachable(scope)
    if query.first or query.last:
        found = finding.of_period(found, *query.ends())
    return query.of(finding.matching(found, query.q), lambda rows: _described(scope, rows))


@routes.add("GET /documents/{pk}", Permission.DOCUMENTS, gives=Document)
def get_document(request: ApiRequest, pk: Path[Id]) -> object:
    """What is known of one document."""
    scope, document = _find(request.caller, pk)
    return next(_described(scope, [document]))


@routes.add("GET /documents/{pk}/file", Permission.DOCUMENTS, gives="*/*")
def get_document_file(request: ApiRequest, pk: Path[Id]) -> HttpResponseBase:
    """Its content, as it was uploaded."""
    return send(request, _find(request.caller, pk)[1])


def _find(caller: Caller, pk: int) -> tuple[Scope, Stored]:
    for scope in caller.scopes():
        if document := finding.reachable(scope).filter(pk=pk).first():
            return scope, document
    raise Http404


def _described(scope: Scope, documents: Sequence[Stored]) -> Iterator[object]:
    attached: dict[int, list[object]] = {each.pk: [] for each in documents}
    for each in Assignment.objects.filter(within(scope), document__in=attached).order_by("pk"):
        attached[each.document_id].append(vars(each))
    for document in documents:
        told = {"date": document.day, "sha256": document.checksum}
        yield vars(document) | told | {"attached_to": attached[document.pk]}
