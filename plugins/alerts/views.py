"""The list of alerts, and the form for one."""

from datetime import UTC, datetime
from typing import NamedTuple

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.expressions.alert_kinds import About, AlertKind, Rule
from stockmaniac.expressions.watching import Watch
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.parameters import posted, search_text
from stockmaniac.plugins.alerts.checking import kinds_for
from stockmaniac.plugins.alerts.forms import AlertForm
from stockmaniac.plugins.alerts.keeping import save_alert
from stockmaniac.plugins.alerts.models import Alert

MOST_FIRINGS_SHOWN = 50
_CLOSE = datetime.max.replace(tzinfo=UTC)


class Row(NamedTuple):
    alert: Alert
    kind: AlertKind | None
    """None where its plugin is denied."""
    summary: str
    subject: str
    is_unknown: bool


class Standing(NamedTuple):
    """How many of the things that an alert watches there are, and how they stand."""

    watched: int
    met: int
    unknown: int

    @classmethod
    def of(cls, kind: AlertKind, rule: Rule) -> "Standing":
        states = [finding.is_met for finding in kind.findings(rule)]
        return cls(len(states), states.count(True), states.count(None))


def list_alerts(request: Request) -> HttpResponse:
    alerts = Alert.objects.filter(owner=request.user).order_by("-pk")
    if text := search_text(request):
        named = Q(security__name__icontains=text) | Q(security__symbol__icontains=text)
        alerts = alerts.filter(named | Q(note__icontains=text))
    page = page_of(request, alerts)
    kinds, watch = kinds_for(request.user), Watch.of(request.user)
    context = {
        "page": page,
        "alerts_rows": [_row(alert, kinds.get(alert.kind), watch) for alert in page],
        "alerts_kinds": kinds.values(),
        "alerts_search": text,
    }
    return render(request, "alerts/list.html", context)


def new_alert(request: Request) -> HttpResponse:
    alert = Alert(owner=request.user, kind=request.GET.get("kind", "limit"))
    if chosen := request.GET.get("security"):
        known = {str(pk): pk for pk in Watch.of(request.user).securities}
        if chosen not in known:
            raise Http404
        alert.security_id = known[chosen]
    return _edit(request, alert)


def edit_alert(request: Request, pk: int) -> HttpResponse:
    alert = get_object_or_404(Alert, owner=request.user, pk=pk)
    if "delete" in request.POST:
        alert.delete()
        messages.success(request, _("Deleted."))
        return redirect("alerts:list")
    return _edit(request, alert)


def _edit(request: Request, alert: Alert) -> HttpResponse:
    kind, watch = kinds_for(request.user).get(alert.kind), Watch.of(request.user)
    if kind is None:
        raise Http404
    form = AlertForm(watch, kind, alert, posted(request))
    typed = form.filled() if form.is_valid() else None
    if typed and not {"preview", "replay"} & request.POST.keys():
        try:
            save_alert(typed, rearm=form.changes_condition)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("Saved."))
            return redirect("alerts:list")
    context: dict[str, object] = {"form": form, "alerts_kind": kind}
    if shown := typed or (alert if alert.pk and not form.is_bound else None):
        rule = shown.rule(watch)
        context["alerts_standing"] = Standing.of(kind, rule)
        if "replay" in request.POST:
            firings = sorted(kind.replay(rule), key=lambda each: (each.day, each.time or _CLOSE))
            context["alerts_replay"] = {
                "count": len(firings),
                "latest": firings[: -MOST_FIRINGS_SHOWN - 1 : -1],
            }
    return render(request, "alerts/form.html", context)


def _row(alert: Alert, kind: AlertKind | None, watch: Watch) -> Row:
    security = watch.securities.get(alert.security_id or 0)
    if kind is None:
        return Row(
            alert,
            None,
            _("An alert of a plugin that you may not use"),
            str(security or ""),
            is_unknown=False,
        )
    rule = alert.rule(watch)
    everything = _("Every position") if kind.about is About.ONE_OR_ALL else ""
    is_unknown = bool(security and not kind.is_event and Standing.of(kind, rule).unknown)
    return Row(alert, kind, kind.summary(rule), str(security or everything), is_unknown)
