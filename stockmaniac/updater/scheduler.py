"""The threads that do the background work inside the serving process."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

from apscheduler.schedulers.background import BackgroundScheduler
from django.db import close_old_connections
from django.utils import timezone

from stockmaniac.updater.work import WORK_KINDS, WorkKind, do_next, plan

TICK_SECONDS = 3


@contextmanager
def running() -> Iterator[None]:
    """Keep everything fresh while the block runs."""
    stopping = Event()
    scheduler = BackgroundScheduler(timezone="UTC", job_defaults={"misfire_grace_time": None})
    for kind in WORK_KINDS:
        scheduler.add_job(
            _tick, "interval", [kind, stopping], seconds=TICK_SECONDS, next_run_time=timezone.now()
        )
    scheduler.start()
    try:
        yield
    finally:
        stopping.set()
        scheduler.shutdown(wait=False)


def _tick(kind: WorkKind, stopping: Event) -> None:
    close_old_connections()
    plan(kind)
    while not stopping.is_set() and do_next(kind):
        pass
