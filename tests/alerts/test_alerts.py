from decimal import Decimal

import pytest
from django.utils import timezone

from stockmaniac.accounts.privacy import PRIVACY_COOKIE
from stockmaniac.categories.groupings import built_in_grouping, set_targets
from stockmaniac.market.models import Listing, Tick
from stockmaniac.plugins.alerts import checking
from stockmaniac.plugins.alerts.models import Alert, Message
from stockmaniac.plugins.news.models import Feed, Method, Subscription
from stockmaniac.plugins.news.parsing import Article, Channel
from stockmaniac.plugins.news.storing import deliver, store_channel
from tests.support.pages import errors, rows, send, text, without_tokens

FALLEN = "X has fallen to 90.00"


def split(investor, ratio):
    investor.next_day()
    investor.book.enter(f"{investor.day} split symbol=X quantity={ratio} portfolio=")
    investor.update("alerts")


def test_it_fires_once_and_rearms_when_it_clears(investor):
    investor.alert("limit", direction="below", limit="90")
    assert investor.prices(95) == []
    assert investor.prices(90, 85, 89) == [FALLEN]
    assert investor.prices(91, 88) == [FALLEN, FALLEN]
    assert text(investor.app.get("/").html.select_one(".unread_count")) == "2 alerts"
    page = investor.app.get("/alerts/")
    investor.prices(91, 88)
    assert (
        text(send(page, "alerts_inbox", "read_through").follow().html.select_one(".unread_count"))
        == "1 alert"
    )


def test_a_split_sets_nothing_off_and_adjusts_limits(investor):
    investor.name("cheap", "price < 80")
    investor.alert("limit", direction="below", limit="90")
    investor.alert("move", percent="20")
    investor.alert("expression", condition="price < 85 or quantity > 15 or cheap")
    investor.exit(stop="70", trailing="25")
    split(investor, 4)
    assert investor.prices(25) == []
    assert [row[0] for row in rows(investor.app.get("/alerts/all/"), "#alerts_list")][1::2] == [
        "price < 21.25 or quantity > 60 or cheap X",
        "Falls to 22.50 X",
    ]
    assert investor.prices(22.5) == ["X has fallen to 22.50"]
    page = investor.app.get(f"/alerts/{Alert.objects.get(kind='limit').pk}/")
    assert page.forms["alert_form"]["limit"].value == "22.5"
    send(page, "alert_form", note="Only the note changes")
    assert investor.prices(22.4) == ["X has fallen to 22.50"]


def test_each_day_has_its_own_move(investor):
    investor.alert("move", symbol="", direction="below", percent="5%")
    assert investor.prices(95, 94, 104, 93.6, 84.24) == [
        f"X has moved −{each}.00%" for each in (5, 10, 10)
    ]


def test_many_at_once_are_one_message(investor):
    investor.book.enter(
        *(f"2024-03-04 buy symbol={s} quantity=1 price=5 currency=EUR" for s in "ABC")
    )
    investor.alert("expression", symbol="", condition="price > 1")
    assert investor.inbox() == ["Your own condition: 4 at once"]


def test_a_trailing_stop_follows_the_best_close(investor):
    investor.exit(trailing="10", target="119")
    assert investor.prices(91, 120, 109) == ["X has reached its target of 119.00"]
    assert investor.prices(108, 100)[1:] == ["X has hit its stop of 108.00"]


def test_a_stop_lapses_with_its_position(investor):
    investor.exit(stop="90")
    for kind in ("sell", "buy"):
        investor.next_day()
        investor.book.enter(f"{investor.day} {kind} symbol=X quantity=10 price=100 currency=EUR")
    assert investor.prices(80) == []


@pytest.mark.parametrize("denied", ["risk", "alerts"])
def test_a_denied_plugin_fires_nothing(investor, denied):
    investor.exit(stop="90")
    investor.book.user.acl.filter(plugin=denied).update(granted=False)
    investor.book.closes("X", {investor.day: 80})
    investor.update("alerts")
    assert not Message.objects.exists()
    investor.book.user.acl.update(granted=True)
    assert investor.prices(80) == ["X has hit its stop of 90.00"]


def test_two_checks_at_once_fire_once(investor, monkeypatch):
    investor.alert("limit", direction="below", limit="90")
    investor.book.closes("X", {investor.day: 80})
    record = checking._record  # noqa: SLF001
    monkeypatch.setattr(
        checking,
        "_record",
        lambda *found: (monkeypatch.undo(), checking.check(investor.book.user), record(*found)),
    )
    checking.check(investor.book.user)
    assert investor.inbox() == [FALLEN]


