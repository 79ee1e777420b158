"""All of one's own documents."""

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from stockmaniac.accounts.middleware import Request
from stockmaniac.documents.assigning import assign
from stockmaniac.documents.finding import reachable
from stockmaniac.documents.limits import size_text, usage
from stockmaniac.documents.models import Document
from stockmaniac.documents.sending import send_zip
from stockmaniac.documents.targets import Target, labels
from stockmaniac.ledger.scope import Scope, shares_with
from stockmaniac.plugins.documents.filtering import FilterForm
from stockmaniac.plugins.documents.listing import paged
from stockmaniac.plugins.documents.uploading import UploadForm


def library(request: Request) -> HttpResponse:
    """With `?assign_to=TARGET`, it offers to assign the selected documents to that."""
    scope = Scope.of(request.user)
    upload = UploadForm(request, scope)
    if upload.submit():
        return redirect(request.get_full_path())
    filters = FilterForm(scope, request.GET)
    page, rows = paged(request, scope, filters.matches())
    used, quota = usage(scope)
    wished = [Target.parse(text) for text in request.GET.getlist("assign_to")[:1]]
    context = {
        "upload": upload,
        "filters": filters,
        "page": page,
        "rows": rows,
        "used": used and size_text(used),
        "quota": quota and size_text(quota),
        "shares": shares_with(request.user),
        "assign_to": labels(scope, wished),
        "unread": filters.cleaned_data.get("q")
        and reachable(scope).filter(to_examine=True).count(),
    }
    return render(request, "documents/library.html", context)


@require_safe
def download_matches(request: Request) -> HttpResponseBase:
    filters = FilterForm(Scope.of(request.user), request.GET)
    matches = filters.matches()
    name = "-".join(filter(None, [_("documents"), filters.cleaned_data.get("year")]))
    return send_zip(request, matches, f"{name}.zip")


@require_POST
def act_on_selection(request: Request) -> HttpResponseBase:
    scope = Scope.of(request.user)
    documents = _selected(request, scope)
    if not documents:
        messages.error(request, _("Tick one or more documents first."))
    elif "delete" in request.POST:
        reachable(scope).filter(pk__in=[each.pk for each in documents]).delete()
        text = ngettext("%d document is deleted.", "%d documents are deleted.", len(documents))
        messages.success(request, text % len(documents))
    elif "assign" in request.POST:
        target = Target.parse(request.POST.get("assign", ""))
        with transaction.atomic():
            for document in documents:
                assign(scope, document, [target])
        text = ngettext("%d document is assigned.", "%d documents are assigned.", len(documents))
        messages.success(request, text % len(documents))
    else:
        return send_zip(request, documents, f"{_('documents')}.zip")
    return redirect(reverse("documents:index", query=request.GET))


def _selected(request: Request, scope: Scope) -> list[Document]:
    ids = request.POST.getlist("selected")
    if not all(pk.isdecimal() and len(pk) <= 15 for pk in ids):
        raise Http404
    return list(reachable(scope).filter(pk__in=ids))
