"""From the bytes of an RSS or Atom feed to its articles. Nothing here fetches or stores."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta
from hashlib import md5
from operator import attrgetter
from typing import Any, NamedTuple

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from stockmaniac.plugins.news.addresses import web_link
from stockmaniac.plugins.news.dates import read_date
from stockmaniac.plugins.news.models import LONGEST_NAME, Method
from stockmaniac.plugins.news.text import one_line, plain_text, safe_html, with_escaped_ampersands
from stockmaniac.updater.work import FetchError

MOST_ARTICLES = 1000
LONGEST_TITLE = 500
LONGEST_SUMMARY = 10_000
LONGEST_IDENTIFIER = 500
LONGEST_TTL = timedelta(days=1)

_UPDATE_PERIOD_HOURS = {"hourly": 1, "daily": 24, "weekly": 168, "monthly": 720, "yearly": 8760}
_FIELD_TYPES = {"title_detail": dict, "summary_detail": dict, "content": list}
_END_OF_ITEM = re.compile(r"</(?:item|entry)>")
_CDATA = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))", re.DOTALL)
_FIRST_ELEMENT = re.compile(r"<\w|$")


class NotAFeedError(FetchError):
    """What came is no feed that can be read."""


class Article(NamedTuple):
    method: Method
    identifier: str
    title: str
    """Plain text. It is empty where the feed gives only a summary."""
    link: str
    summary: str
    """Sanitised HTML."""
    published: datetime | None

    @property
    def headline(self) -> str:
        return self.title or Truncator(plain_text(self.summary)).chars(100) or self.link


class Channel(NamedTuple):
    title: str
    ttl: timedelta | None
    """How long the publisher asks readers to wait."""
    articles: list[Article]


def decoded(content: bytes, content_type: str = "") -> str:
    """UTF-8 is tried first: many who declare another encoding send it, and it fails on those."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    stated = re.findall(r"charset=\"?([\w-]+)", content_type)
    declared = EncodingDetector.find_declared_encoding(content) or "utf-8"
    encodings = ["utf-8", declared, *stated, "windows-1252"]
    return UnicodeDammit(content, user_encodings=encodings).unicode_markup or ""


def parse_feed(text: str, url: str) -> Channel:
    """The feed that was found at that address, or NotAFeedError."""
    parsed = _parse(_shortened(text.lstrip()))
    links_by_guid = defaultdict(set)
    entries = [_fields(entry) for entry in parsed.entries[:MOST_ARTICLES]]
    for entry in entries:
        links_by_guid[entry.get("id")].add(entry.get("link"))
    # A guid that different pages share identifies none of them.
    guids = {guid for guid, links in links_by_guid.items() if guid and len(links) == 1}
    articles = [
        _article(entry, one_line(entry["id"]) if entry.get("id") in guids else "", url)
        for entry in entries
    ]
    feed = _fields(parsed.feed)
    return Channel(_title(feed)[:LONGEST_NAME], _ttl(feed), _distinct(articles))


def _fields(element: Mapping[str, Any]) -> dict[str, Any]:
    """Those that have the expected type. An unknown element can put anything under any name."""
    return {
        name: value
        for name, value in element.items()
        if isinstance(value, _FIELD_TYPES.get(name, str))
    }


def _distinct(articles: list[Article]) -> list[Article]:
    """A repeated guid or page is one article. Others that hash alike get a number."""
    kept: dict[tuple[Method, str], Article] = {}
    repeats = Counter[str]()
    for article in filter(attrgetter("headline"), articles):
        first = kept.setdefault((article.method, article.identifier), article)
        is_same_page = article.link and article.title == first.title
        if first is not article and article.method is not Method.GUID and not is_same_page:
            repeats[article.identifier] += 1
            numbered = f"{article.identifier}-{repeats[article.identifier]}"
            kept[article.method, numbered] = article._replace(identifier=numbered)
    return list(kept.values())


