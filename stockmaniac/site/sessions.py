"""Sessions that do not take a page down with them when they cannot be saved."""

import logging

from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.middleware import SessionMiddleware as DjangosMiddleware
from django.http import HttpRequest, HttpResponse

from stockmaniac.safekeeping.failures import cause_of

logger = logging.getLogger(__name__)


class SessionMiddleware(DjangosMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        try:
            return super().process_response(request, response)
        except SessionInterrupted as error:
            if not cause_of(error):
                raise
            # On a full disk, a message is lost or shown twice. A saved order must not look failed.
            logger.warning("A session was not saved: %s", cause_of(error))
            return response
