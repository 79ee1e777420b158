"""Time holdings and performance through the API beside their pages, and then its other routes."""

from datetime import date, timedelta

import requests

from benchmarks.analysis import send
from benchmarks.bench import USER, bench, book_options, fetch, median_ms, milliseconds, show
from tests.support.api_pages import token_from_the_page
from tests.support.installation import signed_in

BESIDE_PAGES = {
    "holdings": ("holdings", "/"),
    "holdings, past day": ("holdings?date=2019-06-28", "/?day=2019-06-28"),
    "performance": ("performance", "/performance/"),
    "performance, one year": (
        "performance?from=2019-01-01&to=2019-12-31",
        "/performance/?period=2019",
    ),
}
OTHERS = ("holdings.csv", "transactions", "transactions?page_size=5000", "securities/1/prices")
BATCH_SIZE = 5000


def compare(session, script, url):
    def edit():
        order = {"kind": "buy", "portfolio": 1, "security": "S0000", "quantity": 1, "price": 9}
        send(session, f"{url}/order_editor/", "transaction_form", day="2025-06-02", **order)

    for name, (route, page) in BESIDE_PAGES.items():
        for state, options in {"": {}, ", edited": {"runs": 7, "before": edit}}.items():
            by_api, by_page = (
                median_ms(lambda client=client, path=path: fetch(client, url + path), **options)
                for client, path in ((script, f"/api/v1/{route}"), (session, page))
            )
            print(f"{name + state:44}{by_api:9.1f} ms{by_api / by_page:8.2f} × its page")


def time_others(script, url):
    times = {
        route: median_ms(lambda route=route: fetch(script, f"{url}/api/v1/{route}"), runs=7)
        for route in OTHERS
    }
    buy = {"object": "transaction", "type": "buy", "portfolio": "Sent", "symbol": "S0001"}
    days = (str(date(2010, 1, 1) + timedelta(n)) for n in range(BATCH_SIZE))
    batch = {"objects": [buy | {"date": day, "quantity": "1", "price": "9"} for day in days]}
    for name in (f"a batch of {BATCH_SIZE} purchases", "the same again"):
        times[name] = milliseconds(
            lambda: script.post(f"{url}/api/v1/batches/timed", json=batch).raise_for_status()
        )
    return times


if __name__ == "__main__":
    with bench(book_options(__doc__).parse_args()) as book:
        book.load()
        with book.installation.serving() as server:
            session, script = signed_in(server.url, USER), requests.Session()
            token = token_from_the_page(session, server.url, ["holdings", "transactions", "write"])
            script.trust_env, script.headers["Authorization"] = False, f"Bearer {token}"
            times = {
                "the first call": milliseconds(
                    lambda: fetch(script, f"{server.url}/api/v1/securities")
                )
            }
            compare(session, script, server.url)
            times |= time_others(script, server.url)
        floor = book.floor()
    show("floor", floor, floor)
    for name, time in times.items():
        show(name, time, floor)
