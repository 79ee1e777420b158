"""Do at the start what the first visitors would otherwise wait for."""

import logging
from collections.abc import Callable
from threading import Event, Thread
from time import monotonic

from django.db import connection
from django.db.models import F
from django.http import HttpResponse

from stockmaniac.accounts.middleware import Request, writing_for
from stockmaniac.accounts.models import User
from stockmaniac.pages.main import main_page

SECONDS_TO_BEGIN = 1.5
"""After this long no further book is begun."""
SECONDS_TO_WAIT = 0.7
"""A book that takes longer is finished while the others are served."""

logger = logging.getLogger(__name__)
_under_way: dict[int, Event] = {}


def warm_up() -> Thread:
    """Render main pages, first of those who signed in last. That loads templates and books."""
    thread = Thread(target=_render_main_pages, name="warming", daemon=True)
    thread.start()
    thread.join(SECONDS_TO_WAIT)
    return thread


def waiting_for_warmth(
    get_response: Callable[[Request], HttpResponse],
) -> Callable[[Request], HttpResponse]:
    """Middleware: whose book is being loaded waits for that, and does not load it again."""

    def respond(request: Request) -> HttpResponse:
        if _under_way and (done := _under_way.get(request.user.pk)):
            done.wait()
        return get_response(request)

    return respond


def _render_main_pages() -> None:
    deadline = monotonic() + SECONDS_TO_BEGIN
    users = User.objects.filter(is_active=True).order_by(F("last_login").desc(nulls_last=True))
    for user in users:
        _under_way[user.pk] = Event()
        try:
            _render_main_page(user)
        except Exception:  # one book's fault must not keep everyone out
            logger.exception("The main page of account %d could not be prepared", user.pk)
        finally:
            _under_way.pop(user.pk).set()
        if monotonic() > deadline:
            break
    connection.close()


def _render_main_page(user: User) -> None:
    request = Request()
    request.user, request.preferences = user, user.preferences
    with writing_for(user.preferences):
        main_page(request)
