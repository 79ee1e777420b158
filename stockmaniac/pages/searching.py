"""The one search box. Plugins add what they can find through `SEARCHES`."""

import re
import unicodedata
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
from stockmaniac.registry.contract import Group, Plugin, SubPage
from stockmaniac.registry.hooks import Hook
from stockmaniac.registry.installation import SettingGroup

MOST_RESULTS = 8
LONGEST_TEXT = 200

_ACCENTS = re.compile("[\u0300-\u036f]")
_ACCOUNT = SubPage(
    "account", _("Your account"), _("password, e-mail, second factor, 2FA, logins, profile")
)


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


def found_settings(groups: Iterable[SettingGroup], view: str, text: str) -> Iterator[Result]:
    """The settings that match, as links to their fields on that page."""
    for title, settings in groups:
        for setting in settings:
            if _has_words(text, setting.label, title):
                yield Result(str(setting.label), str(title), f"{reverse(view)}#id_{setting.key}")


def _has_words(text: str, *fields: object) -> bool:
    searched = _folded(" ".join(map(str, fields)))
    return all(word in searched for word in _folded(text).split())


def _folded(text: str) -> str:
    """Without case or accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold()))


def _positions(user: User, text: str) -> Iterator[Result]:
    for scope in (Scope.of(user), *Scope.shared_with(user).values()):
        ledger = Ledger(scope)
        for position in sorted(ledger.positions(), key=lambda each: not each.lots.quantity):
            security = ledger.records.securities[position.security]
            if _has_words(text, security.name, security.symbol, security.isin):
                key = PositionKey(position.portfolio, position.security)
                detail = f"{security.symbol} · {ledger.records.portfolios[position.portfolio]}"
                yield Result(security.name, detail, reverse("main", query={"position": str(key)}))


def _pages(user: User, text: str) -> list[Result]:
    """Those that bear the words in their title come first."""
    found = [page for page, keywords in _all_pages(user) if _has_words(text, *page[:2], keywords)]
    return sorted(found, key=lambda page: not _has_words(text, page.title))


def _all_pages(user: User) -> Iterator[tuple[Result, StrOrPromise]]:
    """Each with its keywords."""
    for each in (*Scope.of(user).portfolios(), *Scope.shared_with(user)):
        url = reverse("main", query={"portfolio": each.pk})
        yield Result(each.name, str(_("Portfolio")), url), ""
    for group, plugins in bars.feature_bar(user.permitted):
        for plugin in plugins:
            yield _page(plugin, bars.GROUP_TITLES[group], f"{plugin.name}:index")
            for page in plugin.pages:
                yield _page(page, plugin.title, f"{plugin.name}:{page.name}")
    for editor in bars.editor_bar(user.permitted, has_position=False):
        yield _page(editor, _("Portfolios"), f"{editor.name}:index")
    yield _page(_ACCOUNT, bars.GROUP_TITLES[Group.SETUP], _ACCOUNT.name)


def _page(page: Plugin | SubPage, within: StrOrPromise, view: str) -> tuple[Result, StrOrPromise]:
    return Result(str(page.title), str(within), reverse(view)), page.keywords
