"""One of one's own documents."""

from collections.abc import Collection

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe
from django_stubs_ext import StrOrPromise

from stockmaniac.accounts.middleware import Request
from stockmaniac.documents.assigning import assign, assigned, unassign
from stockmaniac.documents.compression import METHODS
from stockmaniac.documents.finding import reachable
from stockmaniac.documents.limits import size_text
from stockmaniac.documents.models import LONGEST_NAME, Document
from stockmaniac.documents.sending import send, send_thumbnail
from stockmaniac.documents.storing import describe
from stockmaniac.documents.targets import Target, kinds, labels, transactions_of
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation.fields import DayField
from stockmaniac.pages.parameters import posted


class DetailsForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=LONGEST_NAME)
    day = DayField(label=_("Date"), help_text=_("It decides the tax year."))
    description = forms.CharField(
        label=_("Description"), required=False, max_length=2000, widget=forms.Textarea({"rows": 3})
    )


def details(request: Request, pk: int) -> HttpResponse:
    scope, document = Scope.of(request.user), _own(request, pk)
    if "delete" in request.POST:
        document.delete()
        messages.success(request, _("“%s” is deleted.") % document)
        return redirect("documents:index")
    form = DetailsForm(posted(request), initial=vars(document))
    if form.is_valid():
        describe(document, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("documents:details", pk)
    targets = assigned(scope, [document])[pk]
    context = {
        "document": document,
        "size": size_text(document.size),
        "added": timezone.localdate(document.added),
        "form": form,
        "targets": targets,
        "offers": _offers(scope, targets),
        "methods": METHODS,
    }
    return render(request, "documents/details.html", context)


@require_POST
def change_assignment(request: Request, pk: int) -> HttpResponse:
    scope, document = Scope.of(request.user), _own(request, pk)
    if removed := request.POST.get("remove"):
        unassign(scope, document, Target.parse(removed))
    elif added := request.POST.get("target"):
        assign(scope, document, [Target.parse(added)])
    return redirect("documents:details", pk)


@require_safe
def file(request: Request, pk: int) -> HttpResponseBase:
    return send(request, _own(request, pk))


@require_safe
def thumbnail(request: Request, pk: int) -> HttpResponse:
    return send_thumbnail(_own(request, pk))


def _own(request: Request, pk: int) -> Document:
    return get_object_or_404(reachable(Scope.of(request.user)), pk=pk)


def _offers(scope: Scope, taken: Collection[Target]) -> dict[StrOrPromise, dict[Target, str]]:
    """By kind. Transactions come first, and only those of what it is already assigned to."""
    nearby = [each for target in taken for each in transactions_of(scope, target)]
    offered = {_("Transactions"): nearby} | {
        kind.title: targets
        for kind in kinds(scope)
        if (targets := [Target(kind.name, ids) for ids in kind.offered(scope)])
    }
    return {
        title: labels(scope, (each for each in targets if each not in taken))
        for title, targets in offered.items()
    }
