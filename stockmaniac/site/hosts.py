"""Under which names the server answers.

A page elsewhere can point a public name of its own at a home server, and so talk to it through a
visitor's browser. It cannot do that with an address or a name of the local network.
"""

import socket
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.utils.translation import gettext as _

Respond = Callable[[HttpRequest], HttpResponse]

_LOCAL_DOMAINS = (
    *(".local", ".localhost", ".localdomain", ".home.arpa", ".internal"),
    *(".lan", ".home", ".corp", ".intranet", ".private", ".fritz.box"),  # as routers name them
)


def known_hosts_only(get_response: Respond) -> Respond:
    def respond(request: HttpRequest) -> HttpResponse:
        with suppress(DisallowedHost):
            host, _port = split_domain_port(request.get_host())
            if settings.PUBLIC_URL or _is_local(host):
                return get_response(request)
        # Plain, since the style sheets would be refused as well.
        text = _("StockManiac does not answer under this name. Its admin can set STOCKMANIAC_URL.")
        return HttpResponse(text, "text/plain; charset=utf-8", status=400)

    return respond


@lru_cache(maxsize=64)
def _is_local(host: str) -> bool:
    with suppress(ValueError):
        return bool(ip_address(host.strip("[]")))
    return "." not in host or host.endswith(_LOCAL_DOMAINS) or host == socket.gethostname().lower()
