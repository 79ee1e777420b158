"""No page and no list of the API asks the database more often because it has more rows.

The routes come from the URL configuration and the rows from `tests.access.objects`, so a new plugin
is covered as soon as it is installed.
"""

import re
from collections import Counter
from dataclasses import replace
from urllib.parse import urlencode

from django.db import connection
from django.test import Client
from django.urls import reverse

from stockmaniac.accounts.models import User
from stockmaniac.api.routes import API_ROUTES
from stockmaniac.ledger import cache
from stockmaniac.plugins.importer import drafts, trials
from stockmaniac.plugins.performance.models import Benchmark
from stockmaniac.plugins.watchlist.models import Entry
from tests.access.cast import furnish, spot_of
from tests.support.api import Api, token_for
from tests.support.crawling import ROUTES, variants
from tests.support.installation import PASSWORD

FEW, MANY = range(1), range(1, 3)
ARCHIVES = ("/documents/zip/", "/exporter/everything.zip")
"""They read one document or price series at a time, to keep memory low."""


def add_rows(first, number, market):
    """One more of everything: in the book, in its first portfolio, and at its first position."""
    book, name = first.book, first.portfolio.name
    furnish(other := spot_of(first.user, f"portfolio{number}", f"P{number}"))
    book.enter(
        f"2024-03-04 buy portfolio={name} symbol=L{number} quantity=2 price=5 currency=USD",
        f"2024-03-06 buy portfolio={name} symbol=AAA quantity={number + 2} price=5",
        f"2024-04-03 dividend portfolio={name} symbol=AAA amount={number + 4}",
        f"2024-05-03 sell portfolio={name} symbol=AAA quantity=1 price={number + 8}",
        f"2024-05-06 deposit portfolio={name} amount={number + 9}",
    )
    market.add(f"L{number}", {first.user.today: 6})
    book.link(f"L{number}")
    listed = book.security(f"L{number}")
    furnish(replace(first, security=listed, word=f"listed{number}", parameters={}))
    furnish(replace(first, word=f"again{number}", parameters={}))
    for security in (listed, other.security):
        Entry.objects.create(
            watchlist_id=first.ids["watchlist"], security=security, written=first.user.today
        )
    first.portfolio.shares.create(guest=User.objects.add(f"guest{number}", PASSWORD))
    Benchmark.objects.exclude(security=first.security).delete()  # there can be only six


def page_urls(client, spot):
    """Each route for the whole book and for the position, and its tabs, filters and downloads."""
    position = urlencode({name: spot.ids[name] for name in ("portfolio", "position")})
    for route, names in ROUTES.items():
        if not route.startswith("openid_connect"):
            path = reverse(route, kwargs={name: spot.parameters[route][name] for name in names})
            yield from [path] if names else [path, f"{path}?{position}"]
            yield from sorted(variants(path, client.get(path).getvalue().decode(errors="replace")))
    yield from ("/search/?q=o", "/news/?show=all", "/news/?q=listed", "/documents/?q=png")


def api_urls(spot):
    for _plugin, routes in API_ROUTES.loaded():
        for route in routes.added:
            if route.method == "GET" and "{" not in route.path:
                yield f"/api/v1{route.path}"
    yield f"/api/v1/securities/{spot.security.pk}/prices"


def statements(client, url):
    asked = Counter()

    def note(execute, sql, *arguments):
        asked[re.sub(r"SELECT .*? FROM|\((%s, )*%s\)|\d", "…", sql)[:200]] += 1
        return execute(sql, *arguments)

    with connection.execute_wrapper(note):
        answer = client.get(url)
        answer.getvalue()
    assert answer.status_code < (400 if client.headers else 500), url
    return asked


def test_queries_do_not_grow_with_rows(admin, market, update, monkeypatch):
    monkeypatch.setattr(drafts, "MOST_DRAFTS", 99)
    furnish(first := spot_of(admin, "first", "AAA"))
    browser = Client()
    browser.post("/login/", {"login": admin.username, "password": PASSWORD})
    browser.post("/account/confirm/", {"password": PASSWORD})

    def grow(numbers):
        for number in numbers:
            add_rows(first, number, market)
        update("quotes")

    def measure():
        found = {}
        for url in urls:
            # A token's use is written down at its first request, and after that only now and then.
            client = Api(token_for(admin)).client if url in lists else browser
            monkeypatch.setattr(cache, "_books", {})
            trials.forget(admin)
            found[url, "cold"] = statements(client, url)
            if cache._books:  # noqa: SLF001
                found[url, "warm"] = statements(client, url)
        return found

    grow(FEW)
    lists = list(api_urls(first))
    urls = [url for url in page_urls(browser, first) if not url.startswith(ARCHIVES)] + lists
    few = measure()
    grow(MANY)
    grown = [
        f"{visit}: {dict(asked - few[visit])}"
        for visit, asked in measure().items()
        if asked.total() > few[visit].total()
    ]
    assert not grown, "\n".join(grown)
