"""The forms for an account's name, password and e-mail."""

from typing import Any

from allauth.account.adapter import get_adapter
from django import forms
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.middleware import Request


def new_password_field(label: Any, **options: Any) -> forms.CharField:
    options.setdefault("help_text", _("At least 8 characters."))
    options.setdefault(
        "widget", forms.PasswordInput({"autocomplete": "new-password"}, render_value=True)
    )
    return forms.CharField(label=label, strip=False, validators=[validate_password], **options)


class NewAccountForm(forms.Form):
    username = UsernameField(
        label=_("User name"), max_length=150, validators=[UnicodeUsernameValidator()]
    )
    password = new_password_field(_("Password"))


class ConfirmedForm(forms.Form):
    """A change to one's own account. Wrong passwords count as failed logins do."""

    current = forms.CharField(
        label=_("Current password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: Request, **kwargs: Any) -> None:
        super().__init__(request.POST if request.method == "POST" else None, **kwargs)
        self.user = request.user

    def clean_current(self) -> None:
        if not get_adapter().reauthenticate(self.user, self.cleaned_data["current"]):
            raise forms.ValidationError(_("This is not your password."))


class EmailForm(ConfirmedForm):
    field_order = ["email", "current"]

    email = forms.EmailField(label=_("E-mail"), required=False, max_length=254)


class PasswordForm(ConfirmedForm):
    password = new_password_field(_("New password"))
    again = forms.CharField(
        label=_("The same again"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        if self.user.must_change_password:  # they have just signed in with it
            del self.fields["current"]

    def clean(self) -> None:
        password, again = self.cleaned_data.get("password"), self.cleaned_data.get("again")
        if password and again and password != again:
            self.add_error("again", _("The two passwords differ."))
        # Only once the current one was right, or this would test guesses without a limit.
        elif password and not self.errors and self.user.check_password(password):
            self.add_error("password", _("Choose another password than the present one."))
