from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.analysis.downloads import csv_download
from stockmaniac.ledger.conflicts import ConflictError, ShortError
from stockmaniac.ledger.models import Changeset
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.undoing import undo
from stockmaniac.ledger.writing import AlreadyBookedError
from stockmaniac.pages.paging import page_of
from stockmaniac.plugins.history.chart import activity_chart
from stockmaniac.plugins.history.events import Event, events
from stockmaniac.plugins.history.forms import FilterForm
from stockmaniac.plugins.history.wording import Wording


def list_changesets(request: Request) -> HttpResponse:
    form = FilterForm(request.GET, request.user)
    changesets = form.changesets().select_related("actor")
    if "download" in request.GET:
        return _download(events(request.user, changesets, spelled_out=False))
    page = page_of(request, changesets)
    context = {"filter": form, "page": page, "events": events(request.user, page)}
    context["chart"] = activity_chart(changesets)
    return render(request, "history/index.html", context)


def show_changeset(request: Request, pk: int) -> HttpResponse:
    """A POST undoes it."""
    changeset = get_object_or_404(Changeset, owner=request.user, pk=pk)
    (event,) = events(request.user, [changeset], spelled_out=False)
    context: dict[str, object] = {"event": event}
    if request.method == "POST":
        try:
            _undo(request, event)
        except ConflictError as error:
            later = [conflict.later for conflict in error.conflicts if conflict.later]
            by_changeset = {each.changeset: each for each in events(request.user, later)}
            context["conflicts"] = [
                (c.text, c.later and by_changeset[c.later]) for c in error.conflicts
            ]
            context["may_insist"] = isinstance(error, ShortError)
        else:
            return redirect("history:index")
    page = page_of(request, changeset.changes.order_by("pk"))
    wording = Wording(changes := list(page))
    context |= {"page": page, "changes": [wording.of(change) for change in changes]}
    return render(request, "history/changeset.html", context)


def _undo(request: Request, event: Event) -> None:
    try:
        if event.is_undone:
            raise AlreadyBookedError  # noqa: TRY301 - the same as losing a race for it
        target = Changeset.objects.get(pk=event.to_undo)
        undone = undo(Scope.of(request.user), target, allow_shorts="insist" in request.POST)
    except AlreadyBookedError:
        messages.success(request, _("This has already been undone."))
    else:
        messages.success(request, " ".join([_("Undone."), *undone.kept]))


def _download(found: list[Event]) -> HttpResponse:
    return csv_download(
        "history",
        [_("Date"), _("Time"), _("Made by"), _("What"), _("Changes"), _("Undone")],
        [
            (e.at.date(), e.time, e.actor, e.title, e.summary, _("Yes") if e.is_undone else "")
            for e in found
        ],
    )
