import signal
import sys
from argparse import ArgumentParser
from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater.models import WorkItem
from stockmaniac.updater.scheduler import Crew
from stockmaniac.updater.work import WORK_KINDS, WorkKind, kinds_named


class Command(BaseCommand):
    help = "Do the background work that is due, without the web server."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"{_names()}; by default all")
        parser.add_argument("--forever", action="store_true", help="go on until stopped")

    def handle(self, *args: Any, kinds: list[str], forever: bool, **options: Any) -> None:
        if unknown := set(kinds) - {kind.name for kind in WORK_KINDS}:
            raise CommandError(f"There is no work called {min(unknown)!r}. Choose from {_names()}.")
        crew = Crew([k for k in kinds_named(kinds) if not (settings.DEMO and k.needs_network)])
        started = timezone.now()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with suppress(KeyboardInterrupt), crew.at_work(scheduling=forever):
            if forever:
                crew.stopping.wait()
            crew.do_what_is_due()
        if not forever:
            failures = [line for kind in crew.kinds for line in self._report(kind, started)]
            if failures:
                raise CommandError("\n".join(["Some work failed.", *failures]))

    def _report(self, kind: WorkKind, started: datetime) -> list[str]:
        """Print what was done, and give the causes of what failed."""
        items = WorkItem.objects.filter(kind=kind.name)
        tried = items.filter(last_try__gte=started)
        done = items.filter(last_success__gte=started).count()
        errors = Counter(tried.exclude(last_error="").values_list("last_error", flat=True))
        if not Preferences()[kind.workers_setting]:
            self.stdout.write(f"{kind.name}: switched off")
        elif count := tried.count():
            later = max(count - done - errors.total(), 0)
            self.stdout.write(f"{kind.name}: {done} done, {errors.total()} failed, {later} put off")
        else:
            self.stdout.write(f"{kind.name}: nothing was due")
        return [f"{kind.name} ({count}): {error}" for error, count in errors.items()]


def _names() -> str:
    return ", ".join(kind.name for kind in WORK_KINDS)
