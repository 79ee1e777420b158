"""For admins: the queues, the processes that work on them, and the sources' budgets."""

from collections import Counter

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from stockmaniac.accounts.middleware import Request
from stockmaniac.plugins.object_updater.times import moment
from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater.budgets import BUDGETS
from stockmaniac.updater.models import Usage, Worker, WorkItem
from stockmaniac.updater.queue import ready
from stockmaniac.updater.work import WORK_KINDS


def workers(request: Request) -> HttpResponse:
    """Only counts: the keys would tell what others hold."""
    living = Worker.objects.filter(lease__gt=timezone.now()).order_by("started")
    limits = Preferences()
    context = {
        "queues": _queues(limits),
        "processes": [(each, moment(each.started)) for each in living],
        "budgets": _budgets(limits),
    }
    return render(request, "object_updater/workers.html", context)


def _queues(limits: Preferences) -> list[dict[str, object]]:
    counts = WorkItem.objects.values("kind").annotate(
        total=Count("pk"),
        running=Count("pk", filter=Q(lease__gt=timezone.now())),
        failing=Count("pk", filter=Q(failures__gt=0)),
    )
    by_kind = {row["kind"]: dict(row) for row in counts}
    due = Counter(ready().values_list("kind", flat=True))
    return [
        {
            **by_kind.get(kind.name, {}),
            "kind": kind,
            "due": due[kind.name],
            "workers": limits[kind.workers_setting],
        }
        for kind in WORK_KINDS
    ]


def _budgets(limits: Preferences) -> list[dict[str, object]]:
    usages, now = Usage.objects.in_bulk(), timezone.now()
    return [
        {
            "title": budget.title,
            "used": usage.requests if usage.day == now.date() else 0,
            "per_day": limits[budget.per_day],
            "per_minute": limits[budget.per_minute],
            "paused": moment(usage.paused_until) if (usage.paused_until or now) > now else None,
        }
        for budget in BUDGETS
        for usage in [usages.get(budget.source) or Usage()]
    ]
