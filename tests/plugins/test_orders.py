from datetime import date, timedelta
from decimal import Decimal

import pytest

from stockmaniac.accounts.account_settings import NUMBER_FORMAT, ROWS_A_PAGE
from stockmaniac.ledger.models import Security, Transaction
from tests.support.books import has
from tests.support.pages import errors, figure, rows, send, text

FORM = "transaction_form"
MON, TUE = date(2024, 3, 4), date(2024, 3, 5)


@pytest.fixture
def empty(book):
    book.track_cash(tracks=False)
    return book


@pytest.fixture
def held(book):
    book.enter(f"{MON} buy symbol=X quantity=10 price=20")
    book.closes("X", {TUE: 25.5})
    return book


def order(app, book):
    return app.get(f"/order_editor/?{book.position('X')}")


def change(app, book):
    return app.get(f"/order_display/?{book.position('X')}").click("4 Mar 2024")


def test_a_first_purchase_finds_the_listing_and_offers_the_days_price(app, empty, market):
    market.add("OCX.L", {MON: 243.08, TUE: 250}, name="Orchard plc", currency="GBp")
    empty.rates("GBP", "EUR", {MON: 1.2})
    page = send(app.get("/order_editor/"), FORM, "lookup", security="orchard", day=MON)
    assert "Orchard plc OCX.L · NasdaqGS · GBP" in text(page.html.select_one(".choices"))
    assert not errors(page)
    page = send(page, FORM, "lookup", choice="yahoo:OCX.L")
    assert page.forms[FORM]["price"].value == "2.4308"

    market.failure = 500, b"saving must not need the network"
    page = send(page, FORM, quantity="1,000").follow()
    assert page.request.path == "/order_display/"
    has(empty.held(), symbol="OCX.L", name="Orchard plc", cost="2916.96", value="3000.00")


def test_an_unknown_name_is_never_linked_without_asking(app, empty, market):
    market.add("GOLD", {MON: 15}, name="A mining company")
    page = send(app.get("/order_editor/"), FORM, security="Gold", quantity="2", price="1900")
    assert list(errors(page)) == ["security"]
    assert page.forms[FORM]["choice"].value is None
    send(page, FORM, choice="unlisted")
    assert Security.objects.get().listing is None
    has(empty.held(), name="Gold", value="3800.00")


def test_without_a_network_an_unlisted_security_can_be_bought(app, empty, market):
    market.failure = 500, b"<html>"
    page = send(
        app.get("/order_editor/"),
        FORM,
        security="City bond",
        quantity="1000",
        price="99",
        multiplier="0.01",
    )
    assert "Quotes are unavailable" in page.text
    send(page, FORM)
    has(empty.held(), symbol="CITY-BOND", value="990.00")


def test_a_choice_does_not_outlive_its_search(app, empty, market):
    market.add("AAA", {MON: 1})
    page = send(app.get("/order_editor/"), FORM, "lookup", security="AAA")
    page = send(page, FORM, choice="yahoo:AAA", security="BBB", quantity="1", price="1")
    assert list(errors(page)) == ["security"]


def test_a_held_securitys_price_is_filled_in(app, held):
    form = app.get(f"/order_editor/?{held.position('X')}&day={TUE}").forms[FORM]
    assert (form["security"].value, form["day"].value, form["price"].value) == (
        "X",
        str(TUE),
        "25.5",
    )


def test_an_old_price_is_shown_and_not_filled_in(app, held):
    page = order(app, held)
    assert page.forms[FORM]["price"].value == ""
    assert text(page.html.select_one("#price_offer")) == "5 Mar 2024: 25.50 EUR"


def test_numbers_are_typed_and_shown_in_the_users_format(app, held):
    held.user.preferences[NUMBER_FORMAT] = "comma"
    page = send(order(app, held), FORM, quantity="1.000", price="2,5", day=TUE).follow()
    assert figure(page, "value") == "25.755,00 EUR"
    assert page.click("5 Mar 2024").forms[FORM]["price"].value == "2,5"
    assert list(errors(send(order(app, held), FORM, quantity="1", price="12.5"))) == ["price"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("quantity", bad) for bad in ("", "0", "-1", "ten", "NaN", "1,5", "1e40", "9" * 16)),
        *(("price", bad) for bad in ("", "-1", "Infinity")),
        *(("day", bad) for bad in ("", "2024-02-30", "0024-01-01", "2199-01-01")),
        ("fee", "1.2.3"),
        ("note", "x" * 10_001),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_kept_and_named(app, held, field, value):
    typed = {"quantity": "3", "price": "7", "note": "keep me"} | {field: value}
    page = send(order(app, held), FORM, **typed)
    assert list(errors(page)) == [field]
    assert {name: page.forms[FORM][name].value.strip() for name in typed} == typed
    assert Transaction.objects.count() == 1


def test_a_refused_order_creates_no_security(app, empty, market):
    page = send(app.get("/order_editor/"), FORM, "lookup", security="Wine")
    assert list(errors(send(page, FORM, quantity="0", price="1"))) == ["quantity"]
    assert not Security.objects.exists()


def test_a_double_click_books_once(app, held):
    page = order(app, held)
    first, second = (send(page, FORM, kind="sell", quantity="10", price="30") for _ in range(2))
    assert first.location == second.location
    assert Transaction.objects.count() == 2


def test_going_back_and_sending_other_values_books_again(app, held):
    page = order(app, held)
    for quantity in ("1", "2"):
        send(page, FORM, quantity=quantity, price="30")
    has(held.held(), quantity="13")


