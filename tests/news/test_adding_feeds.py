import pytest

from stockmaniac.plugins.news.addresses import feed_address
from stockmaniac.plugins.news.models import Feed, Item, Subscription
from tests.news.reader import add, press, said, titles
from tests.support.books import command
from tests.support.feeds import rss
from tests.support.pages import errors, rows, send


def page_with(*paths):
    links = (f'<link rel="alternate" type="application/rss+xml" href="{p}">' for p in paths)
    return f"<!doctype html><html><head>{''.join(links)}</head></html>"


def test_by_its_address(site, app):
    page = add(app, url := site.serve("/news.xml", rss("Newer", "Older")))
    assert said(page) == "You now follow “Gazette”."
    assert titles(page, ".unread") == ["Newer", "Older"]
    assert said(add(app, f" {url}#top ")) == "You already follow “Gazette”."
    assert rows(app.get("/news/feeds/"), "table") == [["Gazette", "2", "Change"]]


@pytest.mark.parametrize(("named", "path"), [(["news.xml"], "/blog/news.xml"), ([], "/rss.xml")])
def test_by_its_site(site, app, named, path):
    url = site.serve(path, rss("Found"))
    assert titles(add(app, site.serve("/blog/", page_with(*named)))) == ["Found"]
    assert Feed.objects.get().url == url


def test_a_site_with_several_feeds_offers_the_choice(site, app):
    second = site.serve("/b", rss("Second"))
    page = add(app, site.serve("/", page_with("/a", "/b", "javascript:x()")))
    assert len(page.html.select("#news_offers [type=radio]")) == 2
    assert titles(send(page, "news_offers", url=second).follow()) == ["Second"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (page_with(), 200, "no RSS or Atom feed was found"),
        (b"%PDF-1.7\x00\xff", 200, "not an RSS or Atom feed"),
        (b"", 200, "not an RSS or Atom feed"),
        (b"", 404, "error 404"),
        (b" " * 10_000_001, 200, "larger than 10 MB"),
    ],
    ids=["page", "pdf", "empty", "missing", "huge"],
)
def test_what_is_no_feed_gets_a_message_and_leaves_nothing(site, app, body, status, cause):
    assert cause in errors(add(app, site.serve("/x", body, status)))["url"]
    assert not Feed.objects.exists()


def test_a_private_address_is_refused_unless_allowed(site, app, settings):
    settings.ALLOW_PRIVATE_URLS = False
    assert "private network" in errors(add(app, site.serve("/feed", rss("A"))))["url"]
    assert site.log == []


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("Paper.example", "https://paper.example/"),
        ("paper.example:8080/f?k=A", "https://paper.example:8080/f?k=A"),
        ("HTTP://paper.example:80/ä#x", "http://paper.example/%C3%A4"),
        ("feed://paper.example/f", "https://paper.example/f"),
        ("feed:http://paper.example/f", "http://paper.example/f"),
        ("file:///etc/hostname", ""),
        ("javascript:x()", ""),
        ("the morning paper", ""),
        ("http://[", ""),
        ("", ""),
    ],
)
def test_an_address_has_one_spelling(typed, address):
    assert feed_address(typed) == address


def test_a_name_is_the_users_own(site, app, visit, outsider):
    other = visit(outsider)
    for each in (app, other):
        add(each, site.serve("/feed", rss("A")))
    send(app.get("/news/feeds/").click("Change"), "news_feed", name="<Mine>")
    assert rows(app.get("/news/feeds/"), "table")[0][0] == "<Mine>"
    assert rows(other.get("/news/feeds/"), "table")[0][0] == "Gazette"


def test_leaving_a_feed_keeps_what_is_starred(site, app):
    press(add(app, site.serve("/feed", rss("Kept", "Gone"))), "star", "Kept")
    send(app.get("/news/feeds/").click("Change"), "news_feed", "delete")
    assert titles(app.get("/news/")) == ["Kept"]
    assert Item.objects.count() == 1


OPML = """<?xml version="1.0"?>
<!-- exported by <Reader> -->
<opml version="1.0"><body><outline text="Folder">
<outline text="Börse & Co" xmlUrl="{0}/a?x=1&region=2"/>
<outline xmlUrl="{0}/b"/><outline text="Again" xmlUrl="{0}/b"/>
</outline></body></opml>"""


def upload(app, content):
    page = app.get("/news/feeds/")
    return send(page, "news_upload", "upload", file=("feeds.opml", content)).maybe_follow()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_opml_comes_in_without_waiting_for_the_feeds(site, app, update, encoding):
    site.serve("/a?x=1&region=2", rss("From A"))
    page = upload(app, OPML.format(site.url).encode(encoding))
    assert (said(page), site.log) == ("Feeds: 2 added, 0 already there.", [])
    update("news")
    assert rows(app.get("/news/feeds/"), "table") == [
        ["Again The server answered with error 404.", "–", "Change"],
        ["Börse & Co", "1", "Change"],
    ]


def test_exported_opml_goes_through_the_import_command(site, app, outsider, tmp_path):
    upload(app, OPML.format(site.url).encode())
    (path := tmp_path / "feeds").write_bytes(app.get("/news/feeds/").click("OPML").body)
    theirs = Subscription.objects.filter(user=outsider)
    assert "2 added" in command("import", "--user", "outsider", "--dry-run", path)
    assert not theirs.exists()
    assert "Feeds: 2 added" in command("import", "--user", "outsider", path)
    assert "Feeds: 0 added, 2 already" in command("import", "--user", "outsider", path)
    assert set(theirs.values_list("name", "feed__url")) == {
        ("Börse & Co", f"{site.url}/a?x=1&region=2"),
        ("Again", f"{site.url}/b"),
    }


def test_bad_opml_names_the_cause(site, app):
    assert errors(upload(app, rss("A").encode())) == {"file": "This is not an OPML file."}
    assert "cut off" in errors(upload(app, OPML[:-20].encode()))["file"]
    page = upload(app, OPML.format("ftp://paper.example").encode())
    assert "line 4: This is not an http or https address." in said(page)
    assert not Feed.objects.exists()
