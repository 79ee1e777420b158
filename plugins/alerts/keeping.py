"""Making and changing alerts."""

from collections.abc import Iterator

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from stockmaniac.accounts.models import User
from stockmaniac.expressions.converting import Conversion
from stockmaniac.expressions.formulas import Use
from stockmaniac.plugins.alerts.kinds import LimitReached, OwnCondition
from stockmaniac.plugins.alerts.models import Alert
from stockmaniac.plugins.alerts.work import check_soon

MOST_ALERTS = 20_000
_WITH_FORMULAS = LimitReached, OwnCondition


@transaction.atomic
def save_alert(alert: Alert, *, rearm: bool = False) -> None:
    """A change leaves alone what a check has found meanwhile, unless the alert is re-armed."""
    if alert.pk:
        edited = ("security_id", "parameters", "written", "note", "inbox_only", "paused")
        changes = {name: getattr(alert, name) for name in edited}
        if rearm:
            changes["met"] = {}
        Alert.objects.filter(pk=alert.pk).update(**changes, version=F("version") + 1)
    elif Alert.objects.filter(owner=alert.owner).count() >= MOST_ALERTS:
        raise ValidationError(_("You can have %d alerts.") % MOST_ALERTS)
    else:
        alert.save()
    check_soon(alert.owner)


def on_request(user: User, wanted: str) -> None:
    if wanted and not Alert.objects.filter(owner=user, kind=wanted, security=None).exists():
        Alert.objects.create(owner=user, kind=wanted, written=user.today)
    check_soon(user)


def texts_in_alerts(user: User) -> Iterator[tuple[str, Use]]:
    for kind in _WITH_FORMULAS:
        stored = Alert.objects.filter(owner=user, kind=kind.name).values_list(
            "parameters", flat=True
        )
        yield from ((parameters[kind.parameter], kind.use) for parameters in stored)


def convert_alerts(conversion: Conversion) -> None:
    for kind in _WITH_FORMULAS:
        for alert in Alert.objects.filter(owner=conversion.owner, kind=kind.name):
            stored = alert.parameters[kind.parameter]
            if (text := conversion.text(stored, kind.use, alert.security_id)) != stored:
                alert.parameters[kind.parameter] = text
                save_alert(alert)
