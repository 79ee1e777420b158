"""The one search box. Plugins add what they can find through `SEARCHES`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import User
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.pages.place import PositionKey
from stockmaniac.registry import bars
from stockmaniac.registry.hooks import Hook

MOST_RESULTS = 8
LONGEST_TEXT = 200


class Result(NamedTuple):
    title: str
    detail: str
    url: str


class Search(NamedTuple):
    title: StrOrPromise
    find: Callable[[User, str], Iterable[Result]]
    """The best first. Only MOST_RESULTS are taken."""
    all_view: str = ""
    """A page that lists them all for `?q=`."""


SEARCHES = Hook[Search]()


def search_page(request: Request) -> HttpResponse:
    text = " ".join(request.GET.get("q", "").replace("\0", " ").split())[:LONGEST_TEXT]
    searches = [Search(_("Positions"), _positions), Search(_("Pages"), _pages)]
    searches += SEARCHES.permitted(request.user.permitted)
    groups = [
        (
            search,
            results,
            len(results) == MOST_RESULTS
            and search.all_view
            and reverse(search.all_view, query={"q": text}),
        )
        for search in (searches if text else ())
        if (results := list(islice(search.find(request.user, text), MOST_RESULTS)))
    ]
    return render(request, "search.html", {"text": text, "groups": groups})


def _has_words(text: str, *fields: object) -> bool:
    searched = " ".join(map(str, fields)).casefold()
    return all(word in searched for word in text.casefold().split())


def _positions(user: User, text: str) -> Iterator[Result]:
    for scope in (Scope.of(user), *Scope.shared_with(user).values()):
        ledger = Ledger(scope)
        for position in sorted(ledger.positions(), key=lambda each: not each.lots.quantity):
            security = ledger.records.securities[position.security]
            if _has_words(text, security.name, security.symbol, security.isin):
                key = PositionKey(position.portfolio, position.security)
                detail = f"{security.symbol} · {ledger.records.portfolios[position.portfolio]}"
                yield Result(security.name, detail, reverse("main", query={"position": str(key)}))


def _pages(user: User, text: str) -> Iterator[Result]:
    pages = [
        Result(each.name, str(_("Portfolio")), reverse("main", query={"portfolio": each.pk}))
        for each in (*Scope.of(user).portfolios(), *Scope.shared_with(user))
    ]
    pages += [
        Result(str(plugin.title), str(bars.GROUP_TITLES[group]), reverse(f"{plugin.name}:index"))
        for group, plugins in bars.feature_bar(user.permitted)
        for plugin in plugins
    ]
    pages += [
        Result(str(editor.title), str(_("Portfolios")), reverse(f"{editor.name}:index"))
        for editor in bars.editor_bar(user.permitted, has_position=False)
    ]
    pages.append(Result(str(_("Your account")), str(_("Password")), reverse("account")))
    return (page for page in pages if _has_words(text, page.title, page.detail))
