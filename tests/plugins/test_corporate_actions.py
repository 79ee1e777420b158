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
