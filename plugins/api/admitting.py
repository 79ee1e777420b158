"""From a request's token to its caller. A browser's login counts for nothing here."""

import base64
from contextlib import suppress
from urllib.parse import unquote_plus

from django.http import HttpRequest
from django.utils.translation import gettext as _

from stockmaniac.api.callers import Caller, Permission
from stockmaniac.api.errors import ApiError
from stockmaniac.plugins.api.models import Token, digest_of
from stockmaniac.plugins.api.rate_limit import count_request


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
        raise _unauthenticated(_("Send a token in the header “Authorization: Bearer TOKEN”."))
    tokens = Token.objects.select_related("grant__user")
    token = tokens.filter(digest=digest_of(secret), kind=Token.Kind.ACCESS).first()
    if token is None or not token.grant.user.is_active:
        raise _unauthenticated(_("This token is not known, or has been revoked."), sent=True)
    if token.has_expired:
        raise _unauthenticated(_("This token has expired."), sent=True)
    grant = token.grant
    count_request(grant)
    caller = Caller(
        grant.user,
        frozenset(map(Permission, token.permissions)),
        None if grant.portfolio_ids is None else frozenset(grant.portfolio_ids),
        grant.pk,
        grant.name,
    )
    caller.demand("api")
    return caller


def _unauthenticated(message: str, *, sent: bool = False) -> ApiError:
    challenge = 'Bearer realm="StockManiac"' + ', error="invalid_token"' * sent
    return ApiError(401, message, headers={"WWW-Authenticate": challenge})
