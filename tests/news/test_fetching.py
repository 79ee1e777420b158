import re
from datetime import timedelta

import pytest
from django.utils import timezone

from stockmaniac.plugins.news.models import Feed, Item
from stockmaniac.updater.models import WorkItem
from tests.news.reader import add, open_story, press, titles, unread_counts
from tests.support.feeds import item, rss
from tests.support.installation import Installation
from tests.support.pages import send


def minutes_until_due():
    return round((WorkItem.objects.get(kind="news").due - timezone.now()).total_seconds() / 60)


def test_a_refetch_adds_what_is_new_and_keeps_read_marks(site, app, update):
    press(add(app, site.serve("/feed", rss("Read", item("Tpyo", guid="2")))), "read", "Read")
    site.serve("/feed", rss("New", "Read", item("Typo", guid="2")))
    update("news")
    page = app.get("/news/")
    assert (titles(page), titles(page, ".unread")) == (["New", "Read", "Typo"], ["New", "Typo"])
    assert (titles(app.get("/news/?q=typo")), titles(app.get("/news/?q=tpyo"))) == (["Typo"], [])


def test_a_feed_is_fetched_once_for_everyone_and_only_if_changed(
    site, app, visit, outsider, update
):
    url, other = site.serve("/feed?key=secret", rss("A")), visit(outsider)
    press(add(app, url), "read", "A")
    for path in ("/news/", "/news/feeds/", "/news/feeds.opml"):
        assert "secret" not in other.get(path).text
    assert titles(add(other, url), ".unread") == ["A"]
    site.log.clear()
    update("news")
    assert (site.log, Item.objects.count()) == ([("/feed?key=secret", 304)], 1)


def test_a_new_subscriber_cannot_tell_that_there_are_others(site, app, visit, outsider):
    add(app, site.serve("/feed", rss("Earlier")))
    assert titles(add(visit(outsider), site.serve("/feed", rss("Now")))) == ["Now"]


@pytest.mark.parametrize(("ttl", "minutes"), [(1, 60), (240, 240)])
def test_a_longer_ttl_is_kept(site, app, update, ttl, minutes):
    add(app, site.serve("/feed", rss("A", head=f"<ttl>{ttl}</ttl>")))
    update("news")
    assert minutes_until_due() == minutes


def test_a_failing_feed_is_asked_less_often_and_loses_nothing(site, app, update):
    add(app, site.serve("/feed", rss("A")))
    site.serve("/feed", "<html>Maintenance</html>")
    pauses = [update("news") or minutes_until_due() for _ in range(3)]
    assert pauses == [1, 2, 4]
    assert "This is not an RSS or Atom feed." in app.get("/news/feeds/")
    site.serve("/feed", status=429, Retry_After=7200)
    update("news")
    assert (minutes_until_due(), titles(app.get("/news/"))) == (120, ["A"])


@pytest.mark.parametrize(("status", "stored"), [(301, "/new"), (308, "/new"), (302, "/old")])
def test_only_a_permanent_redirect_changes_the_address(site, app, update, status, stored):
    add(app, site.serve("/old", rss("A")))
    site.serve("/old", status=status, Location=site.serve("/new", rss("B", "A")))
    update("news")
    assert (Feed.objects.get().url, titles(app.get("/news/"))) == (site.url + stored, ["B", "A"])


def test_an_address_with_a_login_is_not_given_up_for_one_without(site, app, update):
    old = site.serve("/old", status=301, Location=site.serve("/new", rss("A")))
    add(app, private := old.replace("//", "//reader:secret@"))
    update("news")
    assert Feed.objects.get().url == private


def test_a_feed_that_moves_to_a_known_one_joins_it(site, app, visit, outsider, update):
    page = add(app, site.serve("/old", rss("Both", "Only old")))
    press(page, "read", "Both")
    add(other := visit(outsider), new := site.serve("/new", rss("Both")))
    site.serve("/old", status=301, Location=new)
    update("news")
    update("news")
    assert Feed.objects.get().url == new
    assert sorted(titles(app.get("/news/"))) == ["Both", "Only old"]
    assert titles(app.get("/news/"), ".unread") == ["Only old"]
    assert titles(other.get("/news/"), ".unread") == ["Both"]


def test_someone_who_follows_both_keeps_one_copy_with_its_marks(site, app, update):
    press(add(app, site.serve("/old", rss("A"))), "star", "A")
    add(app, new := site.serve("/new", rss("A")))
    site.serve("/old", status=301, Location=new)
    update("news")
    assert titles(app.get("/news/")) == titles(app.get("/news/?show=starred")) == ["A"]


def test_old_items_expire_unless_starred_assigned_or_still_listed(site, app, book, acme, update):
    page = add(app, site.serve("/feed", rss("Listed", "Starred", "Assigned", "ACME is old")))
    press(page, "star", "Starred")
    send(open_story(page, "Assigned"), "news_assign", "assign", security=book.security("ACME").pk)
    site.serve("/feed", rss("Listed"))
    update("news")
    for days, left in ((89, 4), (91, 3)):
        Item.objects.exclude(dropped=None).update(dropped=timezone.now() - timedelta(days))
        update("news")
        assert Item.objects.count() == left
    assert titles(app.get("/news/")) == ["Listed", "Starred", "Assigned"]


def test_a_deleted_account_leaves_no_address(site, app, owner, update):
    add(app, site.serve("/feed?key=secret", rss("A")))
    owner.delete()
    update("news")
    assert not Feed.objects.exists()


def test_a_listed_security_gets_its_headlines_by_itself(market, app, book, acme, update):
    book.enter("2024-01-02 buy symbol=BETA quantity=1 price=5")
    book.link("ACME")
    book.link("BETA")
    market.recordings["headline"] = rss("Two firms merge").encode()
    update("news")
    assert sorted(q["s"] for name, q in market.requests if name == "headline") == ["ACME", "BETA"]
    assert titles(app.get(acme)) == titles(app.get("/news/")) == ["Two firms merge"]
    assert unread_counts(app) == ["1", "1"]

    send(app.get(acme), "news_interest", headlines=False)
    market.requests.clear()
    update("news")
    assert [query["s"] for _name, query in market.requests] == ["BETA"]


def test_nothing_is_fetched_for_someone_who_may_not_read_news(site, app, owner, update):
    add(app, site.serve("/feed", rss("A")))
    owner.acl.filter(plugin__endswith="news").update(granted=False)
    site.log.clear()
    update("news")
    assert site.log == []


def test_the_update_command(site, market, tmp_path):
    url = site.serve("/feed", rss("A"))
    (opml := tmp_path / "feeds.opml").write_text(f'<opml><outline xmlUrl="{url}"/></opml>')
    installation = Installation(tmp_path, market.port).prepared("owner")
    installation.run("import", "--user", "owner", opml)
    assert "news: 1 done, 0 failed" in installation.run("update", "news").stdout
    assert site.log == [("/feed", 200)]


def test_the_updater_shows_a_feed_to_its_subscribers_only(site, app, visit, admin, update):
    add(app, site.serve("/feed?key=secret", rss("A")))
    update("news")
    assert "Gazette" in app.get("/object_updater/")
    assert not {"Gazette", "secret"} & set(
        re.findall(r"\w+", visit(admin).get("/object_updater/").text)
    )
