from datetime import date

import pytest

from tests.support.books import has
from tests.support.pages import errors, rows, send, text


@pytest.fixture
def details(app, book):
    book.enter(
        "2024-03-04 buy symbol=X quantity=10 price=20", "2024-03-04 buy symbol=Y quantity=1 price=1"
    )
    return app.get("/object_manager/").click("^X$")


def test_a_security_is_renamed(book, details):
    send(details, "security_form", name="Example", isin="de0005190003")
    has(book.held(security="DE0005190003"), name="Example")


def test_a_listing_is_found_and_added(app, book, market):
    market.add("EXA.L", {date(2024, 3, 5): 30}, name="Example plc", currency="GBp")
    page = app.get("/object_manager/add/?q=example")
    assert errors(send(page, "add_form")) == {"": "Choose which one you mean."}
    send(page, "add_form", choice="yahoo:EXA.L")
    security = book.security("EXA.L")
    assert (security.currency, security.listing.symbol) == ("GBP", "EXA.L")


def test_a_name_that_is_in_the_book_still_finds_other_listings(app, book, market):
    book.enter("2024-03-04 buy symbol=EXA quantity=1 price=10")
    market.add("EXA.L", {date(2024, 3, 4): 900}, currency="GBp")
    page = app.get("/object_manager/add/?q=exa")
    assert "EXA · in your book" in page.text
    send(page, "add_form", choice="yahoo:EXA.L")
    assert book.security("EXA.L").listing.symbol == "EXA.L"


def test_an_unlisted_asset_is_added(app, book, market):
    page = send(app.get("/object_manager/add/?q=Flat"), "add_form", currency="CHF").follow()
    assert "Price, in CHF" in page.text
    assert book.security("FLAT").listing is None


def test_a_total_value_becomes_the_price(book, details):
    book.enter("2024-03-05 buy symbol=X quantity=20 price=20 portfolio=Other")
    page = details.click("Own prices")
    assert list(errors(send(page, "point_form", day="2024-03-01", total="1000"))) == ["total"]
    send(page, "point_form", day="2024-04-02", total="1000")
    has(book.holdings(security="X"), value="1000.00")
    assert list(errors(send(page, "point_form", price="1"))) == ["price"]


@pytest.mark.parametrize(
    ("field", "value"),
    [("symbol", "y"), ("isin", "123"), ("multiplier", "0")],
)
def test_bad_details_are_named(details, field, value):
    assert list(errors(send(details, "security_form", **{field: value}))) == [field]


def test_an_own_price_is_set_and_removed(book, details):
    page = send(details.click("Own prices"), "point_form", day="2024-04-02", price="25").follow()
    assert rows(page, "table") == [["2 Apr 2024", "25.00 EUR", "Remove"]]
    has(book.held(security="X"), value="250.00")
    next(form for form in page.forms.values() if "remove" in form.fields).submit("remove")
    has(book.held(security="X"), value="200.00")


def test_the_remedy_for_a_missing_price(app, book):
    book.enter("2024-03-04 deliver_in symbol=X quantity=10 price=1")
    place = f"/?portfolio={book.portfolio().pk}&day=2024-05-06"
    assert send(app.get(place).click("Enter a price"), "point_form", price="3").location == place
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


def test_an_isin_that_serves_as_the_symbol_is_listed_once(app, book):
    book.enter("2024-03-04 buy symbol=DE0007164600 quantity=1 price=5")
    book.user.security_set.update(name="SAP", isin="DE0007164600")
    assert text(app.get("/object_manager/").html.tbody.th) == "SAP DE0007164600"
