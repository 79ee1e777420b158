from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from stockmaniac.market.yahoo import Yahoo
from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater import budgets
from stockmaniac.updater.models import Usage
from stockmaniac.updater.queue import is_routine
from stockmaniac.updater.work import PausedError, PostponedError

BUDGET = Yahoo.budget
MIDNIGHT = datetime(2024, 3, 4, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock(db, monkeypatch):
    """A list with the time, which sleeping moves on."""
    now = [MIDNIGHT]
    monkeypatch.setattr(timezone, "now", lambda: now[0])
    monkeypatch.setattr(budgets, "sleep", lambda s: now.insert(0, now.pop() + timedelta(0, s)))
    Usage.objects.create(source="yahoo", rate_clear=MIDNIGHT, budget_clear=MIDNIGHT)
    return now


def ask(*, routine=False, refuse=False):
    token = is_routine.set(routine)
    try:
        with BUDGET.request():
            if refuse:
                raise budgets.RefusedError("429")
    finally:
        is_routine.reset(token)


def a_day_of_routine(clock):
    """Ask as often as is allowed. Gives the requests by hour."""
    hours = Counter()
    while clock[0].day == MIDNIGHT.day:
        try:
            ask(routine=True)
            hours[clock[0].hour] += 1
        except PostponedError as postponed:
            clock[0] = postponed.retry_at
    return hours


def test_the_rate_is_kept_after_a_short_burst(clock):
    for _ in range(76):
        ask()
    assert clock[0] - MIDNIGHT == timedelta(minutes=1)


def test_the_budget_is_spread_over_the_day(clock):
    Preferences()[BUDGET.per_day] = 120
    hours = a_day_of_routine(clock)
    assert hours.total() == 108
    assert hours[0] <= 20
    assert hours[9] == 4
    assert hours[23] > 0


def test_users_get_the_rest_of_the_budget_and_no_more(clock):
    Preferences()[BUDGET.per_day] = 10
    for _ in range(10):
        ask()
    with pytest.raises(PostponedError, match="budget of requests to Yahoo is spent"):
        ask()
    clock[0] += timedelta(days=1)
    ask()


@pytest.mark.parametrize(("first", "end", "hours"), [(8, 11, {8, 9, 10}), (22, 1, {0, 22, 23})])
def test_an_admin_narrows_the_hours(clock, first, end, hours):
    limits = Preferences()
    limits[BUDGET.per_day], limits[BUDGET.first_hour], limits[BUDGET.end_hour] = 30, first, end
    assert set(a_day_of_routine(clock)) == hours
    ask()


def test_refusals_pause_for_longer_and_longer_until_one_request_passes(clock):
    pauses = []
    for refuse in (True, True, False, True):
        try:
            ask(refuse=refuse)
        except PausedError as paused:
            pauses.append((paused.retry_at - clock[0]).seconds // 60)
            with pytest.raises(PausedError):
                ask()
            clock[0] = paused.retry_at
    assert pauses == [2, 4, 2]
