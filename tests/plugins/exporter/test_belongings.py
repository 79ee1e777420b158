"""What an export carries besides the book."""

from datetime import date

from django.utils import timezone

from stockmaniac.market.models import Listing
from stockmaniac.plugins.alerts.models import Channel
from stockmaniac.plugins.news.mentions import decide
from stockmaniac.plugins.news.models import Feed, Item, Reason, Story
from tests.plugins.exporter.test_round_trip import BUY, exported
from tests.support.books import Book


def test_the_last_quote_gives_way_to_that_days_close(book, outsider, market, update):
    market.add("X", {date(2024, 1, 2): 5, date(2024, 1, 3): 6}, currency="EUR")
    book.enter(BUY)
    book.link("X")
    update("quotes")
    Listing.objects.update(price=6.5, price_day=date(2024, 1, 4))
    zip_ = exported(book.user)
    book.scope.securities().update(listing=None)
    Listing.objects.all().delete()

    (moved := Book(outsider)).load(zip_)
    update("import_quotes")
    assert moved.held("2024-01-04")["value"] == "65.00"
    market.add("X", {date(2024, 1, 3): 6, date(2024, 1, 4): 7}, currency="EUR")
    update("quotes")
    update("import_quotes")
    assert moved.held("2024-01-04")["value"] == "70.00"


def test_kept_stories_arrive_and_touch_no_shared_feed(book, outsider):
    book.enter(BUY)
    feed, now = Feed.objects.create(url="https://example.org/rss", title="Daily"), timezone.now()
    for title in ("starred", "assigned", "plain"):
        item = Item.objects.create(
            feed=feed,
            identifier=title,
            method="guid",
            title=title,
            published=now,
            summary="<p onclick=x>Hi</p>",
        )
        story = Story.objects.create(
            user=book.user, item=item, feed=feed, published=now, starred=title == "starred"
        )
        if title == "assigned":
            decide(story, book.security("X"), Reason.ASSIGNED)
    for _time in range(2):
        Book(outsider).load(exported(book.user))
    arrived = Story.objects.filter(user=outsider).order_by("pk")
    assert list(
        arrived.values_list(
            "item__title", "starred", "mentions__security__owner", "feed__title", "item__summary"
        )
    ) == [
        ("starred", True, None, "Daily", "<p>Hi</p>"),
        ("assigned", False, outsider.pk, "Daily", "<p>Hi</p>"),
    ]
    assert feed.items.count() == 3


def test_channels_are_named_and_go_only_into_an_empty_book(book, outsider, admin):
    address = "https://ntfy.example.org/topic"
    Channel.objects.create(owner=book.user, medium="ntfy", address=address, token="tk")
    outcome = Book(outsider).load(zip_ := exported(book.user))
    assert outcome.remarks.doubts == ["Your alerts will also be sent to ntfy.example.org."]
    assert list(Channel.objects.filter(owner=outsider).values_list("address", "token")) == [
        (address, "tk")
    ]
    Book(admin).enter(BUY)
    assert "was not taken over" in Book(admin).load(zip_).remarks.doubts[0]
    assert not Channel.objects.filter(owner=admin).exists()
