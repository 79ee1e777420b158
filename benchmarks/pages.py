"""Time the pages over HTTP, beside the floor: the least work that valuing the book needs."""

from datetime import date, timedelta
from itertools import count

from benchmarks.bench import USER, bench, book_options, fetch, hidden_fields, median_ms, show
from tests.support.installation import signed_in

PAGES = {
    "main page": "/",
    "main page, one portfolio": "/?portfolio=1",
    "main page, one year": "/?period=1y",
    "position": "/info_display/?position=1-1",
    "order form": "/order_editor/?position=1-1",
    "all orders": "/order_display/",
    "all dividends": "/dividend_display/",
    "dividend form": "/dividend_editor/",
    "cash": "/cash_editor/",
    "splits and transfers": "/corporate_actions/?position=1-1",
    "securities": "/object_manager/",
}


def time_pages(session, url):
    times = {
        name: median_ms(lambda path=path: fetch(session, url + path))
        for name, path in PAGES.items()
    }
    days = (date(2026, 12, 1) - timedelta(37 * step) for step in count())
    times["main page, a new past day each time"] = median_ms(
        lambda: fetch(session, f"{url}/?day={next(days)}")
    )

    form = {}

    def open_form():
        form.update(hidden_fields(session, f"{url}/order_editor/", "transaction_form"))
        form.update(
            kind="buy", portfolio=1, security="S0000", day="2025-06-02", quantity=1, price=9
        )

    def save():
        assert session.post(f"{url}/order_editor/", form, allow_redirects=False).status_code == 302

    times["saving an order"] = median_ms(save, before=open_form)
    times["main page, first after an edit"] = median_ms(
        lambda: fetch(session, url), before=lambda: (open_form(), save())
    )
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
