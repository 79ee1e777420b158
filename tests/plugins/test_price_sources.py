"""Choosing a listing, an own address or prices by hand, and finding listings for imports."""

import json
from datetime import date

import pytest

from stockmaniac.market.models import Listing
from stockmaniac.updater.models import WorkItem
from tests.market.days import FRI, MON, THU, TUE, WED
from tests.support.books import has
from tests.support.pages import errors, rows, send

ISIN, LATER = "DE0005190003", date(2024, 6, 3)


@pytest.fixture
def source(app, book):
    book.enter(f"{MON} buy symbol=X quantity=10 price=40")
    return lambda query="": app.get(f"/object_manager/{book.security('X').pk}/source/{query}")


@pytest.fixture
def split(source, book, market, update):
    market.add("X", {MON: 40, TUE: 44, WED: 11}, currency="EUR", splits={WED: (4, 1)})
    book.link("X")
    update("quotes")


def test_a_listing_is_chosen_from_a_search(source, book, market):
    market.add("EXA.DE", {TUE: 41}, currency="EUR")
    market.add("EXA.L", {TUE: 3600}, currency="GBp")
    book.rates("GBP", "EUR", {MON: 1.25})
    source("?q=example").forms["hits_form"].submit("listing", index=1)
    has(book.held(), value="450.00")


def test_a_symbol_that_the_source_does_not_know_is_refused(source, book, split):
    assert errors(send(source(), "listing_form", "listing", symbol="typo")) != {}
    assert (book.security("X").listing.symbol, Listing.objects.count()) == ("X", 1)


def test_a_new_listing_loses_neither_splits_nor_past_values(source, book, market, split):
    market.add("NEW", {LATER: 12}, currency="EUR")
    send(source(), "listing_form", "listing", symbol="new")
    has(book.held(TUE), quantity="10", value="440.00")
    has(book.held(), quantity="40", value="480.00")


def test_what_a_new_listing_has_itself_is_not_copied(source, book, market, split):
    market.add("NEW", {MON: 41, TUE: 45, WED: 12}, currency="EUR", splits={WED: (4, 1)})
    send(source(), "listing_form", "listing", symbol="NEW")
    assert [book.held(day)["value"] for day in (TUE, WED)] == ["450.00", "480.00"]
    assert book.scope.transactions().count() == 1


@pytest.mark.parametrize("before", [{MON: 10, TUE: 11}, {MON: 40, TUE: 44}])
def test_a_listing_that_lacks_the_split_changes_no_value(source, book, market, split, before):
    market.add("NEW", before | {WED: 11, THU: 12}, currency="EUR")
    send(source(), "listing_form", "listing", symbol="NEW")
    assert [book.held(day)["value"] for day in (TUE, WED, THU)] == ["440.00", "440.00", "480.00"]


def test_closes_that_allow_for_an_unreported_split_are_multiplied_back(book, market, update):
    book.enter(f"{MON} buy symbol=X quantity=10 price=40", f"{WED} split symbol=X quantity=4")
    market.add("X", {MON: 10, TUE: 10.5, WED: 11}, currency="EUR")
    book.link("X")
    update("quotes")
    assert [book.held(day)["value"] for day in (TUE, WED)] == ["420.00", "440.00"]


def test_a_split_that_the_new_listing_dates_later_counts_once(source, book, market, split):
    late = date(2024, 3, 20)
    market.add("NEW", {MON: 40, WED: 44, late: 12}, currency="EUR", splits={late: (4, 1)})
    send(source(), "listing_form", "listing", symbol="NEW")
    has(book.held(), quantity="40", value="480.00")


def test_a_split_that_the_broker_booked_late_keeps_the_sources_day(source, book, split):
    book.enter(f"{FRI} split symbol=X quantity=4")
    send(source(), "by_hand_form", "by_hand")
    has(book.held(WED), quantity="40", value="440.00")


def test_closes_before_a_spinoff_that_the_new_listing_lacks_stay(source, book, market, update):
    market.add("X", {MON: 40, TUE: 44, WED: 42}, currency="EUR", splits={WED: (1046, 1000)})
    book.link("X")
    update("quotes")
    market.add("NEW", {MON: 38.24, TUE: 42.07, WED: 42}, currency="EUR")
    send(source(), "listing_form", "listing", symbol="NEW")
    has(book.held(TUE), value="440.00")


@pytest.mark.parametrize(
    ("was_wrong", "quantity", "value"), [(False, "40", "440.00"), (True, "10", "400.00")]
)
def test_pricing_by_hand_keeps_what_the_listing_brought_unless_it_was_wrong(
    source, book, update, split, was_wrong, quantity, value
):
    send(source(), "by_hand_form", "by_hand", was_wrong=was_wrong)
    update("quotes")
    has(book.held(), quantity=quantity, value=value)
    assert book.security("X").listing is None


@pytest.fixture
def use_address(source, market, update):
    def use(body, day_field, price_field, **more):
        market.recordings["fund"] = body if isinstance(body, bytes) else json.dumps(body).encode()
        fields = {"day_field": day_field, "price_field": price_field, **more}
        url = f"http://127.0.0.1:{market.port}/fund"
        send(source(), "address_form", "address", url=url, **fields)
        update("addresses")
        return WorkItem.objects.get(kind="addresses")

    return use


