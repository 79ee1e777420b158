from collections import defaultdict
from collections.abc import Sequence

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.administration import BELONGINGS, Belonging
from stockmaniac.accounts.models import User
from stockmaniac.api.routes import API_ROUTES, RoutesIn
from stockmaniac.documents.finding import matching, reachable
from stockmaniac.documents.models import Assignment, Document
from stockmaniac.documents.targets import Target, visible_on_rows
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation import display
from stockmaniac.pages.additions import ROW_MARKS, TRANSACTION_FIELDS, AddedField
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.pages.place import Place
from stockmaniac.pages.searching import MOST_RESULTS, SEARCHES, Result, Search
from stockmaniac.plugins.documents.demo import fill_demo
from stockmaniac.plugins.documents.exporting import DOCUMENTS
from stockmaniac.plugins.documents.uploading import FIELD, FilesField, store_sent


def _files_field(place: Place) -> FilesField:
    return FilesField(place.request, required=False)


def _store(place: Place, transaction: Transaction) -> None:
    store_sent(place.request, place.book.scope, [Target.of("transaction", transaction.pk)])


def _links(place: Place, targets: Sequence[Target]) -> dict[Target, SafeString]:
    """To each transaction's documents."""
    links: dict[Target, SafeString] = defaultdict(SafeString)
    if listed := [target.ids[0] for target in targets if target.kind == "transaction"]:
        found = Assignment.objects.filter(visible_on_rows(place.book.scope), transaction__in=listed)
        for each in found.select_related("document").order_by("pk"):
            links[each.target] += format_html(
                '<a class="document_link" href="{}" hx-boost="false">{}</a>',
                place.url("position_documents:file", each.document_id),
                each.document.name,
            )
    return links


def _search(user: User, text: str) -> list[Result]:
    found = matching(reachable(Scope.of(user)), text).order_by("-day", "-pk")[:MOST_RESULTS]
    return [
        Result(each.name, display.day(each.day), reverse("documents:details", args=[each.pk]))
        for each in found
    ]


SEARCHES.add(Search(_("Documents"), _search, "documents:index"), plugin="documents")
TRANSACTION_FIELDS.add(AddedField(FIELD, _files_field, _store), plugin="position_documents")
ROW_MARKS.add(_links, plugin="position_documents")
BELONGINGS.add(
    Belonging(_("Documents"), lambda user: Document.objects.filter(owner=user).count()),
    plugin="documents",
)
API_ROUTES.add(RoutesIn("stockmaniac.plugins.documents.api"), plugin="documents")
DEMO_DATA.add(fill_demo, plugin="documents")
EXPORT_PARTS.add(DOCUMENTS, plugin="documents")
