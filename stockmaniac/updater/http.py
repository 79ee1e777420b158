"""The HTTP client for everything but Yahoo. It refuses private addresses and oversized replies."""

from time import monotonic

from django.conf import settings
from django.utils.translation import gettext as _

from stockmaniac import __version__
from stockmaniac.updater.work import FetchError

LARGEST_REPLY = 20_000_000
DEADLINE_SECONDS = 60


def download(url: str) -> bytes:
    """The body at that address, or FetchError."""
    from requests import HTTPError, RequestException
    from requests_hardened import Config, HTTPSession

    config = Config(
        ip_filter_enable=not settings.ALLOW_PRIVATE_URLS,
        ip_filter_allow_loopback_ips=False,
        never_redirect=False,
        default_timeout=(10, 20),
        user_agent_override=f"StockManiac/{__version__}",
    )
    deadline, body = monotonic() + DEADLINE_SECONDS, bytearray()
    try:
        with HTTPSession(config) as session:
            session.trust_env = False  # a proxy would connect past the address check
            response = session.get(url, stream=True)
            response.raise_for_status()
            for chunk in response.iter_content(65536):
                body += chunk
                if len(body) > LARGEST_REPLY or monotonic() > deadline:
                    raise FetchError(_("The reply was too large or too slow."))
    except HTTPError:
        raise FetchError(_("The server answered with error %d.") % response.status_code) from None
    except RequestException:
        raise FetchError(_("The server could not be reached.")) from None
    return bytes(body)
