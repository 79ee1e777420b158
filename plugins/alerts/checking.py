"""Checking a user's alerts, and firing those whose condition has become true."""

import logging
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import writing_for
from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import ALERT_KINDS, AlertKind, Finding, Notice, Rule
from stockmaniac.expressions.watching import Watch
from stockmaniac.plugins.alerts import outbox
from stockmaniac.plugins.alerts.models import Alert, Message

# When the whole market falls, one alert sends one message, and not one for each position.
MOST_SINGLE_MESSAGES = 3
MOST_LINES = 30

logger = logging.getLogger(__name__)


class Change(NamedTuple):
    alert: Alert
    kind: AlertKind
    met: dict[str, int]
    firing: list[Finding]


def kinds_for(user: User) -> dict[str, AlertKind]:
    kinds = sorted(ALERT_KINDS.permitted(user.permitted), key=lambda kind: kind.order)
    return {kind.name: kind for kind in kinds}


def check(user: User, listings: Collection[int] | None = None) -> None:
    """All of the user's alerts, or what the quotes of those listings may have changed."""
    if not user.is_active or "alerts" not in user.permitted:
        return
    kinds = kinds_for(user)
    # The alerts are read before the book, so that older prices never undo a newer check.
    alerts = list(Alert.objects.filter(owner=user, paused=False, kind__in=kinds).order_by("pk"))
    if not alerts:
        return
    watch, moved = Watch.of(user), None
    if listings is not None:
        moved = {pk for pk, each in watch.securities.items() if each.listing_id in listings}
    changes = []
    for alert in alerts:
        try:
            if change := _change(alert, kinds[alert.kind], alert.rule(watch, moved)):
                changes.append(change)
        except Exception:  # one alert's fault must not silence the others
            logger.exception("Alert %d could not be checked", alert.pk)
    if changes:
        _record(user, changes, _messages(user, changes))


def _change(alert: Alert, kind: AlertKind, rule: Rule) -> Change | None:
    # A full check forgets what is no longer watched, such as a position that was sold.
    met, firing = ({} if rule.moved is None and not kind.is_event else dict(rule.met)), []
    for finding in kind.findings(rule):
        before = rule.met.get(finding.key)
        if finding.is_met is False:
            met.pop(finding.key, None)
        elif finding.is_met and (before is None or finding.occasion > before):
            met[finding.key] = finding.occasion
            firing.append(finding)
        elif before is not None:
            met[finding.key] = before
    return Change(alert, kind, met, firing) if met != rule.met else None


def _messages(user: User, changes: Sequence[Change]) -> dict[int, list[Message]]:
    """By alert."""
    with writing_for(user.preferences):
        plain = [_notices(change) for change in changes]
    with writing_for(user.preferences, hides_amounts=True):
        discreet = [_notices(change) for change in changes]
    return {
        alert.pk: [
            Message(
                owner=user,
                kind=alert.kind,
                title=hidden.title,
                text=f"{notice.text}\n{alert.note}".strip(),
                discreet_text=f"{hidden.text}\n{alert.note}".strip(),
                path=notice.path,
            )
            for notice, hidden in zip(notices, hidden_ones, strict=True)
        ]
        for (alert, *_rest), notices, hidden_ones in zip(changes, plain, discreet, strict=True)
    }


def _notices(change: Change) -> list[Notice]:
    notices, count = [each.notice() for each in change.firing[:MOST_LINES]], len(change.firing)
    if count <= MOST_SINGLE_MESSAGES:
        return notices
    lines = [f"{notice.title}. {notice.text}".replace("\n", " · ") for notice in notices]
    if count > MOST_LINES:
        lines.append(_("And %d more.") % (count - MOST_LINES))
    title = _("%(kind)s: %(count)d at once") % {"kind": change.kind.title, "count": count}
    return [Notice(title, "\n".join(lines))]


@transaction.atomic
def _record(user: User, changes: Sequence[Change], messages: Mapping[int, list[Message]]) -> None:
    """The new states, the messages and their deliveries are stored together or not at all."""
    locked = Alert.objects.filter(owner=user).order_by("pk").select_for_update()
    versions, alerts = dict(locked.values_list("pk", "version")), []
    for alert, _kind, met, firing in changes:
        if versions.get(alert.pk) == alert.version:
            alert.met, alert.version = met, alert.version + 1
            alert.fired = timezone.now() if firing else alert.fired
            alerts.append(alert)
    # Every row exists and is locked, so this only updates, many times faster than bulk_update.
    Alert.objects.bulk_create(
        alerts,
        update_conflicts=True,
        unique_fields=["pk"],
        update_fields=["met", "fired", "version"],
    )
    Message.objects.bulk_create(message for alert in alerts for message in messages[alert.pk])
    outbox.enqueue(
        user, [m for alert in alerts if not alert.inbox_only for m in messages[alert.pk]]
    )
