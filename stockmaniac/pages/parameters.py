"""What many pages read from a request."""

import re

from django.http import Http404, HttpRequest, QueryDict

LONGEST_SEARCH = 200


def posted(request: HttpRequest) -> QueryDict | None:
    """The data for a form: none until it is sent."""
    return request.POST if request.method == "POST" else None


def search_text(request: HttpRequest) -> str:
    """What is in the search field."""
    return request.GET.get("q", "").replace("\0", "").strip()[:LONGEST_SEARCH]


def number_in(data: QueryDict, name: str) -> int | None:
    """An id or a page's number, if there is one. Anything else is a 404."""
    text = str(data.get(name, ""))
    if not re.fullmatch("[0-9]{0,15}", text):
        raise Http404
    return int(text) if text else None
