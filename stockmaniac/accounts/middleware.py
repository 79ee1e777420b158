"""What holds for every request: a login, the ACL, and the viewer's own notation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone, translation
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from stockmaniac.accounts.account_settings import LANGUAGE, NUMBER_FORMAT, TIME_ZONE
from stockmaniac.accounts.models import User
from stockmaniac.accounts.privacy import PRIVACY_COOKIE
from stockmaniac.notation import display
from stockmaniac.notation.numbers import NUMBER_FORMATS
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Plugin
from stockmaniac.registry.preferences import Preferences

PUBLIC_VIEWS = frozenset(
    {
        "account_login",
        "first_admin",
        "healthz",
        "mfa_authenticate",
        "openid_connect_callback",
        "openid_connect_login",
        "api:schema",
    }
)
TOKEN_VIEWS = frozenset({"api:oauth_revoke", "api:oauth_token", "api:rest", "xml_rpc"})
"""They ignore a login, and check a token and its user's ACL themselves."""
_WITH_A_RESET_PASSWORD = frozenset({"account_logout", "account_password", "privacy"})


class Request(HttpRequest):
    """A request as a view gets it: from someone who is signed in and permitted."""

    user: User
    preferences: Preferences


def refusal(plugin: Plugin) -> PermissionDenied:
    """The 403 for someone who may not use the plugin."""
    if any(plugin.name == each.name for each in catalog.grantable):
        message = _("Your account may not use “%(plugin)s”. An admin can grant it.")
    else:
        message = _("Your account may not use “%(plugin)s”. It is for admins only.")
    return PermissionDenied(message % {"plugin": plugin.title})


class AccessMiddleware:
    """Demands a login for every URL but the public ones, and a grant for the URL's plugin."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if not response.has_header("Cache-Control"):
            add_never_cache_headers(response)
        return response

    def process_view(self, request: HttpRequest, *view_and_arguments: Any) -> HttpResponse | None:
        match = request.resolver_match
        if match is None or match.view_name in PUBLIC_VIEWS | TOKEN_VIEWS:
            return None
        if not isinstance(request.user, User):
            return redirect_to_login(request.get_full_path())
        if request.user.must_change_password and match.view_name not in _WITH_A_RESET_PASSWORD:
            return redirect("account_password")
        plugin = catalog.plugins.get(match.namespaces[0]) if match.namespaces else None
        if plugin and plugin.name not in request.user.permitted:
            raise refusal(plugin)
        return None


@contextmanager
def writing_for(
    chosen: Preferences, *, hides_amounts: bool = False, language: str = ""
) -> Iterator[None]:
    """Use someone's language, time zone and number format for a while."""
    numbers, language = NUMBER_FORMATS[chosen[NUMBER_FORMAT]], language or chosen[LANGUAGE]
    with (
        translation.override(language),
        timezone.override(chosen[TIME_ZONE]),
        display.using(display.Notation(numbers, language, hides_amounts)),
    ):
        yield


def _visitors_language(request: HttpRequest) -> str:
    """The browser's, for someone who has not signed in."""
    if request.user.is_authenticated or "Accept-Language" not in request.headers:
        return ""
    return translation.get_language_from_request(request)


class PreferencesMiddleware:
    """Answers in the viewer's language, time zone and number format."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        chosen = request.user.preferences if request.user.is_authenticated else Preferences()
        request.preferences = chosen
        with writing_for(
            chosen,
            hides_amounts=PRIVACY_COOKIE in request.COOKIES,
            language=_visitors_language(request),
        ):
            return self.get_response(request)
