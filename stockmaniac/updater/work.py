"""Kinds of background work, and doing what is due.

Due times are kept in the database, so a restart neither forgets work nor repeats it.
"""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from stockmaniac.registry.hooks import Hook
from stockmaniac.updater.models import WorkItem

LEASE = timedelta(minutes=10)
FIRST_RETRY = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=2)

logger = logging.getLogger(__name__)


class FetchError(Exception):
    """An outside service failed. The message is for the user."""


@dataclass(frozen=True)
class WorkKind:
    name: str
    wanted: Callable[[], Collection[str]]
    """The keys of everything that should be kept fresh."""
    run: Callable[[Sequence[str]], Mapping[str, str]]
    """Does a batch and gives the errors by key, or raises FetchError for all of them."""
    every: timedelta
    batch_size: int = 1


WORK_KINDS = Hook[WorkKind]()


def plan(kind: WorkKind) -> None:
    """Make the work items match what is wanted. New ones are due at once."""
    wanted, items = set(kind.wanted()), WorkItem.objects.filter(kind=kind.name)
    planned = set(items.values_list("key", flat=True))
    if planned - wanted:
        items.filter(key__in=planned - wanted).delete()
    WorkItem.objects.bulk_create(
        [WorkItem(kind=kind.name, key=key, due=timezone.now()) for key in sorted(wanted - planned)],
        ignore_conflicts=True,
    )


def do_next(kind: WorkKind) -> list[WorkItem]:
    """Do one batch of due items, if there is one, and give them."""
    items = _claim(kind)
    if not items:
        return []
    keys = [item.key for item in items]
    try:
        errors = kind.run(keys)
    except FetchError as error:
        errors = dict.fromkeys(keys, str(error))
    except Exception as error:
        logger.exception("Work of the kind %s failed", kind.name)
        errors = dict.fromkeys(keys, repr(error))
    now = timezone.now()
    for item in items:
        item.last_error = errors.get(item.key, "")
        if item.last_error:
            item.due = now + min(FIRST_RETRY * 2 ** min(item.failures, 20), LONGEST_RETRY)
            item.failures += 1
        else:
            item.due, item.last_success, item.failures = now + kind.every, now, 0
    WorkItem.objects.bulk_update(items, ["due", "last_success", "last_error", "failures"])
    return items


def _claim(kind: WorkKind) -> list[WorkItem]:
    now = timezone.now()
    due = WorkItem.objects.filter(kind=kind.name, due__lte=now).order_by("due")
    if not due.exists():  # spares the write lock
        return []
    with transaction.atomic():
        items = list(due.select_for_update(skip_locked=True)[: kind.batch_size])
        WorkItem.objects.filter(pk__in=[item.pk for item in items]).update(due=now + LEASE)
    return items
