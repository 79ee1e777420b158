"""How much, and when, a source may be asked. All processes count in the same row."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, time, timedelta
from http import HTTPStatus
from time import sleep

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from stockmaniac.registry.hooks import Hook
from stockmaniac.registry.installation import INSTALLATION_SETTINGS, SettingGroup
from stockmaniac.registry.preferences import Preferences
from stockmaniac.registry.setting_types import Count
from stockmaniac.updater.http import StatusError
from stockmaniac.updater.models import Usage
from stockmaniac.updater.queue import growing_pause, is_routine
from stockmaniac.updater.work import FetchError, PausedError, PostponedError

DAY = timedelta(days=1)
# How far requests may run ahead of the rate.
RATE_BURST = timedelta(seconds=15)
LONGEST_WAIT = timedelta(seconds=10)
# How far routine work may run ahead of the budget's even pace, as a part of the day's hours.
BUDGET_BURST = 1 / 8
# The rest of a day's budget is kept for what users ask for.
ROUTINE_SHARE = 0.9


class RefusedError(FetchError):
    """The source says that it is being asked too much."""


class Budget:
    """The limits of one source. Making one offers them to admins as settings."""

    def __init__(self, source: str, title: StrOrPromise, *, per_minute: int, per_day: int) -> None:
        self.source, self.title = source, title
        self.per_minute = Count(
            f"updater.{source}_per_minute", gettext_lazy("Requests a minute"), per_minute, least=1
        )
        self.per_day = Count(
            f"updater.{source}_per_day", gettext_lazy("Requests a day"), per_day, least=1
        )
        hint = gettext_lazy("In UTC. What a user asks for is fetched at any time.")
        self.first_hour = Count(
            f"updater.{source}_first_hour", gettext_lazy("Ask from this hour"), 0, hint, most=23
        )
        self.end_hour = Count(
            f"updater.{source}_end_hour", gettext_lazy("Ask until this hour"), 24, most=24
        )
        limits = [self.per_minute, self.per_day, self.first_hour, self.end_hour]
        INSTALLATION_SETTINGS.add(SettingGroup(title, limits), plugin=None)
        BUDGETS.add(self, plugin=None)

    @contextmanager
    def request(self) -> Iterator[None]:
        """Wait for the turn of one request. A RefusedError inside pauses the source."""
        usage, turn = self._take_turn()
        sleep(max((turn - timezone.now()).total_seconds(), 0))
        try:
            yield
        except RefusedError as refusal:
            raise self._paused(self._pause(refusal.retry_at)) from None
        if usage.refusals:
            Usage.objects.filter(pk=self.source, paused_until__lte=turn).update(refusals=0)

    @contextmanager
    def http_request(self) -> Iterator[None]:
        """The same for a source that refuses with status 429, to `updater.http`."""
        with self.request():
            try:
                yield
            except StatusError as error:
                if error.status == HTTPStatus.TOO_MANY_REQUESTS:
                    raise RefusedError(str(error), retry_at=error.retry_at) from None
                raise

    @transaction.atomic
    def _take_turn(self) -> tuple[Usage, datetime]:
        usage, limits, now = self._locked_usage(), Preferences(), timezone.now()
        if usage.paused_until and usage.paused_until > now:
            raise self._paused(usage.paused_until)
        if usage.day != now.date():
            usage.day, usage.requests = now.date(), 0
        midnight = datetime.combine(now.date(), time(), UTC)
        if usage.requests >= limits[self.per_day] * (ROUTINE_SHARE if is_routine.get() else 1):
            message = _("Today's budget of requests to %s is spent.") % self.title
            raise PostponedError(message, retry_at=midnight + DAY)
        if is_routine.get():
            self._keep_hours(limits, now)
            if (next_turn := usage.budget_clear - self._hours(limits) * BUDGET_BURST) > now:
                message = _("Waiting, so that the budget of requests to %s lasts the day.")
                raise PostponedError(message % self.title, retry_at=next_turn)
        turn = max(usage.rate_clear - RATE_BURST, now)
        if turn - now > LONGEST_WAIT:
            message = _("%s is being asked as often as it may be.") % self.title
            raise PostponedError(message, retry_at=turn)
        usage.rate_clear = (
            max(usage.rate_clear, now) + timedelta(minutes=1) / limits[self.per_minute]
        )
        usage.budget_clear = max(usage.budget_clear, now) + self._pace(limits)
        usage.requests += 1
        usage.save()
        return usage, turn

    def _hours(self, limits: Preferences) -> timedelta:
        return timedelta(hours=(limits[self.end_hour] - limits[self.first_hour]) % 24 or 24)

    def _pace(self, limits: Preferences) -> timedelta:
        return self._hours(limits) * (1 + BUDGET_BURST) / (limits[self.per_day] * ROUTINE_SHARE)

    def _keep_hours(self, limits: Preferences, now: datetime) -> None:
        opened = datetime.combine(now.date(), time(limits[self.first_hour]), UTC)
        opened -= DAY * (opened > now)
        if now >= opened + self._hours(limits):
            message = _("Waiting for the hours in which %s is asked.") % self.title
            raise PostponedError(message, retry_at=opened + DAY)

    @transaction.atomic
    def _pause(self, wish: datetime | None) -> datetime:
        usage, now = self._locked_usage(), timezone.now()
        # Requests that were under way together are refused together, and count once.
        if not usage.paused_until or usage.paused_until <= now:
            usage.refusals += 1
            usage.paused_until = max(now + growing_pause(usage.refusals), wish or now)
            usage.save()
        return usage.paused_until

    def _paused(self, until: datetime) -> PausedError:
        return PausedError(_("%s is refusing requests for a while.") % self.title, retry_at=until)

    def _locked_usage(self) -> Usage:
        return Usage.objects.select_for_update().get_or_create(pk=self.source)[0]


BUDGETS = Hook[Budget]()
