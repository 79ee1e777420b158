from datetime import datetime, timedelta
from hashlib import md5

import pytest
from bs4 import BeautifulSoup

from stockmaniac.plugins.news.dates import read_date
from stockmaniac.plugins.news.parsing import NotAFeedError, decoded, parse_feed
from tests.support.feeds import item, rss

URL = "https://paper.example/news/feed"


def articles(*items):
    return parse_feed(rss(*items), URL).articles


@pytest.mark.parametrize(
    "feed",
    [
        """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://my.netscape.com/rdf/simple/0.9/"><channel><title>G</title></channel>
        <item><title>Up</title><link>/up</link></item></rdf:RDF>""",
        """<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "rss-0.91.dtd">
        <rss version="0.91"><channel>
        <item><title>Up</title><link>/up</link></item></channel></rss>""",
        """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://purl.org/rss/1.0/"><channel><title>G</title></channel>
        <item rdf:about="urn:1"><title>Up</title><link>/up</link></item></rdf:RDF>""",
        """\n<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><entry><id>urn:1</id>
        <title type="html">&lt;b&gt;Up&lt;/b&gt;</title><link href="/up"/></entry></feed>""",
    ],
)
def test_every_format_is_read(feed):
    (article,) = parse_feed(feed, URL).articles
    assert (article.title, article.link) == ("Up", "https://paper.example/up")


def test_an_identifier_is_the_guid_or_else_a_hash():
    date, link = "Mon, 01 Jan 2024 10:00:00 GMT", "https://paper.example/a"
    found = articles(
        item("First", guid="17"),
        item("Second", guid=None, link=link, pubDate=date),
        item("Third", guid=None, pubDate=date),
    )
    assert [(each.method, each.identifier, each.link) for each in found] == [
        ("guid", "17", ""),
        ("link_hash", md5(f"{link}\n{date}\n6".encode()).hexdigest(), link),
        ("title_hash", md5(f"Third\n{date}\n5".encode()).hexdigest(), ""),
    ]


def test_a_guid_that_two_pages_share_loses_neither():
    assert len(articles(item("A", guid="x", link="/a"), item("B", guid="x", link="/b"))) == 2
    assert len(articles(item("A", link="/a"), item("A", link="/a"))) == 1


def test_different_items_with_one_hash_are_both_kept():
    up, on = (item(title, guid=None, link="/live") for title in ("Up", "On"))
    assert [each.title for each in articles(up, on, up)] == ["Up", "On"]


def test_only_the_first_thousand_items_are_read():
    found = articles(*map(str, range(1200)))
    assert (len(found), found[-1].title) == (1000, "999")


def test_a_summary_keeps_only_text_and_web_links():
    summary = (
        '<p onclick="x()" style="color:red">Up<script>x()</script><img src="https://t.example/p">'
        '<iframe src="https://t.example"></iframe> <a href="javascript:x()">a</a> '
        '<a href="mailto:a@t.example">b</a> <a href="more">c</a>'
    )
    (article,) = articles(item("T", description=summary, link="javascript:x()"))
    page = BeautifulSoup(article.summary, "html.parser")
    assert (article.link, page.get_text()) == ("", "Up a b c")
    assert [(tag.name, tag.get("href")) for tag in page.find_all()] == [
        ("p", None),
        ("a", None),
        ("a", None),
        ("a", "https://paper.example/news/more"),
    ]
    assert page.p.attrs == {}


@pytest.mark.parametrize(
    ("written", "title"),
    [("AT&T: P/E < 8", "AT&T: P/E < 8"), ("AT&amp;T", "AT&T"), ("Why <Acme> fell", None)],
)
def test_a_title_is_text(written, title):
    assert articles(item(written))[0].title == (title or written)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not an RSS or Atom feed"),
        ("/etc/hostname", "not an RSS or Atom feed"),
        ("<html><body>Hello</body></html>", "not an RSS or Atom feed"),
        ("<urlset><url><loc>x</loc></url></urlset>", "not an RSS or Atom feed"),
        ('{"version": "https://jsonfeed.org/version/1.1"}', "JSON Feed"),
        ('<rss version="2.0"><channel><tit', "too damaged"),
        ('<!DOCTYPE r [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + rss("&b;"), "entities"),
    ],
)
def test_what_is_no_feed_is_called_so(text, cause):
    with pytest.raises(NotAFeedError, match=cause):
        parse_feed(text, URL)


