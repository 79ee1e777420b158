"""An open main page asks now and then whether its figures are still the latest."""

from django.http import HttpResponse, JsonResponse

from stockmaniac.accounts.middleware import Request
from stockmaniac.pages.main import Fragment
from stockmaniac.pages.place import Place


def watcher(place: Place) -> Fragment | None:
    if place.is_past or not place.book.portfolios:
        return None
    return Fragment("object_updater/live.html", {"state": _state(place)})


def state(request: Request) -> HttpResponse:
    return JsonResponse({"state": _state(Place.of(request))})


def _state(place: Place) -> str:
    stamps = [stamp or 0 for stamp in place.book.stamps[1:]]
    return f"{place.day}/{sum(map(int, stamps)):x}"
