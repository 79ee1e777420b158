"""The pages on which a user gives access and takes it back."""

from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from csp.decorators import csp_update
from django.contrib import messages
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from stockmaniac.accounts.confirming import asks_password
from stockmaniac.accounts.middleware import Request
from stockmaniac.notation import display
from stockmaniac.plugins.api.forms import AppForm, GrantForm, TokenForm, portfolio_names
from stockmaniac.plugins.api.models import App, Grant, Token
from stockmaniac.plugins.api.reference import example_call


class Row(NamedTuple):
    grant: Grant
    portfolios: list[str] | None
    last_used: str
    expires: str
    has_expired: bool


def overview(request: Request) -> HttpResponse:
    grants = Grant.objects.filter(user=request.user).annotate(expires=Max("tokens__expires"))
    names, now = portfolio_names(request.user), timezone.now()
    rows = [
        Row(
            grant,
            grant.portfolio_ids and [names.get(pk) or _("(gone)") for pk in grant.portfolio_ids],
            _moment(grant.last_used),
            _moment(grant.expires),
            grant.expires is not None and grant.expires <= now,
        )
        for grant in grants.order_by("name", "pk")
    ]
    context = {
        "api_tokens": [row for row in rows if not row.grant.app_id],
        "api_connected": [row for row in rows if row.grant.app_id and not row.has_expired],
        "api_apps": App.objects.filter(owner=request.user),
    }
    return render(request, "api/index.html", context)


@asks_password
def new_token(request: Request) -> HttpResponse:
    """The secret goes straight into the answer: a redirect would have to store it."""
    form = TokenForm(request)
    if form.is_valid():
        return render(
            request,
            "api/token.html",
            {"api_secret": form.save(), "api_example": example_call(request)},
        )
    return render(request, "api/new_token.html", {"form": form})


@asks_password
def new_app(request: Request) -> HttpResponse:
    form = AppForm(request)
    if form.is_valid():
        app, secret = form.save()
        origin = request.build_absolute_uri("/").removesuffix("/")
        context = {"api_app": app, "api_secret": secret, "api_origin": origin}
        return render(request, "api/app.html", context)
    return render(request, "api/new_app.html", {"form": form})


@require_POST
def revoke_grant(request: Request, pk: int) -> HttpResponse:
    grant = get_object_or_404(Grant, user=request.user, pk=pk)
    grant.delete()
    messages.success(request, _("“%s” no longer has access.") % grant)
    return redirect("api:index")


@require_POST
def remove_app(request: Request, pk: int) -> HttpResponse:
    app = get_object_or_404(App, owner=request.user, pk=pk)
    app.delete()
    messages.success(request, _("“%s” is removed, and with it all access that it had.") % app)
    return redirect("api:index")


@asks_password
def consent(request: Request) -> HttpResponse:
    from stockmaniac.plugins.api.oauth import Application, RefusedError

    try:
        asked = Application.of(request)
    except RefusedError as error:
        # Only by a link: anyone can register an address, so a redirect would be an open one.
        return render(request, "api/refused.html", {"api_refusal": error}, status=400)
    form = GrantForm(request, asked.permissions, asked.permissions)
    if "deny" in request.POST:
        return HttpResponse(status=302, headers={"Location": asked.deny()})
    if form.is_valid():
        _forget_lapsed(request)
        location = asked.allow(lambda: form.grant(asked.app.name, asked.app))
        return HttpResponse(status=302, headers={"Location": location})
    target = urlsplit(asked.redirect_uri)
    context = {"form": form, "api_app": asked.app, "api_target": target.netloc or target.scheme}
    # Browsers hold every redirect after a form to its policy, also those that the app makes.
    leaving = csp_update({"form-action": ["http:", "https:", f"{target.scheme}:"]})
    page = render(request, "api/consent.html", context)
    leaving(lambda _request: page)(request)
    return page


def _forget_lapsed(request: Request) -> None:
    alive = Token.objects.filter(expires__gt=timezone.now()).values("grant")
    Grant.objects.filter(user=request.user, app__isnull=False).exclude(pk__in=alive).delete()


def _moment(moment: datetime | None) -> str:
    return display.moment(moment) if moment else _("Never")
