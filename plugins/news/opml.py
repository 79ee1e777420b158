"""Lists of feeds as OPML, the format that feed readers exchange."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from django.db import transaction
from django.utils.translation import gettext as _

from stockmaniac.accounts.models import User
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.files import File, refuse_if_too_large
from stockmaniac.importing.problems import Problem, Source, UnreadableFileError
from stockmaniac.importing.statement import Addition, Statement
from stockmaniac.plugins.news.addresses import feed_address
from stockmaniac.plugins.news.models import LONGEST_NAME, Subscription
from stockmaniac.plugins.news.parsing import decoded
from stockmaniac.plugins.news.subscribing import Offer, subscribe_later
from stockmaniac.plugins.news.text import one_line, with_escaped_ampersands

LARGEST_OPML = 5_000_000
MOST_FEEDS = 2000

_ROOT = re.compile(r"(?>\s+|<!--.*?-->|<[?!][^>]*>)*+<opml\b", re.IGNORECASE | re.DOTALL)


class FeedList(NamedTuple):
    offers: list[Offer]
    problems: list[Problem]


def read_opml(file: File) -> FeedList | None:
    """The feeds in all of its folders, or None if the file is not OPML."""
    from bs4 import BeautifulSoup
    from bs4.filter import SoupStrainer

    # Without NULs, UTF-16 looks like any other encoding.
    start = file.content[:4096].replace(b"\0", b"").decode("ascii", "ignore")
    if not _ROOT.match(start):
        return None
    refuse_if_too_large(file.name, len(file.content), LARGEST_OPML)
    text = decoded(file.content)
    if "</opml" not in text.lower():
        raise UnreadableFileError(file.name, _("This OPML file is cut off."))
    offers, problems = {}, []
    # Read as HTML, since many exports are not well-formed. That knows no entity declarations.
    markup = with_escaped_ampersands(text[text.lower().index("<opml") :])
    first_line = text.count("\n") - markup.count("\n")
    outlines = BeautifulSoup(markup, "html.parser", parse_only=SoupStrainer("outline"))
    for outline in outlines.select("outline[xmlurl]"):
        if url := feed_address(str(outline["xmlurl"])):
            name = one_line(str(outline.get("title") or outline.get("text") or ""))
            offers[url] = Offer(url, "" if "://" in name else name[:LONGEST_NAME])
        elif outline["xmlurl"]:
            source = Source(file.name, first_line + (outline.sourceline or 0))
            problems.append(Problem(source, _("This is not an http or https address.")))
    if len(offers) > MOST_FEEDS:
        raise UnreadableFileError(file.name, _("It lists more than %d feeds.") % MOST_FEEDS)
    return FeedList(list(offers.values()), problems)


def add_feeds(user: User, offers: list[Offer]) -> str:
    """Subscribe, and say how that went."""
    with transaction.atomic():
        added = sum(subscribe_later(user, offer) for offer in offers)
    counts = {"added": added, "known": len(offers) - added}
    return _("Feeds: %(added)d added, %(known)d already there.") % counts


def opml_format(file: File, said: Conventions, statement: Statement) -> bool:
    feeds = read_opml(file)
    if feeds is None:
        return False
    statement.problems += feeds.problems
    statement.additions.append(
        Addition(Source(file.name), lambda edit, _names: add_feeds(edit.scope.owner, feeds.offers))
    )
    return True


def write_opml(subscriptions: Iterable[Subscription]) -> bytes:
    root = Element("opml", version="2.0")
    SubElement(SubElement(root, "head"), "title").text = "StockManiac"
    body = SubElement(root, "body")
    for each in sorted(subscriptions, key=lambda each: str(each).casefold()):
        name, url = str(each), each.feed.url or ""
        SubElement(body, "outline", type="rss", text=name, title=name, xmlUrl=url)
    indent(root)
    content: bytes = tostring(root, "utf-8", xml_declaration=True)
    return content
