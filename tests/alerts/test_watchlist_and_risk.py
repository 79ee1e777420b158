from stockmaniac.accounts.account_settings import NUMBER_FORMAT
from stockmaniac.accounts.privacy import PRIVACY_COOKIE
from stockmaniac.plugins.watchlist.models import Entry, Watchlist
from tests.support.pages import errors, figure, rows, send


def watch(investor, **values):
    send(investor.app.get("/watchlist/"), "watchlist_add", security="X")
    page = investor.app.get(f"/watchlist/entries/{Entry.objects.get().pk}/")
    return send(page, "watchlist_entry", **values).follow()


def test_a_watchlist_shows_limits_range_and_columns(investor):
    investor.prices(120, 80, 88)
    investor.name("average", "sma(2)", in_watchlists=True)
    page = watch(investor, buy_limit="90", sell_limit="average * 150%", note="<b>Wait</b>")
    assert rows(page, "#watchlist_entries") == [
        [
            "X X <b>Wait</b>",
            "88.00 EUR",
            "+10.00%",
            "90.00 reached",
            "126.00 +43.2%",
            "84.00",
            "",
            "80.00 120.00",
            "Buy",
        ]
    ]
    assert page.html.select_one(".sparkline polyline")["points"] == "0,50 1,0 2,100 3,80"
    order = page.click("^Buy$").forms["transaction_form"]
    assert (order["kind"].value, order["security"].value, order["price"].value) == (
        "buy",
        "X",
        "88",
    )
    assert investor.prices(89) == ["X has fallen to your buy limit of 90.00"]


def test_a_limit_is_typed_in_the_users_format(investor):
    investor.book.user.preferences[NUMBER_FORMAT] = "comma"
    page = watch(investor, buy_limit="1.234,5")
    assert rows(page, "#watchlist_entries")[0][3] == "1.234,50 reached"
    assert page.click("^X$").forms["watchlist_entry"]["buy_limit"].value == "1234,5"


def test_several_lists(investor):
    watch(investor)
    new = investor.app.get("/watchlist/new/")
    assert "already" in errors(send(new, "watchlist_name", name="Watchlist"))["name"]
    send(new, "watchlist_name", name="Later")
    later = Watchlist.objects.get(name="Later")
    page = watch(investor, watchlist=str(later.pk))
    assert later.entries.count() == 1
    send(page.click("Rename"), "watchlist_name", "delete")
    assert not Entry.objects.exists()


def test_money_at_risk_for_a_long_and_a_short(investor):
    investor.book.rates("EUR", "USD", {"2024-03-04": 1.25})
    investor.book.enter("2024-03-04 sell symbol=S quantity=5 price=50 currency=USD")
    investor.exit(stop="99", target="103")
    page = investor.exit("S", stop="55", target="40").follow()
    assert {row[0]: [row[1], *row[-4:]] for row in rows(page, "#risk_positions")} == {
        "X X": ["Medium", "99.00", "103.00", "10.00", "3.0"],
        "S S": ["High", "55.00", "40.00", "20.00", "2.0"],
    }
    assert figure(page, "at_risk") == "30.00 EUR"
    investor.book.closes("S", {investor.day: 56})
    assert rows(investor.app.get("/risk/"), "#risk_positions")[0][:2] == ["S S", "Stop hit"]
    assert rows(investor.app.get("/risk/whole/"), "#risk_currencies") == [
        ["EUR", "", "1,000.00", "128.9%"],
        ["USD", "", "−224.00", "−28.9%"],
    ]


def test_position_size(investor):
    page, security = investor.app.get("/risk/size/"), str(investor.book.security("X").pk)
    result = send(page, "size_form", security=security, stop="97", target="109", percent="2")
    shown = [figure(result, name) for name in ("quantity", "value", "at_risk", "reward")]
    assert shown == ["6", "600.00 EUR", "18.00 EUR", "3.0"]
    assert result.click("order form").forms["transaction_form"]["quantity"].value == "6"
    assert "differ" in errors(send(page, "size_form", stop="100"))["stop"]
    investor.app.set_cookie(PRIVACY_COOKIE, "1")
    hidden = send(investor.app.get("/risk/size/"), "size_form", security=security, stop="97")
    assert figure(hidden, "quantity") == "•••"
    assert "new_quantity" not in hidden
