"""Alerts and their messages under /api/v1/."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from ninja import Query

from stockmaniac.accounts.models import User
from stockmaniac.api.callers import ApiRequest, Permission
from stockmaniac.api.routes import Routes
from stockmaniac.api.shapes import Page, Paging, Shape
from stockmaniac.expressions.watching import Watch
from stockmaniac.plugins.alerts.checking import kinds_for
from stockmaniac.plugins.alerts.inbox import messages_of
from stockmaniac.plugins.alerts.models import Alert as Stored

routes = Routes("Alerts")


class Alert(Shape):
    id: int
    kind: str
    summary: str | None
    """Its condition in words. Null if the user may not use the plugin of its kind."""
    security_id: int | None
    symbol: str | None
    note: str
    paused: bool
    fired: datetime | None
    """When it last did."""


class AlertMessage(Shape):
    id: int
    time: datetime
    kind: str
    title: str
    text: str
    unread: bool


class MessagesQuery(Paging):
    unread: bool | None = None


@routes.add("GET /alerts", Permission.ALERTS, gives=Page[Alert])
def list_alerts(request: ApiRequest, paging: Query[Paging]) -> object:
    """The alerts that are set, newest first."""
    user = request.caller.user
    alerts = Stored.objects.filter(owner=user).select_related("security").order_by("-pk")
    return paging.of(alerts, lambda rows: _described(user, rows))


@routes.add("GET /alerts/messages", Permission.ALERTS, gives=Page[AlertMessage])
def list_alert_messages(request: ApiRequest, query: Query[MessagesQuery]) -> object:
    """The inbox, newest first. Reading it here marks nothing as read."""
    marks = query.model_dump(include={"unread"}, exclude_none=True)
    return query.of(messages_of(request.caller.user).filter(**marks).order_by("-pk").values(), list)


def _described(user: User, alerts: Sequence[Stored]) -> Iterator[object]:
    kinds, watch = kinds_for(user), Watch.of(user)
    for alert in alerts:
        kind = kinds.get(alert.kind)
        yield vars(alert) | {
            "summary": kind and kind.summary(alert.rule(watch)),
            "symbol": alert.security and alert.security.symbol,
        }
