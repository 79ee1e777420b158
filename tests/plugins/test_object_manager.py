from datetime import date

import pytest

from tests.support.books import has
from tests.support.pages import errors, rows, send


@pytest.fixture
def details(app, book):
    book.enter(
        "2024-03-04 buy symbol=X quantity=10 price=20", "2024-03-04 buy symbol=Y quantity=1 price=1"
    )
    return app.get("/object_manager/").click("^X$")


def test_a_security_is_renamed_and_linked(book, details, market, update):
    market.add("EXA.DE", {date(2024, 3, 5): 30}, currency="EUR")
    send(details, "security_form", name="Example", isin="de0005190003", quoted_as="exa.de")
    update("quotes")
    has(book.held(security="DE0005190003"), name="Example", value="300.00")


@pytest.mark.parametrize(
    ("field", "value"),
    [("symbol", "y"), ("isin", "123"), ("multiplier", "0"), ("quoted_as", "../x")],
)
def test_bad_details_are_named(details, field, value):
    assert list(errors(send(details, "security_form", **{field: value}))) == [field]


def test_an_own_price_is_set_and_removed(book, details):
    page = send(details.click("Own prices"), "point_form", day="2024-04-02", price="25").follow()
    assert rows(page, "table") == [["2 Apr 2024", "25.00 EUR", "Remove"]]
    has(book.held(security="X"), value="250.00")
    page.forms[2].submit("remove")
    has(book.held(security="X"), value="200.00")


def test_the_remedy_for_a_missing_price(app, book):
    book.enter("2024-03-04 deliver_in symbol=X quantity=10 price=1")
    assert send(app.get("/").click("Enter a price"), "point_form", price="3").location == "/"
    has(book.holdings(), value="30.00", complete=True)


def test_the_remedy_for_a_missing_rate_reaches_back_to_where_it_is_needed(app, book):
    book.enter("2024-03-04 deposit amount=1000 currency=TWD")
    page = app.get("/").click("Enter a rate")
    assert list(errors(send(page, "point_form", rate="0"))) == ["rate"]
    send(page, "point_form", rate="0.03")
    has(book.performance(), net_flows="30.00", end_value="30.00", complete=True)


@pytest.mark.parametrize(("button", "quantity"), [("confirm", "40"), ("as_traded", "160")])
def test_a_judgement_of_restating_is_confirmed_or_overruled_for_good(app, book, button, quantity):
    book.enter(
        "2024-03-04 buy symbol=X quantity=40 price=10", "2024-03-06 split symbol=X quantity=4"
    )
    book.closes("X", {"2024-03-04": 40, "2024-03-06": 10})
    send(app.get("/").click("Confirm or change"), "restating_form", button)
    book.closes("X", {"2024-03-05": 41})
    has(book.held(), quantity=quantity)
    assert not book.concerns()