@pytest.mark.parametrize(
    ("body", "day_field", "price_field"),
    [
        (b"date,nav\n2024-03-04,NaN\n2024-03-05,41.5\n", "date", "nav"),
        (b"Date,NAV\n2024-03-05,41.5\n2024-03-06,\n", "date", "nav"),
        ("Fonds\nDatum;Rücknahme\n05.03.2024;41,50\n".encode("cp1252"), "Datum", "Rücknahme"),
        (
            {"data": [{"d": "2024-03-05", "p": 41.5}, {"d": "2024-03-06"}]},
            "$.data[*].d",
            "data[*].p",
        ),
        ([[1709596800000, "41,5"]], "[*][0]", "[*][1]"),
        ({"days": {"2024-03-05": {"4. close": "41.50"}}}, "days.*~", "days.*['4. close']"),
        ({"fund": {"nav": 41.5}}, "", "fund.nav"),
    ],
)
def test_an_own_address_brings_own_prices(book, use_address, body, day_field, price_field):
    assert use_address(body, day_field, price_field).last_error == ""
    has(book.held(), value="415.00")
    assert not Listing.objects.exists()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"<html>Sign in</html>", "neither JSON nor a table with the columns date, price"),
        (b"{broken", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"nav": 1}', "no value at “price”"),
        (b"date,price\n03/04/2024,5\n", "can be read in two ways"),
        (b"date,price\n2024-03-05,soon\n", "“soon” is not a number"),
        (b"date,price\n2024-03-05,0\n", "no price that can be believed"),
    ],
)
def test_an_unusable_reply_is_named(app, source, use_address, body, words):
    use_address(body, "date", "price")
    assert words in source().html.find(id="address_state").text
    assert words in app.get("/").html.text


def test_an_address_overrules_no_typed_price_and_holds_back_a_jump(book, use_address):
    use_address(f"date,price\n{TUE},41\n{WED},42".encode(), "date", "price")
    book.closes("X", {TUE: 50})
    item = use_address(f"date,price\n{TUE},43\n{WED},44\n{THU},4400".encode(), "date", "price")
    assert [book.held(day)["value"] for day in (TUE, THU)] == ["500.00", "440.00"]
    assert item.note.startswith("1 price is held back")


def test_a_corrected_currency_corrects_the_prices(book, source, use_address):
    assert "in use" not in source().html.find(id="address_form").text
    book.rates("GBP", "EUR", {MON: 1.25})
    for currency in ("GBP", "GBp"):
        use_address(f"date,price\n{TUE},3600".encode(), "date", "price", currency=currency)
    has(book.held(), value="450.00")


def imported(book, symbol="BMW", isin="", name="", prices=(100,)):
    trades = "".join(
        f"{d},buy,Main,{symbol},1,{p}\n" for d, p in zip((MON, WED, FRI), prices, strict=False)
    )
    book.load(
        f"symbol,name,currency,isin\n{symbol},{name or symbol},EUR,{isin}",
        f"date,type,portfolio,symbol,quantity,price\n{trades}",
    )


def linked(book):
    return book.scope.securities().values_list("listing__symbol", flat=True).get()


def test_an_isin_finds_the_listing_in_the_same_currency(book, market, update):
    imported(book, "519000", ISIN)
    market.add("BMWYY", {MON: 36}, isin=ISIN)
    market.add("BMW.DE", {MON: 102, TUE: 104}, currency="EUR", isin=ISIN)
    update("quotes")
    has(book.held(), value="104.00")


def test_a_listing_in_another_currency_will_do(book, market, update):
    imported(book, "519000", ISIN)
    book.rates("EUR", "USD", {MON: 1.25})
    market.add("BAMXF", {MON: 125, TUE: 130}, isin=ISIN)
    update("quotes")
    has(book.held(), value="104.00")


def test_a_ticker_finds_the_listing_whose_prices_fit_even_restated(book, market, update):
    imported(book, prices=[25])
    market.add("BMW", {MON: 7}, currency="EUR", name="A stranger")
    market.add("BMW.DE", {MON: 100, TUE: 26}, currency="EUR", splits={TUE: (4, 1)})
    update("quotes")
    assert linked(book) == "BMW.DE"
    has(book.held(), quantity="1", value="26.00")


@pytest.mark.parametrize(
    ("own", "closes"),
    [
        ({}, {MON: 15}),
        ({"isin": ISIN}, {MON: 60}),
        ({}, {LATER: 100}),
        ({"name": "Bayerische Motoren Werke"}, {MON: 100}),
        ({"prices": (100, 120, 140)}, {MON: 100, WED: 100, FRI: 100}),
    ],
    ids=["other price", "other price despite the ISIN", "no overlap", "other name", "other course"],
)
def test_where_it_is_unclear_the_user_is_asked(app, book, market, update, own, closes):
    imported(book, **own)
    market.add("BMW", closes, currency="EUR", name="Blue Mountain Water", isin=ISIN)
    update("quotes")
    assert linked(book) is None
    assert "unclear which listing is meant" in app.get("/").text
    page = app.get("/object_manager/").click("^Choose$")
    assert rows(page, "#hits")[0][0].startswith("Blue Mountain Water")
    page.forms["hits_form"].submit("listing")
    assert linked(book) == "BMW"
    assert "unclear" not in app.get("/").text


def test_two_companies_that_both_fit_are_left_to_the_user(book, market, update):
    imported(book)
    market.add("BMW.DE", {MON: 100}, currency="EUR", name="Bayerische Motoren")
    market.add("BMW.PA", {MON: 101}, currency="EUR", name="Blue Mountain")
    update("quotes")
    assert linked(book) is None
