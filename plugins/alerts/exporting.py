"""Alerts, their messages and the channels that those are sent to, in an export."""

from collections.abc import Iterator
from contextlib import suppress

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from stockmaniac.expressions.alert_kinds import ALERT_KINDS, About
from stockmaniac.expressions.fields import ExpressionField
from stockmaniac.expressions.watching import Watch
from stockmaniac.importing.parts import (
    GoneError,
    Incoming,
    Item,
    Outgoing,
    Part,
    item_of,
    values_of,
)
from stockmaniac.notation import display
from stockmaniac.plugins.alerts.forms import ChannelForm, stored_text
from stockmaniac.plugins.alerts.keeping import save_alert
from stockmaniac.plugins.alerts.models import Alert, Channel, Message

_OF_AN_ALERT = ("kind", "written", "note", "inbox_only", "paused")
_OF_A_MESSAGE = ("time", "kind", "title", "text", "discreet_text", "unread")


def _write_alerts(outgoing: Outgoing) -> Iterator[Item]:
    watch, kinds = Watch.of(outgoing.owner), {kind.name: kind for kind in ALERT_KINDS}
    for alert in Alert.objects.filter(owner=outgoing.owner).order_by("pk"):
        fields = kinds[alert.kind].fields(watch) if alert.kind in kinds else {}
        # A choice among rows, such as a grouping, has another id in another book.
        labels = {
            name: str(label)
            for name, field in fields.items()
            for value, label in getattr(field, "choices", ())
            if value == alert.parameters[name] and value.isdigit()
        }
        yield item_of(alert, "security", "parameters", *_OF_AN_ALERT) | {"labels": labels}


def _read_alert(incoming: Incoming, item: Item) -> bool:
    def try_again() -> None:
        with suppress(GoneError):
            _add_alert(incoming, item)

    try:
        return _add_alert(incoming, item)
    except GoneError:
        if not item["labels"]:
            raise
    incoming.sequels.append(try_again)  # a later part may bring the row that it names
    return True


def _add_alert(incoming: Incoming, item: Item) -> bool:
    values = values_of(Alert, item, *_OF_AN_ALERT)
    kind = next((each for each in ALERT_KINDS if each.name == values["kind"]), None)
    if kind is None or (kind.about is About.ONE and not item["security"]):
        raise GoneError
    fields = kind.fields(Watch.of(incoming.owner))
    same = {
        "owner": incoming.owner,
        "security_id": item["security"] and incoming.id_of("security", item["security"]),
        "parameters": {name: _parameter(item, name, field) for name, field in fields.items()},
    }
    if Alert.objects.filter(**same, kind=kind.name, note=values["note"]).exists():
        return False
    save_alert(Alert(**same, **values))
    return True


def _parameter(item: Item, name: str, field: forms.Field) -> str:
    text = str(item["parameters"][name])
    if isinstance(field, ExpressionField):  # the names that it uses may come later
        return text
    if name in item["labels"]:
        choices = {str(label): value for value, label in getattr(field, "choices", ())}
        if (text := choices.get(item["labels"][name], "")) == "":
            raise GoneError
    with display.using(display.Notation()):
        return stored_text(field.clean(text))


def _write_messages(outgoing: Outgoing) -> Iterator[Item]:
    for message in Message.objects.filter(owner=outgoing.owner).order_by("pk"):
        yield item_of(message, *_OF_A_MESSAGE) | {"time": message.time.isoformat()}


def _read_message(incoming: Incoming, item: Item) -> bool:
    values = values_of(Message, item, *_OF_A_MESSAGE)
    same = {name: values[name] for name in ("time", "title", "text")}
    if Message.objects.filter(owner=incoming.owner, **same).exists():
        return False
    Message.objects.create(owner=incoming.owner, **values)
    return True


def _write_channels(outgoing: Outgoing) -> Iterator[Item]:
    for channel in Channel.objects.filter(owner=outgoing.owner).order_by("pk"):
        yield item_of(channel, "medium", "address", "token")


def _read_channel(incoming: Incoming, item: Item) -> bool:
    """Somebody else's export must not have a book's alerts sent to them unseen."""
    values = values_of(Channel, item, "medium", "address")
    if Channel.objects.filter(owner=incoming.owner, **values).exists():
        return False
    form, where = (
        ChannelForm(incoming.owner, item),
        Channel(owner=incoming.owner, **values).destination,
    )
    if not (incoming.is_first or incoming.is_own) or not form.is_valid():
        text = gettext(
            "The channel for alerts to %s was not taken over. Add it again if you want it."
        )
        incoming.remarks.doubts.append(text % (where or gettext("E-mail")))
        raise GoneError
    form.save()
    incoming.remarks.doubts.append(gettext("Your alerts will also be sent to %s.") % where)
    return True


PARTS = (
    Part("alerts", _("Alerts"), [Alert], _write_alerts, _read_alert),
    Part("alert_messages", _("Messages of alerts"), [Message], _write_messages, _read_message),
    Part("alert_channels", _("Channels for alerts"), [Channel], _write_channels, _read_channel),
)
