import pytest

from stockmaniac.ledger.merging import merge_securities
from stockmaniac.ledger.models import Share
from stockmaniac.ledger.writing import editing
from tests.news.reader import add, open_story, press, said, titles, unread_counts
from tests.support.feeds import item, rss
from tests.support.pages import errors, send

LAUNCH, FUEL, OTHER = "Acme Rockets launches", "Fuel costs more", "Société Générale's earnings"


@pytest.fixture
def news(site, app, acme):
    fuel = item(FUEL, description="<p>Liquid</p><p>oxygen is scarce. 液体酸素</p>")
    return add(app, site.serve("/feed", rss(LAUNCH, fuel, OTHER)))


def test_a_position_lists_and_counts_what_mentions_it(app, acme, news):
    assert (titles(app.get(acme)), unread_counts(app)) == ([LAUNCH], ["1"])
    story = open_story(app.get(acme), LAUNCH)
    assert unread_counts(app) == []
    assert titles(send(story, "news_story", "unread").follow(), ".unread") == [LAUNCH]
    assert unread_counts(app) == ["1"]


def test_keywords_apply_at_once_to_what_has_arrived(app, acme, news):
    page = send(app.get(acme), "news_interest", keywords="liquid oxygen,\nnozzle").follow()
    assert titles(page) == [LAUNCH, FUEL]
    assert titles(send(page, "news_interest", keywords="").follow()) == [LAUNCH]
    assert "too short" in errors(send(page, "news_interest", keywords="?"))["keywords"]


def test_a_new_security_finds_earlier_news(site, app, book, update):
    add(app, site.serve("/feed", rss("Buy $A", "A day")))
    book.enter("2024-01-02 buy symbol=A quantity=1 price=5")
    update("news")
    assert titles(app.get(f"/position_news/?{book.position('A')}")) == ["Buy $A"]


def test_what_is_assigned_or_removed_by_hand_stays_so(app, book, acme, news, update):
    send(open_story(news, OTHER), "news_assign", "assign", security=book.security("ACME").pk)
    press(app.get(acme), "remove", LAUNCH)
    send(app.get(acme), "news_interest", keywords="launches")
    update("news")
    assert (titles(app.get(acme)), unread_counts(app)) == ([OTHER], [])


def test_a_merged_security_keeps_the_keywords_of_both(app, book, acme, news, update):
    book.enter("2024-01-02 buy symbol=TWIN quantity=1 price=5")
    send(app.get(acme), "news_interest", keywords="oxygen")
    send(app.get(f"/position_news/?{book.position('TWIN')}"), "news_interest", keywords="earnings")
    with editing(book.scope, "test") as edit:
        merge_securities(edit, book.security("TWIN"), book.security("ACME"))
    update("news")
    assert (titles(app.get(acme)), unread_counts(app)) == ([LAUNCH, FUEL, OTHER], ["3"])


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("ROCKET", [LAUNCH]),
        ("societe generale", [OTHER]),
        ("oxygen fuel", [FUEL]),
        ('"liquid oxygen"', [FUEL]),
        ("酸素", [FUEL]),
        ('"oxygen liquid"', []),
        ('"rocket"', []),
        ("fuel rockets", []),
        ('fuel OR NEAR(" * \\ \0 & !', []),
        ("%", []),
    ],
)
def test_search(app, news, text, found):
    assert titles(app.get("/news/", {"q": text})) == found


def test_a_search_finds_only_ones_own(news, visit, outsider):
    assert titles(visit(outsider).get("/news/?q=fuel")) == []


def test_stars(app, news):
    press(news, "star", FUEL)
    starred = app.get("/news/?show=starred")
    assert titles(starred) == [FUEL]
    assert titles(press(starred, "unstar", FUEL)) == []


def test_mark_all_read_covers_the_list_as_it_was_shown(site, app, acme, news, update):
    send(app.get("/news/?q=fuel"), "news_stories", "read_all")
    shown = app.get("/news/?show=unread")
    assert titles(shown) == [LAUNCH, OTHER]
    site.serve("/feed", rss("ACME lands"))
    update("news")
    page = send(shown, "news_stories", "read_all").follow()
    assert (said(page), titles(page)) == ("2 items are marked as read.", ["ACME lands"])
    assert unread_counts(app) == ["1"]


def test_pages(site, app):
    page = add(app, site.serve("/feed", rss(*(f"No. {n}" for n in range(27)))))
    assert titles(page.click("Older")) == ["No. 25", "No. 26"]


def test_a_past_day_shows_the_news_until_then(site, app, acme):
    old = item("ACME then", pubDate="2024-03-05T23:30Z")
    add(app, site.serve("/feed", rss(item("ACME later", pubDate="2024-03-06T00:30Z"), old)))
    assert titles(app.get(f"{acme}&day=2024-03-05")) == ["ACME then"]


def test_a_feeds_text_stays_text(site, app):
    feed = """<feed xmlns="http://www.w3.org/2005/Atom"><title>&lt;img src=x></title><entry>
        <title>&lt;script>x()&lt;/script></title><summary>&lt;img src=y></summary></entry></feed>"""
    page = add(app, site.serve("/feed", feed))
    for each in (page, open_story(page, "<script>x()</script>")):
        assert not each.html.select("main img, main script, #item_infobox img")


def test_a_guest_sees_none_of_the_owners_news(book, acme, news, visit, outsider):
    Share.objects.create(portfolio=book.portfolio(), guest=outsider, may_write=True)
    page = visit(outsider).get(acme)
    assert LAUNCH not in page
    assert not page.html.select(".unread_news, #news_interest")


def test_buttons_reach_nobody_elses_story(news, visit, outsider, site):
    theirs = add(other := visit(outsider), site.serve("/other", rss("Theirs")))
    token = theirs.forms["news_stories"]["csrfmiddlewaretoken"].value
    story = news.html.select_one("[name=star]")["value"]
    other.post("/news/", {"csrfmiddlewaretoken": token, "star": story}, status=404)
