import re
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import User
from stockmaniac.api.callers import BEYOND_PORTFOLIOS, BY_DEFAULT, Permission
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation.fields import offer
from stockmaniac.pages.parameters import posted
from stockmaniac.plugins.api.models import App, Grant, Token, digest_of, new_secret

MOST_REDIRECT_URIS = 10
# A web address, or a scheme of the app's own in reverse domain form (RFC 8252). No fragment.
_REDIRECT_URI = re.compile(
    r"(https?://([\w.-]+|\[::1\])(:\d{1,5})?(?=[/?]|$)|[a-z][a-z0-9-]*(\.[a-z0-9-]+)+:(?=/))"
    r"[\w.~/?&=%+-]*",
    re.ASCII,
)


def portfolio_names(user: User) -> dict[int, str]:
    """Of those that a grant can be limited to."""
    own = dict(Scope.of(user).portfolios().values_list("pk", "name"))
    return own | {each.pk: f"{each} ({each.owner})" for each in Scope.shared_with(user)}


class GrantForm(forms.Form):
    """What a token or an app may do, and in which portfolios."""

    permissions = forms.MultipleChoiceField(
        label=_("It may"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Tick at least one.")},
    )
    portfolios = forms.TypedMultipleChoiceField(
        label=_("Only in these portfolios"),
        help_text=_("With none ticked it reaches all, also future ones and those shared with you."),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, request: Request, offered: Iterable[str], ticked: Iterable[str]) -> None:
        data = posted(request)
        super().__init__(data, initial={"permissions": list(ticked)})
        self.user = request.user
        offer(self.fields["permissions"], [(p.value, p.label) for p in Permission if p in offered])
        offer(self.fields["portfolios"], portfolio_names(self.user).items())

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if chosen.get("portfolios") and BEYOND_PORTFOLIOS & set(chosen.get("permissions", ())):
            message = _(
                "News, alerts and updates tell of your whole account. "
                "Untick them, or do not limit the portfolios."
            )
            self.add_error("permissions", message)
        return chosen

    def grant(self, name: str, app: App | None = None) -> Grant:
        return Grant.objects.create(
            user=self.user,
            app=app,
            name=name,
            permissions=self.cleaned_data["permissions"],
            portfolio_ids=self.cleaned_data["portfolios"] or None,
        )


class TokenForm(GrantForm):
    name = forms.CharField(label=_("What it is for"), max_length=100)
    days = forms.TypedChoiceField(
        label=_("It expires"),
        coerce=int,
        initial=365,
        choices=[
            (1, _("In a day")),
            (30, _("In 30 days")),
            (90, _("In 90 days")),
            (365, _("In a year")),
            (0, _("Never")),
        ],
    )

    def __init__(self, request: Request) -> None:
        super().__init__(request, Permission.values, BY_DEFAULT)

    def clean_name(self) -> str:
        """Reloading the page that shows a token must not make a second one."""
        name: str = self.cleaned_data["name"]
        if Grant.objects.filter(user=self.user, app=None, name=name).exists():
            raise forms.ValidationError(_("You already have a token of this name."))
        return name

    @transaction.atomic
    def save(self) -> str:
        """Gives the secret."""
        secret, lasts = new_secret(), timedelta(days=self.cleaned_data["days"])
        self.grant(self.cleaned_data["name"]).issue(Token.Kind.ACCESS, secret, lasts)
        return secret


class AppForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    redirect_uris = forms.CharField(
        label=_("Redirect addresses"),
        help_text=_("One on each line, as the app's manual gives them."),
        max_length=4000,
        widget=forms.Textarea({"rows": 3}),
    )
    has_secret = forms.BooleanField(
        label=_("It runs on a server, and can keep a client secret"), required=False
    )

    def __init__(self, request: Request) -> None:
        super().__init__(posted(request))
        self.user = request.user

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if App.objects.filter(owner=self.user, name=name).exists():
            raise forms.ValidationError(_("You have already registered an app of this name."))
        return name

    def clean_redirect_uris(self) -> list[str]:
        uris: list[str] = self.cleaned_data["redirect_uris"].split()
        if len(uris) > MOST_REDIRECT_URIS:
            raise forms.ValidationError(_("Give at most %d.") % MOST_REDIRECT_URIS)
        for uri in uris:
            if not _REDIRECT_URI.fullmatch(uri):
                message = _("“%s” is not like https://example.org/done or org.example.app:/done.")
                raise forms.ValidationError(message % uri)
        return uris

    def save(self) -> tuple[App, str]:
        """Also gives the client secret, if there is one."""
        secret = new_secret() if self.cleaned_data["has_secret"] else ""
        app = App.objects.create(
            owner=self.user,
            name=self.cleaned_data["name"],
            redirect_uris=self.cleaned_data["redirect_uris"],
            secret_digest=secret and digest_of(secret),
        )
        return app, secret
