"""From a request's token to its caller. A browser's login counts for nothing here."""

import base64
import math
import threading
import time
from contextlib import suppress
from datetime import timedelta
from urllib.parse import unquote_plus

from cachetools import TTLCache
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stockmaniac.api.callers import Caller, Permission
from stockmaniac.plugins.api.errors import ApiError
from stockmaniac.plugins.api.models import Grant, Token, digest_of
from stockmaniac.registry.setting_types import Count

REQUESTS_A_MINUTE = Count(
    "api.requests_a_minute",
    _("Requests a minute"),
    600,
    _("For each token or connected app, in each process."),
    least=1,
)
_MINUTE = timedelta(minutes=1)

# In memory, since a count in the database would make every read wait for the write lock.
_minutes: TTLCache[object, list[float]] = TTLCache(100_000, _MINUTE.total_seconds())
_counting = threading.Lock()


def bearer_token(request: HttpRequest) -> str:
    scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def basic_credentials(request: HttpRequest) -> tuple[str, str]:
    """The name and the password; both empty without them."""
    scheme, _space, encoded = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            name, _colon, password = base64.b64decode(encoded).decode().partition(":")
            return unquote_plus(name), unquote_plus(password)
    return "", ""


def admit(secret: str) -> Caller:
    """Raise ApiError or PermissionDenied unless the token may make a request now."""
    if not secret:
        raise _unauthenticated(str(_("Send a token in the header “Authorization: Bearer TOKEN”.")))
    tokens = Token.objects.select_related("grant__user")
    token = tokens.filter(digest=digest_of(secret), kind=Token.Kind.ACCESS).first()
    if token is None or not token.grant.user.is_active:
        raise _unauthenticated(str(_("This token is not known, or has been revoked.")), sent=True)
    if token.has_expired:
        raise _unauthenticated(str(_("This token has expired.")), sent=True)
    grant = token.grant
    _count(grant)
    caller = Caller(
        grant.user,
        frozenset(map(Permission, token.permissions)),
        None if grant.portfolio_ids is None else frozenset(grant.portfolio_ids),
        grant.pk,
        grant.name,
    )
    caller.demand("api")
    now = timezone.now()
    if grant.last_used is None or now - grant.last_used > _MINUTE:
        Grant.objects.filter(pk=grant.pk).update(last_used=now)
    return caller


def _count(grant: Grant) -> None:
    most, now = grant.user.preferences[REQUESTS_A_MINUTE], time.monotonic()
    with _counting:
        times = _minutes.setdefault((grant.pk, grant.created), [])
        if len(times) < most:
            times.append(now)
            return
    seconds = max(math.ceil(times[0] + _minutes.ttl - now), 1)
    text = _("This token may make %(most)d requests a minute. Try again in %(seconds)d s.")
    raise ApiError(
        429, text % {"most": most, "seconds": seconds}, headers={"Retry-After": str(seconds)}
    )


def _unauthenticated(message: str, *, sent: bool = False) -> ApiError:
    challenge = 'Bearer realm="StockManiac"' + ', error="invalid_token"' * sent
    return ApiError(401, message, headers={"WWW-Authenticate": challenge})
