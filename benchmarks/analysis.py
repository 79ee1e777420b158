"""Time the asset, performance and allocation pages, as they are and first after an edit."""

from benchmarks.bench import USER, bench, book_options, fetch, hidden_fields, median_ms, show
from tests.support.installation import signed_in

PAGES = {
    "assets": "/asset/",
    "assets by day, one portfolio": "/asset/?by=day&portfolio=1",
    "returns": "/performance/",
    "returns, same payments, 3 years": "/performance/?chart=payments&period=3y",
    "by position": "/performance/positions/",
    "by position, one year": "/performance/positions/?period=2019",
    "bridge": "/performance/bridge/",
    "bridge, a line opened": "/performance/bridge/?line=price_gain",
    "allocation": "/allocation/",
    "allocation with trades": "/allocation/?by=currency&period=1y",
    "assigning securities": "/allocation/assign/",
}


def send(session, url, form_id, **values):
    form = hidden_fields(session, url, form_id) | values
    assert session.post(url, form, allow_redirects=False).status_code == 302


def time_pages(session, url):
    for year in range(2021, 2026):
        days = {"first": f"{year}-02-01", "last": f"{year}-09-30"}
        send(session, f"{url}/asset/tags/new/", "tag_form", name=f"Tag {year}", **days)
    for symbol in ("S0000", "S0001"):
        send(session, f"{url}/performance/benchmarks/", "benchmark_form", security=symbol)
    targets = f"{url}/allocation/targets/?by=currency"
    send(session, targets, "allocation_form", name_0="EUR", share_0="70")
    return time_with_edits(session, url, PAGES)


def time_with_edits(session, url, pages):
    def edit():
        order = {"kind": "buy", "portfolio": 1, "security": "S0000", "quantity": 1, "price": 9}
        send(session, f"{url}/order_editor/", "transaction_form", day="2025-06-02", **order)

    times = {}
    for name, path in pages.items():

        def visit(path=path):
            fetch(session, url + path)

        times[name] = median_ms(visit)
        times[f"{name}, edited"] = median_ms(visit, runs=7, before=edit)
    return times


if __name__ == "__main__":
    with bench(book_options(__doc__).parse_args()) as book:
        book.load()
        with book.installation.serving() as server:
            times = time_pages(signed_in(server.url, USER), server.url)
        floor = book.floor()
    show("floor", floor, floor)
    for name, time in times.items():
        show(name, time, floor)
