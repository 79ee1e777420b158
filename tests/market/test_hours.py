from datetime import date, datetime, time, timedelta

import pytest

from stockmaniac.market.hours import TradingHours
from stockmaniac.market.models import Listing
from stockmaniac.market.rates import next_publication

NEW_YORK = TradingHours("America/New_York", time(9, 30), timedelta(hours=6.5))
SYDNEY = TradingHours("Australia/Sydney", time(10), timedelta(hours=6))
FUTURES = TradingHours("America/New_York", time(18), timedelta(hours=23))


def at(text):
    return datetime.fromisoformat(f"2024-{text}Z")


@pytest.mark.parametrize(
    ("hours", "now", "expected"),
    [
        (NEW_YORK, "03-04 09:00", "03-04 15:00"),
        (NEW_YORK, "03-04 15:07", "03-04 16:00"),
        (NEW_YORK, "03-04 21:00", "03-04 21:30"),  # once after the close
        (NEW_YORK, "03-08 21:30", "03-11 14:00"),  # over a weekend, into summer time
        (SYDNEY, "03-09 12:00", "03-11 00:00"),
        (FUTURES, "03-02 12:00", "03-04 00:00"),  # Monday's session opens on Sunday
    ],
)
def test_an_exchange_is_polled_in_its_own_hours(hours, now, expected):
    assert hours.next_poll(at(now), timedelta(hours=1)) == at(expected)


def test_an_exchange_that_trades_on_sundays_is_known_by_its_closes(holder, market, update):
    market.add("X", {date(2024, 3, day): 40 for day in (3, 4, 10, 11)})
    update("quotes")
    assert Listing.objects.get().hours.next_close(at("03-16 12:00")) == at("03-17 20:30")


@pytest.mark.parametrize(
    ("now", "newest", "day"), [("03-08 16:30", 7, 8), ("03-08 16:30", 8, 11), ("03-08 09:00", 7, 8)]
)
def test_the_ecb_is_asked_until_it_has_published(now, newest, day):
    due = next_publication(at(now), date(2024, 3, newest))
    assert (due.day, due.hour >= 15, due > at(now)) == (day, True, True)