def _shortened(text: str) -> str:
    """Without the items past the limit, which could take longer to parse than to fetch."""
    ends = [found.end() for found in _END_OF_ITEM.finditer(text)]
    return text[: ends[MOST_ARTICLES - 1]] + text[ends[-1] :] if len(ends) > MOST_ARTICLES else text


def _parse(text: str) -> Any:
    import feedparser

    if text.startswith("{") and "jsonfeed.org" in text:
        raise NotAFeedError(_("This is a JSON Feed, which is not supported. Use RSS or Atom."))
    if "<!ENTITY" in _FIRST_ELEMENT.split(text, maxsplit=1)[0]:
        raise NotAFeedError(_("This feed declares XML entities, which are not supported."))
    try:
        parsed = feedparser.parse(
            # Bytes alone would be tried as a file's name.
            io.BytesIO(_mended(text).encode(errors="replace")),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception:  # noqa: BLE001 - on odd markup, feedparser raises errors of any kind
        raise NotAFeedError(_("This feed is too damaged to be read.")) from None
    if not parsed.get("version", "").startswith(("rss", "atom")):
        raise NotAFeedError(_("This is not an RSS or Atom feed."))
    if parsed.bozo and not parsed.entries:
        raise NotAFeedError(_("This feed is too damaged to be read."))
    return parsed


def _mended(text: str) -> str:
    """With no entity declared further down, and no bare ampersand outside CDATA."""
    parts = _CDATA.split(text.replace("<!ENTITY", "&lt;!ENTITY"))
    parts[::2] = map(with_escaped_ampersands, parts[::2])
    return "".join(parts)


def _article(entry: Mapping[str, Any], guid: str, url: str) -> Article:
    # feedparser takes a guid for the link where there is none, even if it is no address.
    link = web_link(entry.get("link", ""), "" if entry.get("link") == entry.get("id") else url)
    title, summary = _title(entry), _summary(entry, link or url)
    dates = [one_line(entry.get(name, "")) for name in ("published", "updated")]
    date = dates[0] or dates[1]
    if guid:
        method, identifier = Method.GUID, guid if len(guid) <= LONGEST_IDENTIFIER else _md5(guid)
    elif link:
        method, identifier = Method.LINK_HASH, _md5(entry["link"], date, len(title))
    else:
        method, identifier = Method.TITLE_HASH, _md5(title or plain_text(summary), date, len(title))
    published = next(filter(None, map(read_date, filter(None, dates))), None)
    return Article(method, identifier, title, link, summary, published)


def _md5(*parts: object) -> str:
    joined = "\n".join(map(str, parts)).encode(errors="replace")
    return md5(joined, usedforsecurity=False).hexdigest()


def _title(element: Mapping[str, Any]) -> str:
    return plain_text(_markup(element.get("title_detail")))[:LONGEST_TITLE]


def _summary(entry: Mapping[str, Any], base_url: str) -> str:
    details = [entry.get("summary_detail"), *entry.get("content", ())]
    return safe_html(next(filter(None, map(_markup, details)), ""), base_url)


def _markup(detail: Mapping[str, Any] | None) -> str:
    if not detail:
        return ""
    # Plain text keeps its entities too: publishers escape twice far more often than they mean one.
    value = with_escaped_ampersands(str(detail.get("value", ""))[:LONGEST_SUMMARY])
    return value if "html" in detail.get("type", "") else value.replace("<", "&lt;")


def _ttl(feed: Mapping[str, str]) -> timedelta | None:
    def number(name: str) -> int:
        text = feed.get(name, "").strip()
        return int(text) if re.fullmatch("[0-9]{1,9}", text) else 0

    hours = _UPDATE_PERIOD_HOURS.get(feed.get("sy_updateperiod", "").strip().lower(), 0)
    minutes = number("ttl") or hours * 60 / (number("sy_updatefrequency") or 1)
    return min(timedelta(minutes=minutes), LONGEST_TTL) or None
