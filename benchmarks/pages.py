"""Time every page, the forms that book, and the commands, beside the floor.

The floor is the least work that valuing the book needs. Pages are found in the URL configuration,
so a new one is timed without being named here.
"""

from datetime import date, timedelta
from functools import partial
from itertools import count
from time import perf_counter

from benchmarks.bench import (
    USER,
    bench,
    book_options,
    fetch,
    hidden_fields,
    median_ms,
    memory,
    milliseconds,
    show_all,
    time_with_edits,
)
from tests.support.installation import signed_in

LIST_PATHS = """
from django.urls import URLResolver, get_resolver
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Editor

def paths(patterns, prefix):
    for each in patterns:
        path = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            yield from paths(each.url_patterns, path)
        elif "<" not in path:
            is_editor = isinstance(catalog.plugins.get(path.split("/")[1]), Editor)
            yield path + "?position=1-1" * is_editor

print(*paths(get_resolver().url_patterns, "/"))
"""
VARIANTS = ["/?portfolio=1", "/?period=1y", "/order_display/", "/cash_editor/", "/search/?q=sample"]
FORMS = {
    "order_editor": {"kind": "buy", "security": "S0000", "quantity": 1, "price": 9},
    "dividend_editor": {"security": 1, "amount": 5},
    "cash_editor": {"kind": "deposit", "amount": 5, "currency": "EUR"},
}


def pages(installation, session, url):
    listed = installation.run("shell", "--verbosity=0", "--command", LIST_PATHS).stdout.split()
    for path in [*listed, *VARIANTS]:
        with session.get(url + path, allow_redirects=False, stream=True) as answer:
            if answer.status_code == 200 and "html" in answer.headers["Content-Type"]:
                yield path


def time_forms(session, url):
    times, form = {}, {}
    for editor, values in FORMS.items():
        address = f"{url}/{editor}/"

        def fill_in(address=address, values=values):
            form.clear()
            form.update(hidden_fields(session, address, "transaction_form"))
            form.update(values, portfolio=1, day="2025-06-02")

        def save(address=address):
            assert session.post(address, form, allow_redirects=False).status_code == 302

        times[f"saving in {editor}"] = median_ms(save, 7, before=fill_in)
    return times


def time_past_days(session, url):
    days = (date(2026, 12, 1) - timedelta(37 * step) for step in count())
    return {
        "/, a new past day each time": median_ms(lambda: fetch(session, f"{url}/?day={next(days)}"))
    }


def time_restart(installation, session):
    start = perf_counter()
    with installation.serving() as server:
        first = milliseconds(partial(fetch, session, server.url))
        return {
            "/, first after a restart": first,
            "from start to first page": (perf_counter() - start) * 1000,
        }


def time_commands(installation):
    return {
        f"command: report {name}": milliseconds(
            partial(installation.run, "report", name, "--user", USER, "--json")
        )
        for name in ("holdings", "performance", "gains")
    }


if __name__ == "__main__":
    parser = book_options(__doc__)
    parser.add_argument("--database-url", default="", help="an empty one; default: SQLite")
    parser.add_argument("--runs", type=int, default=11)
    options = parser.parse_args()
    with bench(options, DATABASE_URL=options.database_url) as book:
        book.load()
        floor = book.floor()
        with book.installation.serving() as server:
            session, url = signed_in(server.url, USER), server.url
            paths = {path: path for path in pages(book.installation, session, url)}
            times = time_with_edits(session, url, paths, options.runs)
            times |= time_past_days(session, url) | time_forms(session, url)
            peak = memory(server, "VmHWM")
        times |= time_restart(book.installation, session) | time_commands(book.installation)
        show_all(times, min(floor, book.floor()))
    print(f"The server's peak memory: {peak:.0f} MB")
