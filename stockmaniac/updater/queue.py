"""The table of work items: planning, claiming and finishing them.

A claim is a lease, which its process renews while it lives. So no two processes have one item at
the same time, and what a dead one held is taken again.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.updater.models import WorkItem
from stockmaniac.updater.work import FetchError, Outcome, WorkKind

FIRST_RETRY = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=6)

is_routine = ContextVar("is_routine", default=False)
"""Whether this thread is doing work that no user is waiting for."""

logger = logging.getLogger(__name__)


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def growing_pause(failures: int) -> timedelta:
    """How long to wait after so many earlier failures in a row."""
    pause: timedelta = FIRST_RETRY * 2 ** min(failures, 20)
    return min(pause, LONGEST_RETRY)


def plan(kind: WorkKind) -> None:
    """Make the items match what is wanted. What a user has asked for is done first."""
    items = WorkItem.objects.filter(kind=kind.name)
    # In this order, an item that is scheduled meanwhile is not taken for unwanted.
    planned = set(items.values_list("key", flat=True))
    wanted = set(kind.wanted())
    if unwanted := planned - wanted:
        _unclaimed(items).filter(key__in=unwanted, priority__lt=WorkItem.ASKED_FOR).delete()
    _create(kind.name, wanted - planned)


def schedule(kind: str, keys: Collection[str], priority: int = WorkItem.NEEDED) -> None:
    """Make these items due now, ahead of routine work. Running work is not interrupted."""
    _create(kind, keys)
    WorkItem.objects.filter(kind=kind, key__in=keys).update(
        due=timezone.now(), priority=Greatest("priority", priority)
    )


def ready() -> QuerySet[WorkItem]:
    """What a worker could take now."""
    return _unclaimed(WorkItem.objects.filter(due__lte=timezone.now(), waits_for=None))


def do_next(kind: WorkKind) -> list[WorkItem]:
    """Do one batch of due items in this thread, if there is one, and give them."""
    items = claim(kind, "")
    if items:
        do_claimed(kind, items)
    return items


def do_claimed(kind: WorkKind, items: Sequence[WorkItem]) -> None:
    _finish(kind, items, _run(kind, items))


def claim(kind: WorkKind, worker: str) -> list[WorkItem]:
    due = ready().filter(kind=kind.name)
    if not due.exists():  # spares the write lock
        return []
    in_order = due.order_by("-priority", "due", F("last_success").asc(nulls_first=True), "pk")
    with transaction.atomic():
        items = list(in_order.select_for_update(skip_locked=True)[: kind.batch_size])
        claimed = {"worker": worker, "lease": lease_end(), "last_try": timezone.now()}
        WorkItem.objects.filter(pk__in=[item.pk for item in items]).update(**claimed)
    for item in items:
        vars(item).update(claimed)
    return items


def renew_leases(worker: str, items: Collection[int]) -> None:
    with transaction.atomic():
        held = WorkItem.objects.filter(worker=worker, pk__in=items)
        _passing_locked(held).update(lease=lease_end())


def release(worker: str) -> None:
    """Give back whatever that process holds."""
    WorkItem.objects.filter(worker=worker).update(worker="", lease=None)


@transaction.atomic
def _finish(kind: WorkKind, items: Sequence[WorkItem], outcomes: Mapping[str, Outcome]) -> None:
    """Record how a batch went, except for items that another worker has taken over."""
    claimed = {item.pk: item for item in items}
    still_held = WorkItem.objects.filter(pk__in=claimed, worker=items[0].worker)
    still_held = still_held.filter(last_try=items[0].last_try).order_by("pk")
    alike: dict[tuple[Outcome, int], list[int]] = defaultdict(list)
    called_again = []
    for item in still_held.select_for_update():
        alike[outcomes.get(item.key, Outcome()), item.failures].append(item.pk)
        if item.due != claimed[item.pk].due:
            called_again.append(item)
    for (outcome, failures), pks in alike.items():
        _record(kind, WorkItem.objects.filter(pk__in=pks), outcome, failures)
    # It was scheduled while it ran, perhaps because what it works from had changed.
    WorkItem.objects.bulk_update(called_again, ["due", "priority"])
    postponed = {(key.partition(":")[0], o) for key, o in outcomes.items() if o.postponed}
    for source, outcome in postponed:
        same_source = ready().filter(
            kind=kind.name, key__startswith=f"{source}:", priority__lt=WorkItem.ASKED_FOR
        )
        _record(kind, _passing_locked(same_source), outcome, 0)


def _run(kind: WorkKind, items: Sequence[WorkItem]) -> Mapping[str, Outcome]:
    keys = [item.key for item in items]
    routine = is_routine.set(items[0].priority < WorkItem.ASKED_FOR)
    try:
        outcomes = kind.run(keys)
    except FetchError as error:
        outcomes = dict.fromkeys(keys, error.outcome)
    except Exception:
        logger.exception("%s %s failed", kind.name, " ".join(keys))
        failure = _("StockManiac itself failed here. Its log has the details.")
        outcomes = dict.fromkeys(keys, Outcome(error=failure))
    finally:
        is_routine.reset(routine)
    for item in items:
        outcome = outcomes.get(item.key, Outcome())
        if outcome.error and outcome.error != item.last_error:
            logger.warning("%s %s: %s", kind.name, item.key, outcome.error)
        else:
            logger.info("%s %s: %s", kind.name, item.key, outcome.error or outcome.note or "done")
    return outcomes


def _record(kind: WorkKind, items: QuerySet[WorkItem], outcome: Outcome, failures: int) -> None:
    now = timezone.now()
    changes: dict[str, object] = {"worker": "", "lease": None, "note": outcome.note}
    if outcome.waits_for:
        items.update(**changes, waits_for=_hurried(outcome.waits_for, items))
        return
    changes["priority"] = WorkItem.ROUTINE
    if outcome.error:
        due = outcome.due or now + growing_pause(failures)
        items.update(**changes, due=due, last_error=outcome.error, failures=F("failures") + 1)
    elif outcome.postponed:
        items.update(**changes, due=outcome.due)
    else:
        next_due = outcome.due or (now + kind.every if kind.every else None)
        changes |= {"last_success": now, "last_error": "", "failures": 0, "newest": outcome.newest}
        items.update(**changes, due=next_due)
        WorkItem.objects.filter(waits_for__in=items).update(waits_for=None)


def _hurried(awaited: tuple[str, str], waiting: QuerySet[WorkItem]) -> WorkItem | None:
    """The awaited item, made as urgent as those that wait; None if it succeeded while they ran."""
    kind, key = awaited
    _create(kind, [key])
    item = WorkItem.objects.select_for_update().get(kind=kind, key=key)
    if item.last_success and waiting.filter(last_try__lte=item.last_success).exists():
        return None
    if not (item.failures or item.is_running):
        schedule(kind, [key], max(WorkItem.NEEDED, *waiting.values_list("priority", flat=True)))
    return item


def _create(kind: str, keys: Collection[str]) -> None:
    now = timezone.now()
    new = [WorkItem(kind=kind, key=key, due=now) for key in sorted(keys)]
    WorkItem.objects.bulk_create(new, ignore_conflicts=True)


def _unclaimed(items: QuerySet[WorkItem]) -> QuerySet[WorkItem]:
    return items.filter(Q(lease=None) | Q(lease__lte=timezone.now()))


def _passing_locked(items: QuerySet[WorkItem]) -> QuerySet[WorkItem]:
    """The items that nobody is writing. To wait for the others could end in a deadlock."""
    pks = list(items.select_for_update(skip_locked=True).values_list("pk", flat=True))
    return WorkItem.objects.filter(pk__in=pks)
