"""Finding an installation's pages: from the URL configuration, then by following their links."""

from collections import defaultdict, deque
from dataclasses import dataclass
from urllib.parse import parse_qs, urljoin, urlsplit

from bs4 import BeautifulSoup
from django.urls import URLResolver, get_resolver, resolve, reverse
from lxml import html
from requests import Session


def _routes(patterns, prefix="", parameters=()):
    for each in patterns:
        names = (*parameters, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            inner = f"{prefix}{each.namespace}:" if each.namespace else prefix
            yield from _routes(each.url_patterns, inner, names)
        else:
            assert each.name, f"{each} needs a name"
            yield prefix + each.name, names


ROUTES = dict(_routes(get_resolver().url_patterns))
"""The parameters of each route, by its name."""


@dataclass
class Page:
    route: str
    path: str
    html: BeautifulSoup
    session: Session
    reply: str = ""
    """Its source, where asking for the path would not give this page again."""

    @classmethod
    def kept(cls, route, path, answer, session):
        return cls(route, path, BeautifulSoup(answer.text, "lxml"), session, answer.text)


def parsed(text):
    """Takes any answer, an empty one and XML too."""
    return html.document_fromstring(f"<!doctype html><p></p>{text}")


def variants(url, page):
    """The page's links to itself, such as a download: one for each further parameter."""
    path, links = urlsplit(url).path, {}
    for target in map(urlsplit, parsed(page).xpath("//a/@href")):
        if target.path in {"", path} and target.query:
            links |= dict.fromkeys(parse_qs(target.query), f"{path}?{target.query}")
    return {links[name] for name in links.keys() - parse_qs(urlsplit(url).query).keys()}


def crawl(session, base, *further):
    """Each route's page once, and again for each query parameter that a link adds to it."""
    plain = [reverse(route) for route, parameters in ROUTES.items() if not parameters]
    waiting, followed = deque(["/", *further, *plain]), defaultdict(set)
    while waiting:
        path = waiting.popleft()
        parts = urlsplit(path)
        route = resolve(parts.path).view_name
        parameters = {"", *parse_qs(parts.query)}
        if parameters <= followed[route] or route.startswith("openid_connect"):
            continue
        followed[route] |= parameters
        answer = session.get(base + path, allow_redirects=False)
        assert answer.status_code < 500, path
        if answer.is_redirect:
            links = [answer.headers["Location"]]
        elif answer.content.lstrip().startswith(b"<!DOCTYPE html>") and answer.status_code != 405:
            page = Page(route, path, BeautifulSoup(answer.text, "lxml"), session)
            links = [link["href"] for link in page.html.select("a[href]")]
            if answer.ok:
                yield page
        else:
            continue
        targets = (urljoin(base + path, link).partition("#")[0] for link in links)
        waiting += [each.removeprefix(base) for each in targets if each.startswith(f"{base}/")]


def refusals(pages, base):
    """Each form that has required fields, sent back empty."""
    sent = set()
    for page in pages:
        for form in page.html.select("form[method=post]:has([required])"):
            if (page.route, form.get("id")) not in sent:
                sent.add((page.route, form.get("id")))
                url = urljoin(base + page.path, form.get("action", ""))
                token = {"csrfmiddlewaretoken": page.session.cookies["csrftoken"]}
                answer = page.session.post(url, token, allow_redirects=False)
                assert answer.status_code < 500, url
                if answer.status_code == 200:
                    route = resolve(urlsplit(url).path).view_name
                    yield Page.kept(route, url.removeprefix(base), answer, page.session)


def distinct(pages):
    """A route's first page, and its others where they bring a class that no page had yet."""
    seen = set()
    for page in pages:
        traits = {page.route, *(name for each in page.html(class_=True) for name in each["class"])}
        if not traits <= seen:
            seen |= traits
            yield page
