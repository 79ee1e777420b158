"""Limits when their security's currency changes, trailing stops within a day, and privacy."""

import pytest

from stockmaniac.accounts.privacy import PRIVACY_COOKIE
from stockmaniac.expressions.models import NamedExpression
from stockmaniac.market.models import Tick
from stockmaniac.plugins.alerts.models import Alert
from stockmaniac.plugins.risk.models import Exit
from stockmaniac.plugins.watchlist.models import Entry, Watchlist
from tests.alerts.conftest import MONDAY
from tests.support.books import has
from tests.support.pages import errors, send, without_tokens


@pytest.fixture
def listed(investor, market):
    stock = market.add("X", {MONDAY: 100}, currency="EUR")
    investor.book.link("X")
    investor.update("quotes")
    return stock


@pytest.fixture
def limits(investor):
    """Gives what is stored. One euro is 1.25 dollars."""
    book = investor.book
    book.rates("EUR", "USD", {MONDAY: 1.25})
    book.enter(f"{MONDAY} buy symbol=Y quantity=1 price=8 currency=USD")
    investor.alert("limit", limit="80")
    investor.alert("expression", symbol="Y", condition='price("X") > 120 and price > 9')
    investor.exit(stop="sma(2) - 4", target="200")
    watchlist = Watchlist.objects.create(owner=book.user, name="Cheap")
    watchlist.entries.create(security=book.security("X"), buy_limit="60", written=MONDAY)

    def stored():
        limit, condition = Alert.objects.filter(security__isnull=False).order_by("pk")
        return (
            limit.parameters["limit"],
            condition.parameters["condition"],
            *Exit.objects.values_list("stop", "target").get(),
            Entry.objects.get().buy_limit,
        )

    return stored


IN_EUROS = "80", 'price("X") > 120 and price > 9', "sma(2) - 4", "200", "60"
IN_DOLLARS = "100", 'price("X") > 150 and price > 9', "sma(2) - 5", "250", "75"


def change_currency(investor, currency):
    page = investor.app.get(f"/object_manager/{investor.book.security('X').pk}/")
    return send(page, "security_form", currency=currency)


def undo_last(investor):
    last = investor.book.user.changesets.latest("pk")
    investor.app.get(f"/history/{last.pk}/").forms["undo"].submit()


def test_a_new_currency_converts_limits_and_own_prices_until_it_is_undone(investor, listed, limits):
    change_currency(investor, "USD")
    assert limits() == IN_DOLLARS
    has(investor.book.held(security="X"), price="125", value="1000.00")
    undo_last(investor)
    assert limits() == IN_EUROS


def test_where_the_prices_keep_their_numbers_so_do_the_limits(investor, limits):
    change_currency(investor, "USD")
    has(investor.book.held(security="X"), price="100", price_currency="USD")
    assert limits() == IN_EUROS


def test_without_a_rate_the_currency_stays(investor, listed, limits):
    investor.book.security("X").own_prices.all().delete()
    assert "exchange rate from EUR to ARS" in errors(change_currency(investor, "ARS"))[""]
    assert (investor.book.security("X").currency, limits()) == ("EUR", IN_EUROS)


def test_a_merge_converts_the_limits_that_move(investor, limits):
    page = investor.app.get(f"/object_manager/{investor.book.security('X').pk}/merge/")
    send(page, "merge_form", into=str(investor.book.security("Y").pk))
    assert limits() == IN_DOLLARS
    undo_last(investor)
    assert limits() == IN_EUROS
    undo_last(investor)
    assert limits() == IN_DOLLARS


def test_a_trailing_stop_follows_the_days_high_for_good(investor, listed):
    investor.exit(trailing="10")
    investor.next_day()
    for hour, price in ((9, 99), (10, 106), (11, 112), (12, 107), (13, 101)):
        listed.closes[investor.day], listed.hour = price, hour
        investor.update("quotes", "alerts")
    assert investor.inbox() == []
    assert "would not have fired" in investor.form("stop", "replay")  # 99 came before the high
    Tick.objects.all().delete()
    assert investor.prices(100.5) == ["X has hit its stop of 100.80"]  # 90% of 112


def test_a_quote_from_before_the_trailing_stop_was_set_does_not_count(investor, listed):
    investor.next_day()
    for hour, price in ((10, 106), (11, 101)):
        listed.closes[investor.day], listed.hour = price, hour
        investor.update("quotes")
    investor.exit(trailing="10")
    assert investor.prices(94, 90.9) == ["X has hit its stop of 90.90"]


@pytest.mark.parametrize("typed", ["value > 86400 and change < 5%", "86400"])
def test_the_privacy_switch_hides_amounts_in_an_expressions_form(investor, typed):
    investor.name("big", typed)
    investor.app.set_cookie(PRIVACY_COOKIE, "yes")
    page = investor.app.get(f"/expressions/{NamedExpression.objects.get().pk}/")
    assert "86400" not in without_tokens(page).replace(",", "")
    assert "86400" not in without_tokens(send(page, "expression_form", name="1st")).replace(",", "")
    shown = page.forms["expression_form"]["text"].value
    assert "in place of the dots" in errors(send(page, "expression_form", text=f"-{shown}"))["text"]
    send(page, "expression_form", name="large", text=shown)
    assert NamedExpression.objects.values_list("name", "text").get() == ("large", typed)


def test_the_privacy_switch_hides_amounts_in_an_alerts_form(investor):
    investor.alert("expression", condition="value > 900")
    investor.app.set_cookie(PRIVACY_COOKIE, "yes")
    page = investor.app.get(f"/alerts/{Alert.objects.get().pk}/")
    assert "900" not in page.forms["alert_form"]["condition"].value
    send(page, "alert_form", note="Enough")
    investor.update("alerts")
    assert Alert.objects.get().parameters == {"condition": "value > 900"}
    assert len(investor.inbox()) == 1
