"""Every page that links and the URL configuration lead to, and the files that they offer."""

from datetime import date, timedelta
from functools import partial
from itertools import count
from urllib.parse import parse_qs, urljoin, urlsplit

from django.urls import resolve

from benchmarks.bench import buy, fetch, median_ms
from benchmarks.furnishing import round_of_quotes
from stockmaniac.pages.place import KEPT_PARAMETERS
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Editor
from tests.support.crawling import crawl

# The crawl follows one value of each parameter. These are the values that take the most work.
HEAVIEST = (
    *("/?closed=1", "/asset/?by=day", "/performance/?chart=payments", "/search/?q=sample"),
    *("/performance/positions/?sort=-to_return", "/performance/bridge/?line=price_gain"),
    *("/allocation/?by=currency&period=1y", "/gains/?period=all", "/income/?period=all"),
    *("/risk/?period=all", "/risk/whole/?period=all", "/watchlist/1/", "/history/1/?page=10"),
)
_FILES = (".zip", ".csv", ".xlsx", ".opml", "/file/")


def find(session, url, position, paths):
    """An editor is opened with a position and without, but not in each state of the main page."""
    editors = [f"/{editor.name}/" for editor in catalog.of_type(Editor)]
    selected = [
        f"{path}?{position}" for path in (*editors, *paths) if path.startswith(tuple(editors))
    ]
    found = {}
    for page in crawl(session, url, *editors, *selected, *HEAVIEST, *paths):
        parameters = parse_qs(urlsplit(page.path).query).keys()
        if page.route != "main" and page.html.find(id="item_main"):
            parameters -= {*KEPT_PARAMETERS} - {"position"}
        found.setdefault((page.route, frozenset(parameters)), page)
    return list(found.values())


def time_all(session, url, pages, runs):
    visits = {page.path: partial(fetch, session, url + page.path) for page in pages}
    days = (date(2026, 12, 1) - timedelta(37 * step) for step in count())
    visits["/, a new past day each time"] = lambda: fetch(session, f"{url}/?day={next(days)}")

    def each(runs, before):
        return {path: median_ms(visit, runs, before) for path, visit in visits.items()}

    return {
        "Pages": {path: median_ms(visit, runs) for path, visit in visits.items()},
        "Pages, first after an edit": each(runs // 2 + 1, partial(buy, session, url)),
        "Pages, first after new quotes": each(runs // 2 + 1, round_of_quotes),
    }


def time_downloads(session, url, pages):
    """One for each route and table."""
    links = {}
    for page in pages:
        for link in page.html.select("a[href]"):
            target = urlsplit(urljoin(page.path, link["href"]))
            table = parse_qs(target.query, keep_blank_values=True).get("download")
            if not target.netloc and (table or target.path.endswith(_FILES)):
                links.setdefault((resolve(target.path).view_name, str(table)), target.geturl())
    return {path: median_ms(partial(fetch, session, url + path), 1) for path in links.values()}
