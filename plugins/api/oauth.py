"""OAuth 2 through oauthlib: authorization codes with PKCE, refreshing and revoking, and no more.

A code or a refresh token works once. A second use means that two parties have it, and ends the
whole grant (RFC 9700).
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from hmac import compare_digest
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from oauthlib import oauth2
from oauthlib.common import Request as OAuthRequest

from stockmaniac.api.callers import BY_DEFAULT, Permission
from stockmaniac.plugins.api.admitting import basic_credentials
from stockmaniac.plugins.api.models import App, Grant, Token, digest_of, new_secret

CODE_LASTS = timedelta(minutes=5)
ACCESS_LASTS = timedelta(hours=1)
REFRESH_LASTS = timedelta(days=90)

# An app on the user's own computer takes whichever port is free (RFC 8252).
_LOOPBACK_PORT = re.compile(r"^(http://(?:127\.0\.0\.1|\[::1\]|localhost)):\d{1,5}(?=[/?]|$)")


class RefusedError(Exception):
    """An app's request is faulty. `back` tells the app so, if its address can be trusted."""

    def __init__(self, error: oauth2.OAuth2Error) -> None:
        super().__init__(" ".join(filter(None, (f"{error.error}.", error.description))))
        is_fatal = isinstance(error, oauth2.FatalClientError)
        self.back = "" if is_fatal else error.in_uri(error.redirect_uri)


@dataclass(frozen=True)
class Application:
    """What an app asks of a user, checked."""

    request: OAuthRequest

    @classmethod
    def of(cls, request: HttpRequest) -> "Application":
        asked = OAuthRequest("", body=request.GET.urlencode())
        asked.scopes = None
        try:
            _CODES.validate_authorization_request(asked)
        except oauth2.OAuth2Error as error:
            raise RefusedError(error) from None
        return cls(asked)

    @property
    def app(self) -> App:
        app: App = self.request.client
        return app

    @property
    def permissions(self) -> list[str]:
        return list(self.request.scopes)

    @property
    def redirect_uri(self) -> str:
        return str(self.request.redirect_uri)

    @transaction.atomic
    def allow(self, make_grant: Callable[[], Grant]) -> str:
        """Gives the address that takes the code to the app."""
        self.request.grant = make_grant()
        headers, _body, _status = _CODES.create_authorization_response(self.request, _BEARER)
        return str(headers["Location"])

    def deny(self) -> str:
        return str(oauth2.AccessDeniedError(request=self.request).in_uri(self.redirect_uri))


def exchange(request: HttpRequest) -> HttpResponse:
    """A code or a refresh token for new tokens."""
    return _respond(_TOKENS.create_token_response, request)


def revoke(request: HttpRequest) -> HttpResponse:
    return _respond(_REVOCATION.create_revocation_response, request)


@transaction.atomic
def _respond(endpoint: Callable[..., Any], request: HttpRequest) -> HttpResponse:
    client = basic_credentials(request)
    body = request.POST.copy()
    if client[0]:
        body["client_id"], body["client_secret"] = client
    try:
        headers, text, status = endpoint("", "POST", body.urlencode())
    except oauth2.OAuth2Error as error:
        headers, text, status = {"Content-Type": "application/json"}, error.json, error.status_code
    return HttpResponse(text, status=status, headers=headers)


def _demand_s256(request: OAuthRequest) -> dict[str, Any]:
    if request.code_challenge_method != "S256":
        raise oauth2.InvalidRequestError("code_challenge_method must be S256.", request=request)
    if not re.fullmatch(r"[A-Za-z0-9_-]{43}", request.code_challenge):
        raise oauth2.InvalidRequestError("code_challenge is no SHA-256 digest.", request=request)
    return {}


