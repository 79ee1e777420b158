from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from time import sleep

import pytest

from stockmaniac.site import turns


def test_requests_follow_one_another_even_after_a_failure(monkeypatch):
    monkeypatch.setattr(turns, "SECONDS_A_TURN", 3600)
    events = []

    def view(request):
        events.append("in")
        sleep(0.01)
        events.append("out")
        return 1 / request

    middleware = turns.TurnMiddleware(view)
    with pytest.raises(ZeroDivisionError):
        middleware(0)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(middleware, [1, 2, 4, 5])) == [1, 0.5, 0.25, 0.2]
    assert events == ["in", "out"] * 5


def test_a_slow_request_loses_its_turn():
    all_inside = Barrier(3, timeout=30)
    middleware = turns.TurnMiddleware(lambda _request: all_inside.wait())
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(middleware, range(3))) == [0, 1, 2]
