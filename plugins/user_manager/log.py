from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from stockmaniac.accounts.events import titles_by_name
from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import Event
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.parameters import search_text


def show_log(request: Request) -> HttpResponse:
    events = Event.objects.select_related("account")
    if text := search_text(request):
        named = [
            Q(detail__contains=name)
            for name, title in titles_by_name().items()
            if text.casefold() in str(title).casefold()
        ]
        events = events.filter(
            Q(account__username__iexact=text)
            | Q(admin__iexact=text)
            | Q(address=text)
            | Q(detail__icontains=text)
            | Q(*named, _connector=Q.OR)
        )
    page = page_of(request, events)
    return render(request, "user_manager/log.html", {"page": page, "text": text})