def test_an_entity_behind_a_comment_does_not_expand():
    start = '<!-- <a --><!DOCTYPE r [<!ENTITY a "boom">]>'
    (article,) = parse_feed(start + rss("<item><title>x &a;</title></item>"), URL).articles
    assert "boom" not in article.title


@pytest.mark.parametrize(
    ("title", "sent", "declared"),
    [
        ("Börse €", "utf-8", "iso-8859-1"),
        ("Börse €", "utf-16", "utf-16"),
        ("Börse €", "utf-8-sig", "utf-8"),
        ("Börse €", "cp1252", "utf-8"),
        ("Börse €", "cp1252", "iso-8859-1"),
        ("Биржа", "cp1251", "windows-1251"),
        ("株価", "shift_jis", "Shift_JIS"),
    ],
)
def test_encodings(title, sent, declared):
    content = f'<?xml version="1.0" encoding="{declared}"?>{rss(title)}'.encode(sent)
    assert parse_feed(decoded(content), URL).articles[0].title == title


@pytest.mark.parametrize(
    ("written", "utc"),
    [
        ("Tue, 05 Mar 2024 14:00:00 CET", "2024-03-05T13:00Z"),
        ("Tue, 05 Mar 24 14:00 GMT+0200", "2024-03-05T12:00Z"),
        ("Tue, Mar 5 2024 02:00:00 PM", "2024-03-05T14:00Z"),
        ("Di, 05 Mär 2024 14:00:00 +0100", "2024-03-05T13:00Z"),
        ("mar., 5 févr. 2024 14:00:00 +0100", "2024-02-05T13:00Z"),
        ("2024/3/5", "2024-03-05T00:00Z"),
        ("05.03.2024 14:00", "2024-03-05T14:00Z"),
        ("2024-03-05T14:00:00.5-05:00", "2024-03-05T19:00:00.5Z"),
        ("Thu, 01 Jan 1970 00:00:00 GMT", None),
        ("5 Mar 2024 14:00 +9900", None),
        ("yesterday", None),
        ("14:00", None),
        ("9" * 50, None),
    ],
)
def test_dates(written, utc):
    assert read_date(written) == (utc and datetime.fromisoformat(utc))


@pytest.mark.parametrize(
    ("head", "minutes"),
    [
        ("<ttl>180</ttl>", 180),
        ("<ttl>99999999</ttl>", 1440),
        ("<ttl>soon</ttl>", 0),
        ('<ttl unit="h"/><title_detail>x</title_detail>', 0),
        ("<sy:updatePeriod>daily</sy:updatePeriod><sy:updateFrequency>4</sy:updateFrequency>", 360),
    ],
)
def test_the_pause_that_a_feed_asks_for(head, minutes):
    assert parse_feed(rss("A", head=head), URL).ttl == (timedelta(minutes=minutes) or None)


@pytest.mark.parametrize(
    ("sent", "title"),
    [
        ("AT&amp;T & P&G", "AT&T & P&G"),
        ("M&A: S&amp;P &#038; Moody&#8217;s &euro; &lt; 5", "M&A: S&P & Moody’s € < 5"),
        ("R&D; Q&amp;A", "R&D; Q&A"),
        ("<![CDATA[AT&amp;T & P&G]]>", "AT&T & P&G"),
    ],
)
@pytest.mark.parametrize(
    "feed",
    [
        """<rss version="2.0"><channel><title>{0}</title><item><title>{0}</title>
        <link>/a?b=1&amp;c=2&region=3</link></item></channel></rss>""",
        """<feed xmlns="http://www.w3.org/2005/Atom"><title>{0}</title><entry><title>{0}</title>
        <link href="/a?b=1&amp;c=2&region=3"/></entry></feed>""",
    ],
)
def test_bare_and_escaped_ampersands_may_be_mixed(feed, sent, title):
    channel = parse_feed(feed.format(sent), URL)
    (article,) = channel.articles
    assert (channel.title, article.title) == (title, title)
    assert article.link == "https://paper.example/a?b=1&c=2&region=3"
