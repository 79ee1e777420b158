"""The HTTP client for everything but Yahoo.

It refuses private addresses, at every redirect too, and replies that are too large or too slow.
"""

from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus
from itertools import takewhile
from threading import Thread
from time import monotonic
from typing import Any

import requests
import urllib3
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from requests_hardened import Config, HTTPSession
from requests_hardened.ip_filter import InvalidIPAddress

from stockmaniac import __version__
from stockmaniac.updater.work import FetchError

LARGEST_REPLY = 20_000_000
DEADLINE_SECONDS = 60
MOST_REDIRECTS = 8
LONGEST_DELAY = timedelta(days=1)


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    headers: Mapping[str, str]
    """By lower-case name."""
    url: str
    """Where the body came from, after all redirects."""
    moved_to: str
    """The address to ask from now on, if permanent redirects named one."""

    @property
    def is_unchanged(self) -> bool:
        return self.status == HTTPStatus.NOT_MODIFIED


class StatusError(FetchError):
    """The server answered with an error. `retry_at` is its Retry-After."""

    def __init__(self, reply: Reply) -> None:
        message = _("The server answered with error %d.") % reply.status
        super().__init__(message, retry_at=_retry_at(reply.headers.get("retry-after", "")))
        self.status = reply.status


class _TooLargeError(Exception):
    pass


def fetch(
    url: str,
    *,
    etag: str = "",
    last_modified: str = "",
    accept: str = "*/*",
    largest: int = LARGEST_REPLY,
    seconds: float = DEADLINE_SECONDS,
) -> Reply:
    """The reply, or FetchError. `largest` counts the bytes after any decompression."""
    headers = {"If-None-Match": etag, "If-Modified-Since": last_modified, "Accept": accept}
    return _exchange(url, headers, None, largest, seconds)


def post(url: str, body: bytes, headers: Mapping[str, str], *, seconds: float = 30) -> Reply:
    """The reply, or FetchError. No redirect is followed: most would drop the body."""
    reply = _exchange(url, headers, body, LARGEST_REPLY, seconds)
    if reply.status >= HTTPStatus.MULTIPLE_CHOICES:
        raise FetchError(_("The server redirects to another address. Enter that one."))
    return reply


def _exchange(
    url: str, headers: Mapping[str, str], sent: bytes | None, largest: int, seconds: float
) -> Reply:
    result, given = Future[Reply](), {name: value for name, value in headers.items() if value}

    def ask() -> None:
        try:
            result.set_result(_request(url, given, sent, largest, seconds))
        except Exception as error:  # noqa: BLE001
            result.set_exception(error)

    # A socket's timeout does not cover looking up a name, nor headers that trickle in.
    Thread(target=ask, daemon=True).start()
    try:
        reply = result.result(seconds)
    except _TooLargeError:
        raise FetchError(_("The reply is larger than %g MB.") % (largest / 1e6)) from None
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise FetchError(_in_words(error)) from None
    if reply.status >= HTTPStatus.BAD_REQUEST:
        raise StatusError(reply)
    return reply


def _request(
    url: str, headers: dict[str, str], sent: bytes | None, largest: int, seconds: float
) -> Reply:
    config = Config(
        ip_filter_enable=not settings.ALLOW_PRIVATE_URLS,
        ip_filter_allow_loopback_ips=False,
        never_redirect=sent is not None,
        default_timeout=(min(10, seconds), min(20, seconds)),
        user_agent_override=f"StockManiac/{__version__}",
    )
    deadline, body = monotonic() + seconds, bytearray()
    with HTTPSession(config) as session:
        session.trust_env = False  # a proxy would connect past the address check
        session.max_redirects = MOST_REDIRECTS
        session.hooks["response"].append(_skip_body_of_redirect)
        method = "GET" if sent is None else "POST"
        with session.request(method, url, headers=headers, data=sent, stream=True) as response:
            while response.ok and (chunk := response.raw.read1(65536, decode_content=True)):
                body += chunk
                if len(body) > largest:
                    raise _TooLargeError
                if monotonic() > deadline:
                    raise TimeoutError
    hops = [*response.history, response]
    permanent = len(list(takewhile(lambda hop: hop.is_permanent_redirect, hops)))
    return Reply(
        response.status_code,
        bytes(body),
        dict(response.headers.lower_items()),
        response.url,
        hops[permanent].url if permanent else "",
    )


def _skip_body_of_redirect(response: requests.Response, **options: Any) -> None:
    # requests would read it whole, however large it is.
    if response.is_redirect:
        response.close()


def _in_words(error: Exception) -> str:
    causes = (
        (InvalidIPAddress, _("The address is on a private network, which is not allowed.")),
        (
            (TimeoutError, requests.Timeout, urllib3.exceptions.TimeoutError),
            _("The server took too long to answer."),
        ),
        (requests.exceptions.SSLError, _("A secure connection to the server failed.")),
        (requests.TooManyRedirects, _("The server redirects without end.")),
        (ValueError, _("This is not a valid http or https address.")),
        (urllib3.exceptions.HTTPError, _("The reply was cut off or damaged.")),
    )
    unreachable = _("The server could not be reached.")
    return next((words for kinds, words in causes if isinstance(error, kinds)), unreachable)


def _retry_at(header: str) -> datetime | None:
    with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        if seconds := urllib3.Retry().parse_retry_after(header):
            return timezone.now() + min(timedelta(seconds=seconds), LONGEST_DELAY)
    return None
