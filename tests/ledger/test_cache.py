"""After any sequence of changes, what is cached is what a fresh process would calculate."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest
from cachetools import TTLCache
from django.db import connection
from webtest import Upload

from stockmaniac.ledger import cache
from stockmaniac.plugins.importer import trials
from tests.support.changes import DAYS, Changes


@pytest.mark.parametrize("seed", range(3))
def test_cached_and_fresh_figures_agree(book, market, monkeypatch, seed):
    for change in Changes(book, market, seed).make():
        cached = book.holdings(), book.performance()
        with monkeypatch.context() as patch:
            patch.setattr(cache, "_books", {})
            assert (book.holdings(), book.performance()) == cached, change


def test_cached_and_fresh_pages_agree(book, market, monkeypatch, app):
    def pages():
        paths = ("/", "/risk/", "/risk/whole/", "/gains/print/", "/performance/bridge/")
        return [app.get(f"{path}?period=all").html.main.get_text() for path in paths]

    changes = Changes(book, market, 4)
    book.closes("X", {day: 10 + day.day % 3 for day in DAYS})
    for change in changes.make():
        pages()
        cached = pages()
        with monkeypatch.context() as patch:
            patch.setattr(cache, "_books", {})
            assert pages() == cached, change


def test_a_kept_and_a_fresh_preview_of_an_import_agree(book, market, monkeypatch, app):
    changes = Changes(book, market, 5)
    rows = "".join(f"{DAYS[30]},sell,Main,{symbol},12,9\n" for symbol in ("X", "A", "NEW"))
    form = app.get("/importer/").forms["files_form"]
    form["files"] = [Upload("a.csv", f"date,type,portfolio,symbol,quantity,price\n{rows}".encode())]
    address, seen = form.submit().location, set()
    for change in changes.make():
        seen.add(kept := app.get(address).html.main.get_text())
        with monkeypatch.context() as patch:
            patch.setattr(cache, "_books", {})
            patch.setattr(trials, "_by_user", TTLCache(1, 60))
            assert app.get(address).html.main.get_text() == kept, change
    assert len(seen) > 5, "the changes must show in the preview"


@pytest.mark.django_db(transaction=True)
def test_threads_that_want_a_book_at_once_share_one_copy(book, monkeypatch):
    def read(_number):
        with closing(connection):
            together.wait()
            return cache.calculated(book.user)

    book.enter(*(f"{day} buy symbol=X quantity=1 price=10" for day in DAYS))
    monkeypatch.setattr(cache, "_books", {})
    together = Barrier(4)
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(read, range(4)))) == 1
