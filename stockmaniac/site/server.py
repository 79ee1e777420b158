"""Waitress, made to refuse a large request from someone who is not signed in.

It writes a whole body to disk before the application sees the request, and so before any check.
"""

from copy import copy
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import Error as DatabaseError
from django.db import connection
from django.http import parse_cookie
from django.utils import timezone
from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer
from waitress.utilities import RequestEntityTooLarge

from stockmaniac.accounts.models import Login
from stockmaniac.documents.storage_settings import MB

THREADS = 8
LARGEST_WITHOUT_TOKEN = 3 * MB  # Django takes 2.5 for a form
LARGEST_WITHOUT_LOGIN = 64 * MB  # the API takes 50 for a batch


def listen(host: str, port: int) -> Any:
    listeners: dict[int, Any] = {}
    server = create_server(
        get_wsgi_application(), listeners, host=host, port=port, threads=THREADS, **_proxy_options()
    )
    for each in listeners.values():  # a name can have several addresses
        if isinstance(each, BaseWSGIServer):
            each.channel_class = _Channel
    return server


class _Parser(HTTPRequestParser):  # type: ignore[misc]
    adj: Any

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        has_token = "AUTHORIZATION" in self.headers
        limit = LARGEST_WITHOUT_LOGIN if has_token else LARGEST_WITHOUT_TOKEN
        may_be_larger = self.chunked or self.content_length >= limit
        if may_be_larger and not _is_signed_in(self.headers.get("COOKIE", "")):
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = limit

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        limit = self.adj.max_request_body_size
        if isinstance(self.error, RequestEntityTooLarge) and limit <= LARGEST_WITHOUT_LOGIN:
            self.error.body = f"Without signing in, a request must be under {limit // MB} MB."
        return consumed


class _Channel(HTTPChannel):  # type: ignore[misc]
    parser_class = _Parser


def _is_signed_in(cookies: str) -> bool:
    if not (key := parse_cookie(cookies).get(settings.SESSION_COOKIE_NAME, "")).isalnum():
        return False
    logins = Login.objects.filter(user__isnull=False, expire_date__gt=timezone.now())
    try:
        return logins.filter(session_key=key).exists()
    except DatabaseError:
        return False
    finally:
        connection.close()  # no request ends in this thread, so nothing else would renew it


def _proxy_options() -> dict[str, object]:
    """Only the proxy is believed about a visitor's address, which throttling goes by."""
    options: dict[str, object] = {}
    if settings.PUBLIC_URL:
        options["url_scheme"] = settings.PUBLIC_URL.scheme  # unless the proxy says otherwise
    if settings.TRUSTED_PROXY:
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    return options