def test_an_order_can_be_changed_and_deleted(app, held):
    send(change(app, held), FORM, quantity="12", fee="1.50")
    has(held.held(), quantity="12", cost="241.50")
    page = send(change(app, held), FORM, "delete").follow()
    assert "No orders" in page.text
    has(held.holdings(), positions=[])


def test_a_stale_tab_can_neither_change_nor_delete(app, held):
    stale, fresh = change(app, held), change(app, held)
    send(fresh, FORM, quantity="11")
    page = send(stale, FORM, quantity="99")
    assert "changed elsewhere" in errors(page)[""]
    assert "changed elsewhere" in errors(send(page, FORM))[""]
    assert "changed elsewhere" in send(stale, FORM, "delete").follow().text
    has(held.held(), quantity="11")


def test_selling_more_than_is_held_asks_first(app, held):
    page = send(order(app, held), FORM, kind="sell", quantity="15", price="30")
    assert list(errors(page)) == ["go_short"]
    page = send(page, FORM, go_short=True).follow()
    assert page.html.select_one(".shortposition")
    assert not held.concerns()


def test_an_earlier_sale_that_leaves_a_later_one_uncovered_asks_too(app, held):
    held.enter("2024-06-03 sell symbol=X quantity=8 price=30")
    page = send(order(app, held), FORM, kind="sell", quantity="5", price="30", day=TUE)
    assert list(errors(page)) == ["go_short"]


def test_editing_keeps_pence_and_the_fingerprint(app, book):
    book.enter(f"{MON} buy symbol=X quantity=10 price=243.08 currency=GBp")
    fingerprint = Transaction.objects.get().fingerprint
    send(change(app, book), FORM, note="checked")
    stored = Transaction.objects.get()
    assert (stored.currency, stored.price, stored.fingerprint) == (
        "GBp",
        Decimal("243.08"),
        fingerprint,
    )


def test_the_user_can_declare_an_order_restated(app, held):
    held.enter("2024-06-03 split symbol=X quantity=2")
    send(change(app, held), FORM, counted="restated")
    has(held.held(), quantity="10")


def test_the_list_filters_pages_and_follows_the_day(app, held):
    held.user.preferences[ROWS_A_PAGE] = 5
    held.enter(*(f"{TUE + timedelta(n)} buy symbol=Y quantity=1 price={n + 1}" for n in range(6)))
    held.enter("2024-04-02 sell symbol=X quantity=2 price=30 fee=1")
    page = app.get("/order_display/")
    assert rows(page, ".transactions")[0] == [
        "2 Apr 2024 Main",
        "Sell 2 × 30.00 X",
        "+59.00 EUR fee 1.00",
    ]
    assert len(rows(page.click("Next"), ".transactions")) == 3
    assert len(rows(send(page, "transaction_filter", find="x"), ".transactions")) == 2
    assert len(rows(send(page, "transaction_filter", type="sell"), ".transactions")) == 1
    assert len(rows(app.get(f"/order_display/?day={TUE}"), ".transactions")) == 2


def test_opening_balances(app, book, market):
    market.add("EXA", {book.user.today: 100}, currency="EUR")
    book.track_cash()
    page = send(
        app.get("/").click("what I hold today"),
        "opening_form",
        cash="50",
        security_0="EXA",
        quantity_0="10",
        price_0="20",
        acquired_0="2015-06-01",
        security_3="Our flat",
        quantity_3="1",
        close_3="250,000",
    )
    assert list(errors(page)) == ["security_0", "security_3"]
    page = send(page, "opening_form", "more", choice_0="yahoo:EXA")
    assert "security_9" in page.forms["opening_form"].fields
    send(page, "opening_form", close_0="100").follow()
    has(book.held(security="EXA"), cost="200.00", unrealized="800.00")
    has(book.held(security="Our flat"), cost=None, value="250000.00")
    has(book.performance(), net_flows="251050.00", twr=pytest.approx(0))


def test_a_bad_opening_row_is_named_and_nothing_is_booked(app, held):
    values = {"security_0": "X", "quantity_0": "1", "security_1": "X", "quantity_1": "-2"}
    assert list(errors(send(app.get("/order_editor/opening/"), "opening_form", **values))) == [
        "quantity_1"
    ]
    assert Transaction.objects.count() == 1


def test_an_offer_for_one_day_is_not_booked_on_another(app, held):
    page = app.get(f"/order_editor/?{held.position('X')}&day={TUE}")
    page = send(page, FORM, day=MON, quantity="1")
    assert (list(errors(page)), page.forms[FORM]["price"].value) == (["price"], "20")
    send(page, FORM)
    assert list(Transaction.objects.values_list("price", flat=True)) == [20, 20]


@pytest.mark.parametrize("typed", [{"price": "25", "amount": "250"}, {"price": "2550"}])
def test_a_likely_slip_is_questioned_once(app, held, typed):
    page = send(order(app, held), FORM, day=TUE, quantity="20", **typed)
    assert list(errors(page)) == ["as_typed"]
    send(page, FORM, as_typed=True)
    has(held.held(), quantity="30")


@pytest.mark.parametrize(("typed", "named"), [("210.50 €", "€"), ("US$5", "US$"), ("5eur", "eur")])
def test_a_currency_beside_a_number_is_named_as_the_cause(app, held, typed, named):
    page = send(order(app, held), FORM, quantity="1", price=typed)
    assert errors(page)["price"].startswith(f"Leave out “{named}”")
