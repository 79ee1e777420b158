"""Time holdings here and in Fava on the same book: as they are, and first after an edit.

Fava draws its pages in the browser, so its time is that of the query alone.
"""

import csv
import json
import socket
import subprocess
from contextlib import contextmanager, suppress
from functools import partial
from types import SimpleNamespace

import requests

from benchmarks.bench import USER, bench, book_options, buy, fetch, median_ms, memory
from tests.support.crowd import wait_until
from tests.support.installation import signed_in

HOLDINGS = """
    SELECT account, units(sum(position)), cost(sum(position)), value(sum(position))
    WHERE account ~ "^Assets" GROUP BY account, currency, cost_currency
"""
# For each type: the other account, and the sign of what arrives in cash.
_CASH_MOVES = {
    "dividend": ("Income:Dividends", 1),
    "interest": ("Income:Interest", 1),
    "deposit": ("Equity:Capital", 1),
    "withdrawal": ("Equity:Capital", -1),
    "fee": ("Expenses:Fees", -1),
}


def beancount_lines(book):
    def rows(name):
        with (book / f"{name}.csv").open(newline="", encoding="utf-8") as file:
            yield from (SimpleNamespace(**row) for row in csv.DictReader(file))

    yield 'option "title" "book"\noption "operating_currency" "EUR"'
    yield 'option "booking_method" "FIFO"\noption "inferred_tolerance_default" "*:0.005"'
    yield 'plugin "beancount.plugins.auto_accounts"'
    currencies = {row.symbol: row.currency for row in rows("securities")}
    yield from (
        f"{r.date} price {r.symbol} {r.close} {currencies[r.symbol]}" for r in rows("prices")
    )
    yield from (f"{r.date} price {r.base} {r.rate} {r.quote}" for r in rows("rates"))
    for row in rows("transactions"):
        yield f'{row.date} * "{row.type}"'
        yield from (f"  {posting}" for posting in _postings(row))


def _postings(row):
    cash, shares = (f"Assets:{row.portfolio}:{name}" for name in ("Cash", row.symbol))
    for account, amount in (("Expenses:Fees", row.fee), ("Expenses:Taxes", row.tax)):
        if amount:
            yield f"{account} {amount} {row.currency}"
    if row.type == "buy":
        yield f"{shares} {row.quantity} {row.symbol} {{{row.price} {row.currency}}}"
        yield cash
    elif row.type == "sell":
        yield f"{shares} -{row.quantity} {row.symbol} {{}} @ {row.price} {row.currency}"
        yield f"{cash} {row.quantity} * {row.price} - {row.fee} {row.currency}"
        yield "Income:Gains"
    else:
        account, sign = _CASH_MOVES[row.type]
        yield f"{account} {-sign} * {row.amount} {row.currency}"
        yield cash


@contextmanager
def fava_serving(program, ledger):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "--host=127.0.0.1", f"--port={port}", ledger]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{port}/book/api", process=process)
        finally:
            process.terminate()


def time_fava(program, book):
    """Gives the two times, the peak memory, and the shares that it finds."""
    ledger, session = book / "book.beancount", requests.Session()
    ledger.write_text("\n".join(beancount_lines(book)) + "\n", "utf-8")
    session.trust_env = False
    with fava_serving(program, ledger) as server:

        def is_up():
            with suppress(requests.ConnectionError):
                return fetch(session, f"{server.url}/errors").json()["data"] == []

        def holdings():
            return session.get(f"{server.url}/query", params={"query_string": HOLDINGS}).json()

        def edit():
            postings = [("Assets:Main:Cash", "1 EUR"), ("Equity:Capital", "-1 EUR")]
            deposit = {"t": "Transaction", "date": "2025-06-02", "flag": "*", "payee": ""}
            deposit |= {"narration": "deposit", "tags": [], "links": [], "meta": {}}
            deposit["postings"] = [{"account": a, "amount": amount} for a, amount in postings]
            session.put(f"{server.url}/add_entries", json={"entries": [deposit]}).raise_for_status()

        def reloaded_holdings():
            assert fetch(session, f"{server.url}/changed").json()["data"]
            holdings()

        wait_until(is_up, seconds=600)
        units = (row[1] for row in holdings()["data"]["rows"])
        shares = sum(n for each in units for name, n in each.items() if name.startswith("S0"))
        times = median_ms(holdings, 5), median_ms(reloaded_holdings, 3, before=edit)
        return *times, memory(server, "VmHWM"), shares


if __name__ == "__main__":
    parser = book_options(__doc__)
    parser.add_argument("--program", default="fava")
    options = parser.parse_args()
    with bench(options) as book:
        book.load()
        report = book.installation.run("report", "holdings", "--user", USER, "--json").stdout
        with book.installation.serving() as server:
            session = signed_in(server.url, USER)
            page = partial(fetch, session, server.url)
            ours = median_ms(page), median_ms(page, 7, before=partial(buy, session, server.url))
        *theirs, peak, shares = time_fava(options.program, book.book)
    assert shares == sum(int(each["quantity"]) for each in json.loads(report)["positions"])
    for name, our, their in zip(("Holdings", "After an edit"), ours, theirs, strict=True):
        print(f"{name:16}{our:7.1f} ms here,{their:9.0f} ms in Fava: {their / our:.0f} × faster")
    print(f"Fava's peak memory: {peak:.0f} MB")
