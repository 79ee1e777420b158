"""Choosing where a security's prices come from."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.listings import own_work_key
from stockmaniac.market.sources import Hit, search
from stockmaniac.pages.parameters import search_text
from stockmaniac.plugins.object_manager.addresses import ADDRESSES
from stockmaniac.plugins.object_manager.matching import MATCHING, candidates_of
from stockmaniac.plugins.object_manager.source_forms import AddressForm, ByHandForm, ListingForm
from stockmaniac.plugins.object_manager.views import own_security
from stockmaniac.updater.models import WorkItem
from stockmaniac.updater.status import count_wish
from stockmaniac.updater.work import FetchError


def choose_source(request: Request, pk: int) -> HttpResponse:
    security = own_security(request, pk)
    forms = {
        each.button: each(request, security) for each in (ListingForm, AddressForm, ByHandForm)
    }
    if any(form.submit() for form in forms.values()):
        # The question of its listing is answered, and should not be put again meanwhile.
        WorkItem.objects.filter(kind=MATCHING, key=own_work_key(pk)).delete()
        messages.success(request, _("Saved."))
        return redirect(request.path)
    text, failure = search_text(request), ""
    hits: list[tuple[Hit, str]] = []
    if text:
        try:
            count_wish(request.user)
            hits = [(hit, "") for hit in search(text)]
        except FetchError as error:
            failure = str(error)
    else:
        hits = [(each.hit, each.verdict) for each in candidates_of(security)]
    context = {
        "security": security,
        "text": text,
        "hits": hits,
        "failure": failure,
        "work": WorkItem.objects.filter(kind=ADDRESSES, key=own_work_key(pk)).first(),
    }
    return render(request, "object_manager/source.html", context | forms)
