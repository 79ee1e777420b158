"""200 accounts, 20 of them active with a request every two seconds, one in ten a write.

They hold the same listings, whose quotes and histories the updater fetches meanwhile.
"""

import random
import statistics
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import monotonic, sleep

from benchmarks.bench import TOOLS, bench, book_options, fetch, hidden_fields, memory, milliseconds
from tests.support.crowd import follow_many
from tests.support.installation import PASSWORD, signed_in
from tests.support.market import StandIn

ACCOUNTS, ACTIVE, PAUSE, LISTINGS = 200, 20, 2, 130
PAGES = [
    "/",
    "/?period=1y",
    "/performance/",
    "/asset/",
    "/income/",
    "/allocation/",
    "/order_display/",
]
# Every other active account has the chosen book, and all the rest a small one.
FILL = """
import io, pathlib, runpy, sys
from django.core.management import call_command
from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Security
from stockmaniac.market.models import Listing
sys.argv = ["make-book", "small", {small!r}]
runpy.run_path({tool!r}, run_name="__main__")
for number in range({accounts}):
    user = User.objects.add(f"member{{number}}", {password!r} if number < {active} else None)
    book = {chosen!r} if number < {active} and number % 2 else {small!r}
    call_command("import", *pathlib.Path(book).iterdir(), user=user.username, stdout=io.StringIO())
    for security, listing in zip(user.security_set.all(), Listing.objects.all()):
        Security.objects.filter(pk=security.pk).update(listing=listing)
    if number < {active}:
        print(user.portfolio_set.first().pk)
"""


def be_active(url, seconds, number, session, portfolio):
    chance, times, end = random.Random(number), [], monotonic() + seconds
    sleep(chance.uniform(0, PAUSE))
    while (began := monotonic()) < end:
        if chance.random() < 0.1:
            address = f"{url}/order_editor/"
            form = hidden_fields(session, address, "transaction_form")
            form.update(
                kind="buy",
                portfolio=portfolio,
                security="S0000",
                day="2026-06-02",
                quantity=1,
                price=9,
            )

            def request(address=address, form=form):
                assert session.post(address, form, allow_redirects=False).status_code == 302
        else:
            request = partial(fetch, session, url + chance.choice(PAGES))
        times.append(milliseconds(request))
        sleep(max(began + PAUSE - monotonic(), 0))
    return times


if __name__ == "__main__":
    parser = book_options(__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    options, market = parser.parse_args(), StandIn()
    with bench(options, market_port=market.port) as book:
        follow_many(book.installation, market, LISTINGS)
        paths = {
            "small": book.book.with_name("small"),
            "chosen": book.book,
            "tool": TOOLS / "make-book",
        }
        code = FILL.format(
            accounts=ACCOUNTS,
            active=ACTIVE,
            password=PASSWORD,
            **{name: str(path) for name, path in paths.items()},
        )
        portfolios = book.installation.run(
            "shell", "--verbosity=0", "--command", code
        ).stdout.split()[-ACTIVE:]
        with book.installation.serving() as server, ThreadPoolExecutor(ACTIVE) as pool:
            sessions = [signed_in(server.url, f"member{number}") for number in range(ACTIVE)]
            act = partial(be_active, server.url, options.seconds)
            times = [
                time for each in pool.map(act, range(ACTIVE), sessions, portfolios) for time in each
            ]
            peak = memory(server, "VmHWM")
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(
        f"{len(times)} requests, no error: median {median:.0f} ms, p95 {p95:.0f} ms."
        f" {len(market.requests)} fetches. The server's peak memory: {peak:.0f} MB"
    )
