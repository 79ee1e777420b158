"""Web addresses in the configuration."""

from typing import NamedTuple
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_USUAL_PORTS = {"http": 80, "https": 443}


class WebAddress(NamedTuple):
    scheme: str
    host: str
    port: int
    path: str

    @property
    def origin(self) -> str:
        """As a browser writes it."""
        port = "" if self.port == _USUAL_PORTS[self.scheme] else f":{self.port}"
        return f"{self.scheme}://{self.host}{port}"


def web_address(variable: str, text: str) -> WebAddress:
    try:
        parts = urlsplit(text.strip())
        port = parts.port or _USUAL_PORTS[parts.scheme]
        host = (parts.hostname or "").encode("idna").decode()
    except (KeyError, ValueError):
        host = ""
    if not host:
        raise ImproperlyConfigured(f"{variable} must be an address like https://example.org.")
    return WebAddress(parts.scheme, f"[{host}]" if ":" in host else host, port, parts.path)


def public_url(text: str) -> WebAddress | None:
    address = web_address("STOCKMANIAC_URL", text) if text else None
    if address and address.path.strip("/"):
        raise ImproperlyConfigured(
            "STOCKMANIAC_URL cannot have a path: StockManiac needs a host name or port of its own."
        )
    return address
