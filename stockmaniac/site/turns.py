"""Requests take turns.

Python runs one thread at a time anyway. Eight that calculate at once take twice the work in all,
and hold eight states of their books. A turn is short, so a slow request keeps nobody waiting.
"""

from collections.abc import Callable
from threading import Condition
from time import monotonic

from django.http import HttpRequest, HttpResponse

SECONDS_A_TURN = 0.25


class TurnMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self._handing_over, self._taken_until = Condition(), 0.0

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with self._handing_over:
            while (left := self._taken_until - monotonic()) > 0:
                self._handing_over.wait(left)
            self._taken_until = until = monotonic() + SECONDS_A_TURN
        try:
            return self.get_response(request)
        finally:
            with self._handing_over:
                if self._taken_until == until:
                    self._taken_until = 0.0
                    self._handing_over.notify()
