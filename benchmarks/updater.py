"""What fetching costs: requests for a round, the main page meanwhile, and a killed process."""

import shutil
import statistics
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.bench import USER, bench, book_options, fetch, milliseconds
from tests.support.crowd import fetches, follow_many, make_due, python, share_and_kill, wait_until
from tests.support.installation import Installation, signed_in
from tests.support.market import StandIn

MANY, HELD = 1300, 130

LINK = f"""
from stockmaniac.accounts.models import User
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import editing
from stockmaniac.market.models import Listing
scope = Scope.of(User.objects.get(username="{USER}"))
with editing(scope, "benchmark") as edit:
    for security, listing in zip(scope.securities(), Listing.objects.all()):
        security.listing = listing
        edit.save(security)
"""
ONLY_PRICES = """
from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater.work import WORK_KINDS
for kind in WORK_KINDS:
    if kind.name not in ("quotes", "history"):
        Preferences()[kind.workers_setting] = 0
"""


def requests_for_a_round(market):
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder), market.port)
        follow_many(installation, market, HELD)
        installation.run("update", "quotes")
        make_due(installation, "quotes")
        market.requests.clear()
        installation.run("update", "quotes")
    quoted = len(fetches(market)[1])
    print(f"A round of latest quotes for {quoted} securities: {len(market.requests)} requests")


def main_page_while_refreshing(market, options):
    """Timed in turns with a resting copy, so that the machine's own load cancels out.

    The viewer's listings are among those that get new prices, and the rate has no limit.
    """
    with bench(options, market_port=market.port) as book, tempfile.TemporaryDirectory() as folder:
        book.load()
        installation, copy = book.installation, Installation(Path(folder))
        follow_many(installation, market, MANY, days=30)
        python(installation, LINK + ONLY_PRICES)
        installation.run("update", "quotes")
        shutil.copytree(installation.data, copy.data)
        with installation.serving() as working, copy.serving() as resting:
            pages = [partial(fetch, signed_in(x.url, USER), x.url) for x in (working, resting)]
            for stock in market.stocks.values():
                stock.closes[max(stock.closes)] += 1
            market.requests.clear()
            make_due(installation, "quotes", "history")
            wait_until(lambda: market.requests)
            start, times = perf_counter(), []
            while len(market.requests) < MANY + MANY // 50:
                times.append([milliseconds(page) for page in pages])
            seconds = perf_counter() - start
    busy, idle = map(statistics.median, zip(*times, strict=True))
    print(f"Main page: {idle:.1f} ms at rest; {busy:.1f} ms, {busy / idle - 1:+.0%}, in the")
    print(
        f"  {seconds:.0f} s in which the quotes and histories of {MANY} securities were refreshed"
    )


def two_processes(market, database_url):
    with tempfile.TemporaryDirectory() as folder:
        environment = {"STOCKMANIAC_LEASE_SECONDS": "8", "DATABASE_URL": database_url}
        installation = Installation(Path(folder), market.port, **environment)
        symbols = follow_many(installation, market, MANY)
        succeeded, histories, quotes, hanging = share_and_kill(installation, market, symbols)
    again = {symbol for symbol in symbols if histories[symbol] > 1}
    print(f"Two processes, one killed: of {MANY} each, {succeeded} succeeded.")
    print(
        f"  Histories asked for again: {len(again)}; of those, cut off: {len(again & {*hanging})}."
    )
    print(f"  Quotes asked for again: {quotes.total() - len(quotes)}.")


if __name__ == "__main__":
    parser = book_options(__doc__)
    parser.add_argument("--only", choices=["round", "page", "processes"])
    parser.add_argument("--database-url", default="", help="an empty one, for the two processes")
    options, market = parser.parse_args(), StandIn()
    for name, measure in {
        "round": lambda: requests_for_a_round(market),
        "page": lambda: main_page_while_refreshing(market, options),
        "processes": lambda: two_processes(market, options.database_url),
    }.items():
        if options.only in {None, name}:
            market.reset()
            measure()
