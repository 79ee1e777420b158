"""Signing in through an OpenID Connect provider.

It opens only an account whose owner has linked it while signed in. Names and e-mail addresses are
never matched, since people can often choose their own at a provider.
"""

import logging
from collections.abc import Callable
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.providers.openid_connect import views as provider
from csp.decorators import csp_update
from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from requests import RequestException

from stockmaniac.accounts.confirming import View, asks_password
from stockmaniac.accounts.events import record
from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import Event, User

log = logging.getLogger(__name__)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        if not sociallogin.is_existing and sociallogin.state.get("process") != "connect":
            text = _(
                "No account here is linked to that one. Sign in with your password, and link it "
                "under “Your account”."
            )
            raise ImmediateHttpResponse(_back(request, text))

    def on_authentication_error(
        self, request: HttpRequest, *args: Any, exception: Exception | None = None, **kwargs: Any
    ) -> None:
        raise ImmediateHttpResponse(_failed(request, exception))

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: object) -> str:
        return reverse("account")


def leading_to_provider(view: View) -> Callable[..., HttpResponseBase]:
    """Browsers hold a form's redirects to the CSP too, and a provider may use several hosts."""
    if not settings.OIDC_ISSUER:
        return view
    return csp_update({"form-action": [settings.OIDC_ORIGIN, "https:"]})(view)


def links_of(user: User) -> QuerySet[SocialAccount]:
    links: QuerySet[SocialAccount] = SocialAccount.objects.filter(
        user=user, provider=settings.OIDC_ID
    )
    return links


@require_POST
def start(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _ask(provider.login, request, provider_id)


def finish(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _ask(provider.callback, request, provider_id)


@leading_to_provider
@asks_password
def link(request: Request) -> HttpResponse:
    _demand_configuration()
    links = links_of(request.user)
    if request.method != "POST":
        return render(request, "accounts/single_sign_on.html", {"is_linked": links.exists()})
    links.delete()
    record(Event.Kind.UNLINKED, request.user, request)
    messages.success(request, _("It is no longer linked."))
    return redirect("account")


def _ask(view: View, request: HttpRequest, provider_id: str) -> HttpResponse:
    _demand_configuration()
    try:
        return view(request, provider_id)
    except (RequestException, KeyError) as error:  # the provider is down, or is none
        return _failed(request, error)


def _demand_configuration() -> None:
    if not settings.OIDC_ISSUER:
        raise Http404


def _failed(request: HttpRequest, cause: Exception | None) -> HttpResponse:
    if cause:  # only its type: its text can quote the provider's tokens
        log.warning("Single sign-on at %s failed: %s", settings.OIDC_ISSUER, type(cause).__name__)
    return _back(request, _("Signing in with %s did not succeed.") % settings.OIDC_NAME)


def _back(request: HttpRequest, text: str) -> HttpResponse:
    messages.error(request, text)
    return redirect("account" if request.user.is_authenticated else "account_login")
