"""Every page of the URL configuration, and the files that pages offer."""

from datetime import date, timedelta
from functools import partial
from itertools import count

from django.urls import reverse

from benchmarks.bench import buy, fetch, median_ms, milliseconds
from benchmarks.furnishing import round_of_quotes, unload
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Editor
from tests.support.crawling import ROUTES, variants

# Links are followed for one value of each parameter. These values take the most work.
HEAVIEST = (
    *("/?closed=1", "/asset/?by=day", "/performance/?chart=payments", "/search/?q=sample"),
    *("/performance/positions/?sort=-to_return", "/performance/bridge/?line=price_gain"),
    *("/allocation/?by=currency&period=1y", "/gains/?period=all", "/income/?period=all"),
    *("/risk/?period=all", "/risk/whole/?period=all", "/watchlist/1/", "/history/1/?page=10"),
    "/gains/print/?period=all",
)
_NO_PAGES = ("/login/oidc/", "/healthz", "/api/v1/holdings")


def find(session, url, position, named):
    """Gives the paths of pages and of files: each route's, and its links to itself."""
    plain = [reverse(route) for route, parameters in ROUTES.items() if not parameters]
    editors = tuple(f"/{editor.name}/" for editor in catalog.of_type(Editor))
    routes = [path for path in (*plain, *named) if not path.startswith(_NO_PAGES)]
    routes += [f"{path}?{position}" for path in routes if path.startswith(editors)]
    pages, files = [], []

    def visit(path):
        answer = session.get(url + path, allow_redirects=False)
        assert answer.status_code < 500, path
        if answer.status_code != 200:
            return ""
        is_page = "html" in answer.headers["Content-Type"]
        (pages if is_page else files).append(path)
        return answer.text if is_page else ""

    for path in dict.fromkeys((*routes, *HEAVIEST)):
        text = visit(path)
        # An editor's links to itself are the main page's.
        if "?" not in path and not path.startswith((*editors, "/portfolio/")):
            for variant in sorted(variants(path, text) - {*HEAVIEST}):
                visit(variant)
    return pages, files


def time_all(session, url, pages, runs):
    visits = {path: partial(fetch, session, url + path) for path in pages}
    visits["/, a new past day each time"] = _on_new_days(session, url)

    for visit in visits.values():  # to load templates
        visit()

    def each(runs, before):
        return {path: median_ms(visit, runs, before) for path, visit in visits.items()}

    return {
        "Pages": {path: median_ms(visit, runs) for path, visit in visits.items()},
        "Pages, first after an edit": each(runs // 2 + 1, partial(buy, session, url)),
        "Pages, first after new quotes": each(runs // 2 + 1, round_of_quotes),
    }


def time_unloaded(session, url, user):
    """The main page of a book that is not in memory. On one day, its rows would be kept."""
    fetch(session, url)
    return median_ms(_on_new_days(session, url), 3, partial(unload, user))


def _on_new_days(session, url):
    days = (date(2026, 12, 1) - timedelta(37 * step) for step in count())
    return lambda: fetch(session, f"{url}/?day={next(days)}")


def time_downloads(session, url, files):
    return {path: milliseconds(partial(fetch, session, url + path)) for path in files}
