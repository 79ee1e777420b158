"""Messages on their way to channels. Each is a work item, which outlasts a restart."""

from collections.abc import Sequence
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import writing_for
from stockmaniac.accounts.models import User
from stockmaniac.plugins.alerts.models import Channel, Delivery, Message
from stockmaniac.plugins.alerts.sending import send
from stockmaniac.updater.queue import schedule
from stockmaniac.updater.work import FetchError, Outcome

DELIVERING = "alert_delivery"
TEST = "test"
MOST_ATTEMPTS = 16  # with the updater's growing pauses, about two days
MOST_TESTS_AN_HOUR = 20
KEPT_FOR = timedelta(days=30)

State = Delivery.State


def enqueue(user: User, messages: Sequence[Message], channel: Channel | None = None) -> None:
    """For that channel, or else for all of the user's. Call it inside a transaction."""
    channels = [channel] if channel else Channel.objects.filter(owner=user)
    deliveries = Delivery.objects.bulk_create(
        Delivery(channel=each, kind=m.kind, title=m.title, text=m.text, path=m.path, time=m.time)
        for m in messages
        for each in channels
    )
    if deliveries:
        schedule(DELIVERING, [str(each.pk) for each in deliveries])


@transaction.atomic
def send_test(channel: Channel) -> None:
    recent = Delivery.objects.filter(
        channel__owner=channel.owner, kind=TEST, time__gt=timezone.now() - timedelta(hours=1)
    )
    if recent.count() >= MOST_TESTS_AN_HOUR:
        raise ValidationError(_("You can send %d tests an hour.") % MOST_TESTS_AN_HOUR)
    test = Message(
        kind=TEST, title=_("A test from StockManiac"), text=_("Alerts will arrive here.")
    )
    enqueue(channel.owner, [test], channel)


def waiting() -> list[str]:
    return [
        str(pk) for pk in Delivery.objects.filter(state=State.WAITING).values_list("pk", flat=True)
    ]


def deliver(keys: Sequence[str]) -> dict[str, Outcome]:
    due = Delivery.objects.filter(pk__in=keys, state=State.WAITING).select_related("channel__owner")
    return {str(each.pk): _attempt(each) for each in list(due)}


def _attempt(delivery: Delivery) -> Outcome:
    user, outcome = delivery.channel.owner, Outcome()
    state, error, attempts = State.SENT, "", delivery.attempts + 1
    with writing_for(user.preferences):
        if not user.is_active or "alerts" not in user.permitted:
            state, error = State.FAILED, _("The account may no longer use alerts.")
        else:
            try:
                send(delivery)
            except FetchError as failure:
                state, error = State.FAILED, str(failure)
                if delivery.kind != TEST and attempts < MOST_ATTEMPTS:
                    state, outcome = State.WAITING, failure.outcome
    log = delivery.channel.deliveries
    log.filter(pk=delivery.pk).update(state=state, error=error, attempts=attempts)
    log.filter(time__lt=timezone.now() - KEPT_FOR).exclude(state=State.WAITING).delete()
    return outcome
