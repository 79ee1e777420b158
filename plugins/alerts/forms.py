from copy import copy
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _
from urllib3.util import parse_url

from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import About, AlertKind
from stockmaniac.expressions.fields import ExpressionField, as_typed
from stockmaniac.expressions.watching import Watch
from stockmaniac.notation import display
from stockmaniac.notation.fields import LongSelect, NumberField
from stockmaniac.notation.numbers import plain
from stockmaniac.plugins.alerts.models import Alert, Channel, Medium
from stockmaniac.plugins.alerts.sending import email_fault

MOST_CHANNELS = 10


class AlertForm(forms.Form):
    """The kind's own fields, between those that every alert has."""

    note = forms.CharField(
        label=_("Note"), max_length=200, required=False, help_text=_("It is added to the message.")
    )
    inbox_only = forms.BooleanField(label=_("To the inbox only"), required=False)
    paused = forms.BooleanField(label=_("Paused"), required=False)

    def __init__(self, watch: Watch, kind: AlertKind, alert: Alert, data: Any) -> None:
        super().__init__(data)
        self.watch, self.alert, self.own_fields = watch, alert, kind.fields(watch)
        self.fields = self._security_field(kind) | self.own_fields | self.fields
        if not alert.pk:
            del self.fields["paused"]
        self.initial = {
            "security": alert.security_id,
            **{name: getattr(alert, name) for name in ("note", "inbox_only", "paused")},
            **{name: self._typed(name) for name in self.own_fields.keys() & alert.parameters},
        }

    @property
    def changes_condition(self) -> bool:
        return not self.alert.pk or any(
            (self[name].data or "").strip() != str(self.initial.get(name) or "")
            for name in self.fields.keys() & {"security", *self.own_fields}
        )

    def filled(self) -> Alert:
        """The alert as it was typed, not saved."""
        alert, typed = copy(self.alert), self.cleaned_data
        alert.note, alert.inbox_only = typed["note"], typed["inbox_only"]
        alert.paused = typed.get("paused", False)
        if self.changes_condition:
            alert.security_id = security = int(typed.get("security") or 0) or None
            alert.written = self.watch.counting_day(security) if security else self.watch.day
            alert.parameters = {name: stored_text(typed[name]) for name in self.own_fields}
            alert.met = {}
        return alert

    def _security_field(self, kind: AlertKind) -> dict[str, forms.Field]:
        if kind.about is About.NONE:
            return {}
        is_needed = kind.about is About.ONE
        own = [(pk, each.label) for pk, each in self.watch.securities.items()]
        choices = [("", "–" if is_needed else _("Every position")), *own]
        field = forms.ChoiceField(
            label=_("Security"), choices=choices, required=is_needed, widget=LongSelect
        )
        return {"security": field}

    def _typed(self, name: str) -> str:
        field, text, security = (
            self.fields[name],
            self.alert.parameters[name],
            self.alert.security_id,
        )
        if isinstance(field, ExpressionField):
            scene = self.watch.scene(security) if security else None
            return as_typed(text, field.use, self.alert.written, scene)
        if isinstance(field, NumberField):
            return display.number_format().editable(Decimal(text))
        return str(text)


class ChannelForm(forms.Form):
    medium = forms.ChoiceField(label=_("Send by"), choices=Medium.choices)
    address = forms.CharField(
        label=_("Address"),
        max_length=2000,
        required=False,
        help_text=_("Of the webhook, or of the topic, such as https://ntfy.sh/my-topic."),
        widget=forms.TextInput({"inputmode": "url", "autocomplete": "off"}),
    )
    token = forms.CharField(
        label=_("Access token"),
        max_length=2000,
        required=False,
        help_text=_("If the server asks for one."),
        validators=[RegexValidator(r"\A[!-~]+\Z", _("A token has no spaces or accents."))],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, user: User, data: Any) -> None:
        medium = Medium.NTFY if email_fault(user.email) else Medium.EMAIL
        super().__init__(data, initial={"medium": medium})
        self.user = user

    def clean(self) -> None:
        typed = self.cleaned_data
        if self.errors:
            return
        if Channel.objects.filter(owner=self.user).count() >= MOST_CHANNELS:
            self.add_error(None, _("You can have %d channels.") % MOST_CHANNELS)
        elif typed["medium"] == Medium.EMAIL:
            if fault := email_fault(self.user.email):
                self.add_error("medium", fault)
            elif typed["address"].casefold() not in {"", self.user.email.casefold()}:
                self.add_error(
                    "address", _("E-mail goes to your account’s address. Leave this empty.")
                )
            typed["address"] = typed["token"] = ""
        elif not _is_web_address(typed["address"]):
            self.add_error("address", _("Enter an address that begins with https:// or http://."))
        elif typed["medium"] == Medium.NTFY and not urlsplit(typed["address"]).path.strip("/"):
            self.add_error("address", _("Add the topic to the address, after a /."))

    def save(self) -> None:
        typed = self.cleaned_data
        same = {"owner": self.user, "medium": typed["medium"], "address": typed["address"]}
        Channel.objects.update_or_create(**same, defaults={"token": typed["token"]})


def _is_web_address(text: str) -> bool:
    try:
        return parse_url(text).scheme in {"http", "https"} and bool(urlsplit(text).hostname)
    except ValueError:
        return False


def stored_text(value: object) -> str:
    return plain(value) if isinstance(value, Decimal) else str(value)
