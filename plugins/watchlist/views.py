from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.expressions.watching import Watch
from stockmaniac.pages.parameters import posted
from stockmaniac.plugins.watchlist.forms import AddForm, EntryForm, ListForm
from stockmaniac.plugins.watchlist.keeping import first_list, save_entry, save_list
from stockmaniac.plugins.watchlist.models import Entry, Watchlist
from stockmaniac.plugins.watchlist.table import WatchTable


def show_list(request: Request, pk: int | None = None) -> HttpResponse:
    lists, watch = Watchlist.objects.filter(owner=request.user), Watch.of(request.user)
    watchlist = next(iter(lists), None) if pk is None else get_object_or_404(lists, pk=pk)
    form = AddForm(request, watch.ledger, watchlist)
    if form.submit():
        messages.success(request, _("It is on the list."))
        return redirect("watchlist:list", (watchlist or first_list(request.user)).pk)
    context = {
        "form": form,
        "watchlist_lists": lists,
        "watchlist": watchlist,
        "watchlist_table": WatchTable(request, watch, watchlist) if watchlist else None,
    }
    return render(request, "watchlist/index.html", context)


def name_list(request: Request, pk: int | None = None) -> HttpResponse:
    watchlist = Watchlist(owner=request.user)
    if pk is not None:
        watchlist = get_object_or_404(Watchlist, owner=request.user, pk=pk)
        if "delete" in request.POST:
            watchlist.delete()
            messages.success(request, _("Deleted."))
            return redirect("watchlist:index")
    data = posted(request)
    form = ListForm(data, initial={"name": watchlist.name})
    if form.is_valid():
        watchlist.name = form.cleaned_data["name"]
        try:
            save_list(watchlist)
            return redirect("watchlist:list", watchlist.pk)
        except ValidationError as error:
            form.add_error(None, error)
    return render(request, "watchlist/name.html", {"form": form, "watchlist": watchlist})


def edit_entry(request: Request, pk: int) -> HttpResponse:
    entry = get_object_or_404(Entry, watchlist__owner=request.user, pk=pk)
    back = entry.watchlist_id
    if "remove" in request.POST:
        entry.delete()
        messages.success(request, _("Removed."))
        return redirect("watchlist:list", back)
    scene = Watch.of(request.user).scene(entry.security_id)
    form = EntryForm(scene, entry, posted(request))
    if form.is_valid() and "preview" not in request.POST:
        form.fill()
        try:
            save_entry(entry)
            messages.success(request, _("Saved."))
            return redirect("watchlist:list", entry.watchlist_id)
        except ValidationError as error:
            form.add_error(None, error)
    return render(request, "watchlist/entry.html", {"form": form, "watchlist_back": back})
