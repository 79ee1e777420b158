"""The link that creates the first admin. It works only while there is no account."""

from typing import Any

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import get_decimal_symbol, get_group_symbol
from django.contrib.auth import login
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import get_language
from django.utils.translation.trans_real import parse_accept_lang_header

from stockmaniac.accounts.account_settings import BASE_CURRENCY, LANGUAGE, NUMBER_FORMAT, TIME_ZONE
from stockmaniac.accounts.forms import NewAccountForm
from stockmaniac.accounts.models import User
from stockmaniac.notation.currencies import currency_of
from stockmaniac.registry.preferences import Preferences

ASKED = {"base_currency": BASE_CURRENCY, "number_format": NUMBER_FORMAT, "time_zone": TIME_ZONE}


class FirstAdminForm(NewAccountForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.update({name: setting.form_field() for name, setting in ASKED.items()})
        if not self.is_bound:
            self.fields["time_zone"].widget.attrs["data-browser-time-zone"] = True


def first_admin_path() -> str | None:
    """The link's path, while it is needed."""
    return None if User.objects.exists() else reverse("first_admin", args=[_token()])


def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(token, _token()) or User.objects.exists():
        raise Http404
    form = FirstAdminForm(request.POST or None, initial=_guesses(request))
    if not form.is_valid():
        return render(request, "accounts/first_admin.html", {"form": form})
    with transaction.atomic():
        if User.objects.exists():
            return redirect("account_login")
        user = User.objects.add(
            form.cleaned_data["username"], form.cleaned_data["password"], admin=True
        )
        _keep_answers(form, user)
    login(request, user, "allauth.account.auth_backends.AuthenticationBackend")
    return redirect("main")


def _keep_answers(form: FirstAdminForm, admin: User) -> None:
    """As the defaults, since later accounts are likely to live in the same place."""
    defaults = Preferences()
    defaults[LANGUAGE] = get_language() or LANGUAGE.default
    for name, setting in ASKED.items():
        if defaults[setting] != form.cleaned_data[name]:
            defaults[setting] = form.cleaned_data[name]
    if "number_format" in form.changed_data:  # a choice, which no other language overrules
        Preferences(admin.pk)[NUMBER_FORMAT] = form.cleaned_data["number_format"]


def _token() -> str:
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]


def _guesses(request: HttpRequest) -> dict[str, str]:
    """The currency and number format of the browser's language and country."""
    guesses = {name: setting.default for name, setting in ASKED.items()}
    for tag, _weight in parse_accept_lang_header(request.headers.get("Accept-Language", ""))[:1]:
        try:
            locale = Locale.parse(tag, sep="-")
        except (ValueError, UnknownLocaleError):
            continue
        likely = get_global("likely_subtags").get(locale.language, "")
        country = locale.territory or likely.rpartition("_")[2]
        guesses["base_currency"] = currency_of(country) or BASE_CURRENCY.default
        guesses["number_format"] = _format_name(
            get_group_symbol(locale), get_decimal_symbol(locale)
        )
    return guesses


def _format_name(thousands: str, decimal: str) -> str:
    if thousands in "'’":
        return "apostrophe"
    if decimal == ".":
        return "point"
    return "comma" if thousands == "." else "space"
