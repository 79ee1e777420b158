"""The pages for what went wrong."""

import sys

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from stockmaniac.safekeeping.failures import cause_of


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _fatal(
        400,
        _("This request cannot be used"),
        _("Its address or size is not one that this server accepts."),
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _refusal(request, 403, _("Not allowed"), str(exception))


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = _("Nothing was saved. Go back, reload the page and send it again. Cookies must be on.")
    return _fatal(403, _("This form has expired"), text)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _refusal(
        request, 404, _("Not found"), _("There is no such page, or it has been deleted.")
    )


def fatal_error(request: HttpRequest) -> HttpResponse:
    if cause := cause_of(sys.exception()):
        advice = _(
            "What was saved before is safe, and a change is saved whole or not at all. "
            "Reload this page later: a transaction that is sent twice is booked once."
        )
        response = _fatal(503, _("Not possible just now"), f"{cause} {advice}")
        response["Retry-After"] = "10"
        return response
    text = _("A change is saved whole or not at all. The server's log has the cause.")
    return _fatal(500, _("Something went wrong"), text)


def _refusal(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    return render(request, "error.html", {"title": title, "text": text}, status=status)


def _fatal(status: int, title: str, text: str) -> HttpResponse:
    # Without the request, so that it needs no database: that may be what has failed.
    return HttpResponse(
        render_to_string("error.html", {"title": title, "text": text}), status=status
    )
