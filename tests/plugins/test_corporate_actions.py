from datetime import date

import pytest

from tests.support.books import has
from tests.support.pages import errors, rows, send

FORM = "transaction_form"


@pytest.fixture
def enter(app, book):
    book.enter("2024-03-04 buy symbol=X quantity=30 price=20")
    book.track_cash("Other")
    return lambda **values: send(
        app.get(f"/corporate_actions/?{book.position('X')}"), FORM, **values
    )


def test_a_split_is_added_changed_and_deleted(book, enter):
    page = enter(ratio="1:3", day="2024-05-02").follow()
    assert rows(page, ".transactions")[0][1] == "Split 1:3"
    page = send(page.click("2 May 2024"), FORM, ratio="3 for 2").follow()
    has(book.held(), quantity="45", value="600.00")
    send(page.click("2 May 2024"), FORM, "delete")
    has(book.held(), quantity="30")


@pytest.mark.parametrize("ratio", ["", "1:1", "0", "2:0", "1:2:3", "half"])
def test_a_bad_ratio_is_named(enter, ratio):
    assert list(errors(enter(ratio=ratio))) == ["ratio"]


def test_shares_are_transferred_delivered_and_repaid(book, enter):
    enter(kind="transfer", quantity="10", to_portfolio=book.portfolio("Other").pk)
    enter(kind="deliver_out", quantity="5")
    enter(kind="deliver_in", quantity="1", price="8")
    enter(kind="capital_return", amount="16")
    has(book.held(portfolio="Other"), quantity="10", cost="200.00")
    has(book.held(portfolio="Main"), quantity="16", cost="292.00")


def test_transferring_more_than_is_held_asks_first(book, enter):
    page = enter(kind="transfer", quantity="31", to_portfolio=book.portfolio("Other").pk)
    assert list(errors(page)) == ["go_short"]


def test_the_remedy_for_a_short_is_the_filled_in_opening_balance(app, book):
    book.enter("2024-03-04 sell symbol=X quantity=7 price=20")
    send(app.get("/").click("Add an opening balance"), FORM, price="15")
    has(book.performance(), realized="35.00")
    assert not book.concerns()


def test_the_remedy_for_an_odd_split_books_it(app, book, market, update):
    day = date(2024, 5, 2)
    market.add("X", {day: 19}, currency="EUR", splits={day: (21, 20)})
    book.enter("2024-03-04 buy symbol=X quantity=100 price=20")
    book.link("X")
    update("quotes")
    send(app.get("/").click("Book it as a split"), FORM)
    has(book.held(), quantity="105")


def test_a_preview_shows_the_lots_and_books_nothing(book, enter):
    book.load("symbol,name,currency\nY,Y,EUR")
    spinoff = {"kind": "spinoff", "to_security": "Y", "ratio": "1:3", "cost_share": "25"}
    page = enter(button="preview", **spinoff)
    assert rows(page, "#preview") == [
        *(["Before", "30", "600.00"], ["4 Mar 2024", "30", "600.00"]),
        *(["After", "30", "450.00"], ["4 Mar 2024", "30", "450.00"]),
        *(["Before", "0", "0.00"], ["After", "10", "150.00"], ["4 Mar 2024", "10", "150.00"]),
    ]
    has(book.held(), cost="600.00")
    page = send(page, FORM).follow()
    assert rows(page, ".transactions")[0][1] == "Spin-off 1:3 (X → Y)"
    has(book.held(security="Y"), cost="150.00")
    assert "already booked" in errors(enter(**spinoff))[""]


def test_a_preview_of_a_split_covers_every_portfolio(book, enter):
    book.enter("2024-03-04 buy symbol=X quantity=1 price=20 portfolio=Other")
    shown = rows(enter(button="preview", ratio="2"), "#preview")
    assert [row[1] for row in shown if row[0] == "After"] == ["60", "2"]


def test_a_merger_into_a_new_security_reaches_every_portfolio(book, enter, market):
    book.enter("2024-03-04 buy symbol=X quantity=10 price=20 portfolio=Other")
    page = enter(kind="merger", to_security="Newco", ratio="1:2", amount="300", cost_share="75")
    assert list(errors(page)) == ["to_security"]
    page = send(page, FORM).follow()
    has(book.held(portfolio="Main"), name="Newco", quantity="15", cost="450.00")
    has(book.held(portfolio="Other"), name="Newco", quantity="5", cost="150.00")
    has(book.performance(), realized="200.00")  # 400 of cash for a quarter of 800
    merger = book.portfolio().transactions.get(kind="merger")
    send(page.goto(f"/corporate_actions/{merger.pk}/"), FORM, ratio="1:3")
    has(book.held(portfolio="Main"), quantity="10", cost="450.00")


def test_a_takeover_in_cash_needs_the_shares(book, enter):
    assert list(errors(enter(kind="merger", amount="900", day="2024-03-01"))) == ["day"]
    enter(kind="merger", amount="900")
    has(book.performance(), realized="300.00")


def test_booking_the_spinoff_settles_an_odd_split(app, book, market, update):
    day = date(2024, 5, 2)
    market.add("X", {day: 19}, currency="EUR", splits={day: (1046, 1000)})
    book.enter("2024-03-04 buy symbol=X quantity=100 price=20")
    book.load("symbol,name,currency\nY,Y,EUR", "date,symbol,close\n2024-05-02,Y,4")
    book.link("X")
    update("quotes")
    send(app.get("/").click("Book the spin-off"), FORM, to_security="Y", ratio="1:5")
    has(book.held(security="Y"), quantity="20", cost="88.00")  # 4.4% of 2,000
    assert not book.concerns()


def test_a_vest_costs_its_value_on_the_day(app, book, enter):
    book.closes("X", {"2024-06-03": 50})
    page = app.get(f"/corporate_actions/?{book.position('X')}").click("Share vest")
    assert list(errors(send(page, FORM, day="2024-05-02", quantity="10"))) == ["price"]
    send(page, FORM, day="2024-06-03", withheld="4")
    has(book.held(), quantity="36", cost="900.00")


def test_files_with_the_old_symbol_still_find_the_security(app, book, enter):
    page = app.get(f"/corporate_actions/?{book.position('X')}").click("Change of symbol")
    send(page, "symbol_form", symbol="Z", isin="us0378331005")
    book.enter(
        "2024-03-04 buy symbol=X quantity=30 price=20",
        "2024-06-03 buy symbol=Z quantity=1 price=20",
    )
    has(book.held(), symbol="Z", isin="US0378331005", quantity="31")


def test_saving_keeps_what_the_form_does_not_show(app, book, enter):
    book.enter("2024-06-03 deliver_out symbol=X quantity=1 price=25")
    delivery = book.scope.transactions().filter(kind="deliver_out")
    send(app.get(f"/corporate_actions/{delivery.get().pk}/"), FORM, quantity="2")
    assert list(delivery.values_list("quantity", "price")) == [(2, 25)]
