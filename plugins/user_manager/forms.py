from typing import Any

from django import forms
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.forms import NewAccountForm, new_password_field
from stockmaniac.accounts.models import NAME_IS_TAKEN, User

_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def generated_password() -> str:
    """79 bits, in a form that can be read out."""
    return "-".join(get_random_string(4, _UNMISTAKABLE) for _group in range(4))


def offered_password_field(label: Any) -> forms.CharField:
    return new_password_field(
        label,
        initial=generated_password,
        help_text=_("Or type another. Copy it now: it is not shown again."),
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false", "class": "secret"}),
    )


class AddAccountForm(NewAccountForm):
    password = offered_password_field(_("Password"))
    temporary = forms.BooleanField(
        label=_("They choose their own password at the first login"), required=False, initial=True
    )
    restricted = forms.BooleanField(
        label=_("Restricted"),
        required=False,
        help_text=_("It starts with the main page alone, and you grant each plugin."),
    )
    admin = forms.BooleanField(
        label=_("Admin"),
        required=False,
        help_text=_("It manages accounts, and may use every plugin."),
    )

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=name).exists():
            raise forms.ValidationError(NAME_IS_TAKEN)
        return name


class ResetForm(forms.Form):
    password = offered_password_field(_("Temporary password"))


class DeleteForm(forms.Form):
    name = forms.CharField(
        label=_("Type its name to confirm"), widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, data: Any, account: User) -> None:
        super().__init__(data)
        self.account = account

    def clean_name(self) -> None:
        if self.cleaned_data["name"] != self.account.username:
            raise forms.ValidationError(_("That is not this account's name."))
