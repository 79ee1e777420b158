"""When an exchange trades, and so when its prices are worth asking for."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from typing import NamedTuple
from zoneinfo import ZoneInfo

from stockmaniac.accounting.series import Days

# Free quotes come up to twenty minutes late, and a closing auction takes some more.
SETTLING = timedelta(minutes=30)
WORKING_WEEK = "01234"
_RECENT_DAYS = 30


class TradingHours(NamedTuple):
    """The regular session. Holidays are not known: asking in vain costs less than a calendar."""

    zone: str
    opens: time
    open_for: timedelta
    weekdays: str = WORKING_WEEK
    """Digits, with 0 for Monday."""

    def next_poll(self, now: datetime, every: timedelta) -> datetime:
        """The next round while it trades, or just after its close."""
        start, settled = self._session_after(now)
        return min(next_round(max(now, start), every), settled)

    def next_close(self, now: datetime) -> datetime:
        """When the next close will be final."""
        return self._session_after(now)[1]

    def _session_after(self, now: datetime) -> tuple[datetime, datetime]:
        return next(session for session in self._sessions(now.date()) if session[1] > now)

    def _sessions(self, near: date) -> Iterator[tuple[datetime, datetime]]:
        for day in (near + timedelta(offset) for offset in count(-2)):
            start = datetime.combine(day, self.opens, ZoneInfo(self.zone))
            # A session that opens in the evening belongs to the day on which it closes.
            if str((start + self.open_for - time.resolution).weekday()) in self.weekdays:
                yield start.astimezone(UTC), (start + self.open_for + SETTLING).astimezone(UTC)


ALWAYS = TradingHours("UTC", time(), timedelta(days=1), "0123456")


def next_round(now: datetime, every: timedelta) -> datetime:
    """Rounds fall on the same moments for all listings, so that they share requests."""
    return now + every - (now - datetime(2000, 1, 1, tzinfo=UTC)) % every


def trading_weekdays(days: Days) -> str:
    """The working week, and any day of the weekend that the last closes often fell on."""
    recent = [date.fromordinal(day).weekday() for day in days[-_RECENT_DAYS:].tolist()]
    return WORKING_WEEK + "".join(str(day) for day in (5, 6) if recent.count(day) > 1)
