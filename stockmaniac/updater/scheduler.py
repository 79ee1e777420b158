"""The scheduler, which finds what is due, and the workers that it hands that to."""

import logging
import os
import secrets
import socket
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic, thread_time

from apscheduler.schedulers.background import BackgroundScheduler
from django.conf import settings
from django.db import DatabaseError, close_old_connections, connection
from django.utils import timezone

from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater import queue
from stockmaniac.updater.computing import stop_computing
from stockmaniac.updater.models import Worker, WorkItem
from stockmaniac.updater.work import PLANNING_STAMPS, WORK_KINDS, WorkKind

TICK_SECONDS = 1
PLANNING_SECONDS = 30
STOPPING_SECONDS = 1.5
# Threads share the interpreter, so beside pages the workers together get this part of its time.
SHARE_BESIDE_PAGES = 0.2

logger = logging.getLogger(__name__)


class Crew:
    """One process's workers. They keep no state: all of it is in the work items."""

    def __init__(
        self, kinds: Sequence[WorkKind], *, beside_pages: bool = False, after: Thread | None = None
    ) -> None:
        self.id = secrets.token_hex(16)
        self.kinds = kinds
        self.stopping = Event()
        self._beside_pages, self._after = beside_pages, after
        self._threads: list[Thread] = []
        self._batches: dict[int, list[WorkItem]] = {}
        self._allowed: dict[str, int] = {}
        self._planned: object = None

    @contextmanager
    def at_work(self, *, scheduling: bool = True) -> Iterator[None]:
        """Hold the leases while the block runs, and unless told otherwise, start what is due."""
        scheduler = BackgroundScheduler(timezone="UTC", job_defaults={"misfire_grace_time": None})
        self._report_alive()
        scheduler.add_job(self._report_alive, "interval", seconds=settings.LEASE_SECONDS / 4)
        if scheduling:
            now = timezone.now()
            scheduler.add_job(self.tick, "interval", seconds=TICK_SECONDS, next_run_time=now)
        scheduler.start()
        try:
            yield
        finally:
            self.stopping.set()
            scheduler.shutdown()
            self.wait(STOPPING_SECONDS)
            queue.release(self.id)
            Worker.objects.filter(pk=self.id).delete()

    def tick(self) -> bool:
        """Start workers for what is due. Says whether any is at work."""
        if self._after and self._after.is_alive():
            return False
        close_old_connections()
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        preferences = Preferences()
        self._allowed = {kind.name: preferences[kind.workers_setting] for kind in self.kinds}
        kinds = [kind for kind in self.kinds if self._allowed[kind.name]]
        self._plan(kinds)
        busy = Counter(thread.name for thread in self._threads)
        ready = queue.ready().filter(kind__in=[kind.name for kind in kinds])
        due = set(ready.values_list("kind", flat=True).distinct())
        for kind in (kind for kind in kinds if kind.name in due):
            for _free in range(self._allowed[kind.name] - busy[kind.name]):
                # A daemon, so that a fetch that hangs cannot keep the process from ending.
                thread = Thread(target=self._work, args=[kind], name=kind.name, daemon=True)
                thread.start()
                self._threads.append(thread)
        return bool(self._threads)

    def do_what_is_due(self) -> None:
        """Until nothing is left, also of what this work itself brings up."""
        while self.tick():
            self.wait(TICK_SECONDS)
            if not any(thread.is_alive() for thread in self._threads):
                self._planned = None

    def wait(self, seconds: float) -> None:
        """Until the workers are done, or the time is up."""
        deadline = monotonic() + seconds
        for thread in self._threads:
            thread.join(max(deadline - monotonic(), 0))

    def _plan(self, kinds: Sequence[WorkKind]) -> None:
        state = monotonic() // PLANNING_SECONDS, kinds, [stamp() for stamp in PLANNING_STAMPS]
        if state == self._planned:
            return
        self._planned = state
        for kind in kinds:
            try:
                queue.plan(kind)
            except Exception:  # one kind's fault must not stop the others
                logger.exception("Work of the kind %s could not be planned", kind.name)

    def _work(self, kind: WorkKind) -> None:
        allowed = self._allowed[kind.name]
        try:
            while not self.stopping.is_set() and self._allowed[kind.name] >= allowed:
                started = thread_time()
                if not self._do_batch(kind):
                    break
                if self._beside_pages:
                    share = SHARE_BESIDE_PAGES / max(len(self._threads), 1)
                    self.stopping.wait(min((thread_time() - started) * (1 / share - 1), 5))
        except DatabaseError:
            logger.exception("A worker of the kind %s lost the database", kind.name)
        finally:
            stop_computing()
            connection.close()

    def _do_batch(self, kind: WorkKind) -> bool:
        items = queue.claim(kind, self.id)
        if not items:
            return False
        # Only what a thread is really at has its lease renewed.
        self._batches[id(items)] = items
        try:
            queue.do_claimed(kind, items)
        finally:
            del self._batches[id(items)]
        return True

    def _report_alive(self) -> None:
        close_old_connections()
        if held := [item.pk for batch in self._batches.copy().values() for item in batch]:
            queue.renew_leases(self.id, held)
        facts = {
            "host": socket.gethostname(),
            "pid": os.getpid(),
            "kinds": [kind.name for kind in self.kinds],
            "lease": queue.lease_end(),
        }
        Worker.objects.update_or_create(pk=self.id, defaults=facts)
        Worker.objects.filter(lease__lt=timezone.now()).delete()


@contextmanager
def running(*, after: Thread) -> Iterator[None]:
    """Do the background work inside the serving process, while the block runs.

    It begins when that thread has ended, which visitors wait for and which it would slow down.
    """
    kinds = [kind for kind in WORK_KINDS if settings.UPDATER or not kind.needs_network]
    with Crew(kinds, beside_pages=True, after=after).at_work():
        yield