def test_a_message_hides_its_amounts(investor):
    investor.alert("expression", condition="value > 1234")
    investor.prices(150)
    assert "value = 1,500.00" in investor.app.get("/alerts/")
    investor.app.set_cookie(PRIVACY_COOKIE, "1")
    for page in map(investor.app.get, ["/alerts/", "/alerts/all/"]):
        assert "•••" in page
        assert "1,500" not in page
        assert "1234" not in without_tokens(page)


def test_a_quote_checks_only_what_it_concerns(investor, market):
    investor.book.enter("2024-03-04 buy symbol=Y quantity=1 price=50 currency=EUR")
    stock = market.add("Y", {investor.day: 50}, currency="EUR")
    investor.book.link("Y")
    investor.alert("expression", condition='price("Y") > 55')
    investor.alert("limit", direction="below", limit="90")
    investor.book.closes("X", {investor.day: 80})
    stock.closes[investor.day] = 56
    investor.update("quotes", "alerts_on_quotes")
    assert investor.inbox() == ["X meets your condition"]


def test_replay_reads_closes_and_the_intraday_log(investor):
    investor.prices(89, 88, 95, 96)
    investor.book.link("X")
    Listing.objects.update(currency="EUR")
    for hour, price in ((10, 94), (11, 87), (12, 86)):
        time = timezone.now().replace(hour=hour, minute=0)
        Tick.objects.create(listing=Listing.objects.get(), day=investor.day, time=time, price=price)
    page = investor.form("limit", "replay", direction="below", limit="90")
    assert rows(page, "#alert_replay") == [
        ["8 Mar 2024, 11:00", "X", "87.00 EUR"],
        ["5 Mar 2024", "X", "89.00 EUR"],
    ]
    assert not Alert.objects.exists()


def test_a_signal(investor):
    investor.alert("signal", signals="buy")
    assert investor.prices(110, 120, 110, 119) == []
    assert investor.prices(125, 126) == ["Buy signal for X"]
    assert len(rows(investor.form("signal", "replay"), "#alert_replay")) == 1


def test_drift(investor):
    investor.book.enter(
        "2024-03-04 buy portfolio=Other symbol=Y quantity=10 price=100 currency=EUR"
    )
    main = str(investor.book.portfolio().pk)
    set_targets(built_in_grouping(investor.book.user, "portfolio"), {main: Decimal("0.5")})
    investor.alert("drift", symbol="", by="portfolio", points="10")
    assert investor.prices(149) == []
    assert investor.prices(150, 160, 160, 160) == ["Main has drifted from its target"]
    page = investor.form("drift", "replay", symbol="", by="portfolio")
    assert rows(page, "#alert_replay") == [["11 Mar 2024", "Main", "61.5%"]]


def test_news_reaches_the_inbox_and_the_watchlist(investor):
    user, feed = investor.book.user, Feed.objects.create(url="https://paper.example/")
    investor.book.enter("2024-03-04 buy symbol=ZYXW quantity=1 price=5 currency=EUR")
    Subscription.objects.create(user=user, feed=feed)
    investor.alert("news", symbol="")
    for title in ("$ZYXW wins", "The weather", "$ZYXW loses"):
        store_channel(
            feed, Channel("Paper", None, [Article(Method.GUID, title, title, "", "", None)])
        )
        deliver(feed, user)
        investor.update("alerts")
    assert [each.text for each in Message.objects.order_by("pk")] == ["$ZYXW wins", "$ZYXW loses"]
    assert len(rows(investor.form("news", "replay", symbol=""), "#alert_replay")) == 2
    page = send(investor.app.get("/watchlist/"), "watchlist_add", security="ZYXW").follow()
    assert text(page.html.select_one(".headline")) == "$ZYXW loses · 2 unread"


def test_quotes_failing_for_days(investor):
    investor.book.link("X")
    investor.alert("failing", symbol="", days="3")
    for expected in ([], [], [], ["No quotes for X"], ["No quotes for X"]):
        investor.next_day()
        investor.update("alerts")
        assert investor.inbox() == expected
    assert rows(investor.form("failing", "replay"), "#alert_replay")[0][0] == "8 Mar 2024"


def test_bad_input_is_refused(investor):
    assert "above zero" in errors(investor.form("limit", limit="0"))["limit"]
    assert "A price is needed" in errors(investor.form("limit", limit="5%"))["limit"]
    assert "A condition" in errors(investor.form("expression", condition="price"))["condition"]
    assert "percent" in errors(investor.form("move", percent="-1"))
