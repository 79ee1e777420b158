from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from stockmaniac.accounts.account_settings import ROWS_A_PAGE
from stockmaniac.accounts.events import titles_by_name
from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import Event


def show_log(request: Request) -> HttpResponse:
    events = Event.objects.select_related("account")
    if text := request.GET.get("q", "").replace("\0", "").strip():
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
    page = Paginator(events, request.preferences[ROWS_A_PAGE]).get_page(request.GET.get("page"))
    return render(request, "user_manager/log.html", {"page": page, "text": text})
