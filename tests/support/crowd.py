"""Many listings in a real installation, and updater processes that share them."""

import json
import signal
import threading
import time
from collections import Counter
from contextlib import ExitStack
from datetime import timedelta

from tests.support.market import utc_today

_FOLLOW = """
from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import editing
from stockmaniac.market.models import Listing
from stockmaniac.market.yahoo import Yahoo
from stockmaniac.registry.preferences import Preferences

Preferences()[Yahoo.budget.per_minute] = Preferences()[Yahoo.budget.per_day] = 10**9
with editing(Scope.of(User.objects.add("crowd", "correct horse battery")), "test") as edit:
    for symbol in {symbols}:
        listing = Listing.objects.get_or_create(source="yahoo", symbol=symbol)[0]
        edit.save(Security(symbol=symbol, name=symbol, currency="USD", listing=listing))
"""
_MAKE_DUE = """
from django.utils import timezone
from stockmaniac.updater.models import WorkItem
WorkItem.objects.update(due=timezone.now() + timezone.timedelta(days=1))
WorkItem.objects.filter(kind__in={kinds}).update(due=timezone.now())
"""
_SUCCEEDED = """
import json
from stockmaniac.updater.models import WorkItem
done = WorkItem.objects.filter(last_success__isnull=False, failures=0)
print(json.dumps({kind: done.filter(kind=kind).count() for kind in ("quotes", "history")}))
"""


def python(installation, code):
    return installation.run("shell", "--no-imports", "--command", code).stdout


def follow_many(installation, market, count, days=5):
    """An account that watches so many listings, with Yahoo's limits out of the way."""
    closes = {utc_today() - timedelta(day): 100 + day % 7 for day in range(1, days + 1)}
    symbols = [market.add(f"C{number:04}", closes).symbol for number in range(count)]
    python(installation, _FOLLOW.format(symbols=symbols))
    return symbols


def make_due(installation, *kinds):
    """All work of these kinds, and no other."""
    python(installation, _MAKE_DUE.format(kinds=kinds))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)


def fetches(market):
    """How often each symbol's history, and its quote, were asked for."""
    requests = list(market.requests)
    histories = Counter(name for name, query in requests if "period1" in query)
    asked = (query["symbols"].split(",") for name, query in requests if name == "quote")
    return histories, Counter(symbol for symbols in asked for symbol in symbols)


def share_and_kill(installation, market, symbols):
    """Two processes fetch all; a third of the way through, one is killed in mid-fetch.

    Gives the items that have succeeded by kind, and how often each symbol was asked for.
    """
    hanging, killed = [], threading.Event()

    def hang_all_workers(name):
        if len(market.requests) > len(symbols) // 3 and name in symbols and not killed.is_set():
            hanging.append(name)
            killed.wait()

    market.before_answering = hang_all_workers
    with ExitStack() as stack:
        stack.callback(killed.set)
        arguments = "update", "quotes", "--forever"
        first, second = (stack.enter_context(installation.running(*arguments)) for _ in range(2))
        wait_until(lambda: len(hanging) == 4)  # two workers in each
        first.send_signal(signal.SIGKILL)
        first.wait()
        killed.set()
        wait_until(lambda: len(fetches(market)[1]) == len(symbols), 600)
        second.terminate()
        assert second.wait() == 0
    return json.loads(python(installation, _SUCCEEDED)), *fetches(market), hanging