class _Records(oauth2.RequestValidator):  # type: ignore[misc]
    """What oauthlib needs to know and to keep. It leaves the app in `request.client`."""

    def validate_client_id(self, client_id: str, request: OAuthRequest) -> bool:
        is_sound = re.fullmatch(r"[0-9a-f]{32}", client_id or "")
        apps = App.objects.filter(owner__is_active=True)
        request.client = apps.filter(client_id=client_id).first() if is_sound else None
        return request.client is not None

    def authenticate_client(self, request: OAuthRequest) -> bool:
        if not self.validate_client_id(request.client_id, request):
            return False
        digest = request.client.secret_digest
        return not digest or compare_digest(digest, digest_of(request.client_secret or ""))

    def validate_redirect_uri(self, client_id: str, uri: str, request: OAuthRequest) -> bool:
        known = {_LOOPBACK_PORT.sub(r"\1", each) for each in request.client.redirect_uris}
        return _LOOPBACK_PORT.sub(r"\1", uri) in known

    def get_default_redirect_uri(self, client_id: str, request: OAuthRequest) -> str | None:
        uris = request.client.redirect_uris
        return uris[0] if len(uris) == 1 else None

    def validate_response_type(self, client_id: str, response_type: str, *more: Any) -> bool:
        return response_type == "code"

    def validate_grant_type(self, client_id: str, grant_type: str, *more: Any) -> bool:
        return grant_type in {"authorization_code", "refresh_token"}

    def is_pkce_required(self, *about: Any) -> bool:
        return True

    def get_default_scopes(self, *about: Any) -> list[str]:
        return [each.value for each in BY_DEFAULT]

    def validate_scopes(self, client_id: str, scopes: list[str], *more: Any) -> bool:
        return set(scopes) <= set(Permission.values)

    def save_authorization_code(
        self, client_id: str, code: dict[str, str], request: OAuthRequest
    ) -> None:
        proofs = {"challenge": request.code_challenge, "redirect_uri": request.redirect_uri}
        request.grant.issue(Token.Kind.CODE, code["code"], CODE_LASTS, **proofs)

    def validate_code(self, client_id: str, code: str, app: App, request: OAuthRequest) -> bool:
        return self._take(Token.Kind.CODE, code, request)

    def get_code_challenge(self, code: str, request: OAuthRequest) -> str:
        return str(request.taken.challenge)

    def get_code_challenge_method(self, *about: Any) -> str:
        return "S256"

    def confirm_redirect_uri(
        self, client_id: str, code: str, uri: str, app: App, request: OAuthRequest
    ) -> bool:
        return bool(uri == request.taken.redirect_uri)

    def invalidate_authorization_code(self, *about: Any) -> None:
        """Saving the tokens has spent it."""

    def validate_refresh_token(self, secret: str, app: App, request: OAuthRequest) -> bool:
        return self._take(Token.Kind.REFRESH, secret, request)

    def get_original_scopes(self, secret: str, request: OAuthRequest) -> list[str]:
        return list(request.taken.permissions)

    def save_bearer_token(self, issued: dict[str, Any], request: OAuthRequest) -> None:
        grant = request.taken.grant
        grant.tokens.filter(pk=request.taken.pk).update(is_spent=True)
        grant.tokens.filter(expires__lte=timezone.now()).delete()
        access, refresh = issued["access_token"], issued["refresh_token"]
        grant.issue(Token.Kind.ACCESS, access, ACCESS_LASTS, permissions=request.scopes)
        grant.issue(Token.Kind.REFRESH, refresh, REFRESH_LASTS)

    def revoke_token(self, secret: str, hint: str, request: OAuthRequest) -> None:
        """Either kind of token ends the grant, so that an app which signs out has left."""
        request.client.grants.filter(tokens__digest=digest_of(secret)).delete()

    def _take(self, kind: Token.Kind, secret: str, request: OAuthRequest) -> bool:
        tokens = Token.objects.select_for_update(of=["self"]).filter(grant__app=request.client)
        token = tokens.filter(kind=kind, digest=digest_of(secret)).first()
        if token is None or token.has_expired:
            return False
        if token.is_spent:
            token.grant.delete()
            return False
        request.taken, request.scopes = token, token.permissions
        return token.grant.user.is_active and "api" in token.grant.user.permitted


_RECORDS = _Records()
_BEARER = oauth2.BearerToken(_RECORDS, lambda _: new_secret(), int(ACCESS_LASTS.total_seconds()))
_CODES = oauth2.AuthorizationCodeGrant(_RECORDS, post_auth=[_demand_s256])
_TOKENS = oauth2.TokenEndpoint(
    "authorization_code",
    _BEARER,
    {"authorization_code": _CODES, "refresh_token": oauth2.RefreshTokenGrant(_RECORDS)},
)
_REVOCATION = oauth2.RevocationEndpoint(_RECORDS)
