from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.documents.targets import labels
from stockmaniac.pages.attaching import selected_target, selection
from stockmaniac.pages.main import render_editor
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.place import Place
from stockmaniac.plugins.comments import keeping
from stockmaniac.plugins.comments.forms import CommentForm


def comments(request: Request, pk: int | None = None) -> HttpResponse:
    """The selection's comments, below a form for a new one or for the one named."""
    place = Place.of(request)
    scope = place.book.scope
    stored = None if pk is None else get_object_or_404(keeping.comments_within(scope), pk=pk)
    if stored and "delete" in request.POST:
        keeping.delete(scope, stored)
        messages.success(request, _("Deleted."))
        return redirect(place.url())
    form = CommentForm(place, stored)
    if form.submit():
        messages.success(request, _("Saved."))
        is_later = form.cleaned_data["day"] > place.day
        return redirect(place.url(day=None) if is_later else place.url())
    if stored:
        return render_editor(
            place,
            "comments/change.html",
            form=form,
            comment=stored,
            about=labels(scope, [stored.target]).get(stored.target),
            may_change=keeping.may_change(scope, stored),
            may_delete=keeping.may_delete(scope, stored),
        )
    return render_editor(place, "comments/list.html", form=form, **_listing(place))


def _listing(place: Place) -> dict[str, object]:
    request, (scope, security) = place.request, selection(place)
    found = keeping.comments_within(scope, security, place.day if place.is_past else None)
    page = page_of(request, found.prefetch_related("author"))
    about = labels(scope, (each.target for each in page if each.target != selected_target(place)))
    rows = [(each, about.get(each.target), keeping.may_delete(scope, each)) for each in page]
    return {"page": page, "rows": rows}
