"""The documents of the selected position or portfolio. Guests come this way too."""

from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from stockmaniac.accounts.middleware import Request
from stockmaniac.documents.assigning import unassign
from stockmaniac.documents.finding import attached, reachable
from stockmaniac.documents.models import Document
from stockmaniac.documents.sending import send, send_thumbnail
from stockmaniac.documents.targets import Target
from stockmaniac.pages.attaching import selected_target, selection, target_field
from stockmaniac.pages.main import render_editor
from stockmaniac.pages.place import Place
from stockmaniac.plugins.documents.listing import paged
from stockmaniac.plugins.documents.uploading import UploadForm


def documents_here(request: Request) -> HttpResponse:
    place = Place.of(request)
    scope, security = selection(place)
    upload = UploadForm(request, scope, target_field(place, _("Assign to")))
    if upload.submit():
        return redirect(place.url())
    page, rows = paged(request, scope, attached(scope, security))
    return render_editor(
        place,
        "documents/pane.html",
        upload=upload,
        page=page,
        rows=rows,
        selected=selected_target(place),
        has_library="documents" in request.user.permitted and not scope.is_guest,
    )


@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    place = Place.of(request)
    document = _reached(place, pk)
    unassign(place.book.scope, document, Target.parse(request.POST.get("remove", "")))
    messages.success(request, _("“%s” is no longer assigned there, but is not deleted.") % document)
    return redirect(place.url())


@require_safe
def file(request: Request, pk: int) -> HttpResponseBase:
    return send(request, _reached(Place.of(request), pk))


@require_safe
def thumbnail(request: Request, pk: int) -> HttpResponse:
    return send_thumbnail(_reached(Place.of(request), pk))


def _reached(place: Place, pk: int) -> Document:
    return get_object_or_404(reachable(place.book.scope), pk=pk)
