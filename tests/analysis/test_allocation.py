from datetime import date
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from stockmaniac.categories import groupings
from stockmaniac.categories.models import Assignment, Grouping, Targets
from stockmaniac.ledger.models import Share
from stockmaniac.market.models import Listing
from tests.support.pages import errors, rows, send, text

FORM = "allocation_form"


def shares(**percentages):
    return {name: Decimal(percent) / 100 for name, percent in percentages.items()}


def target(name):
    return f"target_{name.encode().hex()}"


def divided(page):
    return {row[0]: row[2:] for row in rows(page, ".categories")}


@pytest.fixture
def mixed(book):
    """A share of 500, a mixed fund of 400 in dollars, and 100 of cash."""
    book.track_cash()
    book.rates("USD", "EUR", {"2023-01-01": 0.5})
    book.enter(
        "2023-01-02 deposit amount=600",
        "2023-01-02 buy symbol=SHARE quantity=10 price=50",
        "2023-01-02 buy symbol=FUND quantity=8 price=100 currency=USD portfolio=Pension",
    )
    for symbol in ("SHARE", "FUND"):
        book.link(symbol)
    Listing.objects.filter(symbol="SHARE").update(
        quote_type="EQUITY", country="France", sector="Technology"
    )
    Listing.objects.filter(symbol="FUND").update(
        quote_type="ETF",
        weights={
            "asset_class": {"stockPosition": 0.25, "bondPosition": 0.75},
            "sector": {"technology": 0.6, "realestate": 0.4},
        },
    )
    return book


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("asset_class", {"Equity": 60, "Bonds": 30, "Cash": 10}),
        ("currency", {"EUR": 60, "USD": 40}),
        ("country", {"France": 50, "Cash": 10, "Unassigned": 40}),
        ("sector", {"Technology": 56, "Cash": 10, "Real Estate": 4, "Unassigned": 30}),
        ("portfolio", {"Main": 60, "Pension": 40}),
    ],
)
def test_the_built_in_groupings_need_no_typing(app, mixed, by, expected):
    assert divided(app.get(f"/allocation/?by={by}")) == {
        name: [f"{percent}0.00", f"{percent}.00%"] for name, percent in expected.items()
    }


def test_what_the_source_reports_arrives_by_itself(app, book, market, update):
    book.enter(*(f"2023-01-02 buy symbol={symbol} quantity=1 price=50" for symbol in "AB"))
    closes, facts = {date(2023, 1, 2): 50}, {"country": "Japan", "sector": "Energy"}
    market.add("A", closes, currency="EUR", profile=facts)
    holdings = {"stockPosition": 1, "sectorWeightings": [{"energy": 0.2}, {"utilities": 0.8}]}
    market.add("B", closes, currency="EUR", quote_type="ETF", holdings=holdings)
    for symbol in "AB":
        book.link(symbol)
    update("quotes", "profiles")
    assert divided(app.get("/allocation/")) == {"Equity": ["100.00", "100.00%"]}
    assert divided(app.get("/allocation/?by=sector"))["Energy"][0] == "60.00"
    assert divided(app.get("/allocation/?by=country"))["Japan"][0] == "50.00"


def test_all_securities_without_a_category_are_assigned_at_once(app, mixed):
    mixed.enter("2023-01-02 buy symbol=GOLD quantity=1 price=7 portfolio=Pension")
    typed = {f"security_{mixed.security('GOLD').pk}": "Nowhere", "others": "World"}
    page = send(app.get("/allocation/assign/?by=country"), FORM, **typed).follow()
    values = {name: row[0] for name, row in divided(page).items()}
    assert values == {"France": "500.00", "World": "400.00", "Cash": "100.00", "Nowhere": "7.00"}


def test_the_cash_that_a_fund_keeps_does_not_split_it(app, mixed):
    weights = {"asset_class": {"stockPosition": 0.985, "cashPosition": 0.015}}
    Listing.objects.filter(symbol="FUND").update(weights=weights)
    assert divided(app.get("/allocation/"))["Equity"] == ["900.00", "90.00%"]


def test_what_the_source_reports_is_overruled_and_brought_back(app, mixed):
    field = f"security_{mixed.security('SHARE').pk}"
    page = send(app.get("/allocation/assign/"), FORM, **{field: "bonds"}).follow()
    assert divided(page)["Bonds"][0] == "800.00"
    assert Listing.objects.get(symbol="SHARE").quote_type == "EQUITY"
    page = send(app.get("/allocation/assign/"), FORM, **{field: ""}).follow()
    assert divided(page)["Bonds"][0] == "300.00"


def test_an_own_grouping_with_weights_is_made_renamed_and_deleted(app, mixed):
    assign = send(app.get("/allocation/groupings/new/"), FORM, name="Risk").follow()
    send(assign, FORM, **{f"security_{mixed.security('SHARE').pk}": "High"})
    weights = assign.click("Weights", href=f"/{mixed.security('FUND').pk}/")
    page = send(weights, FORM, name_0="high", share_0="25 %", name_1="Low", share_1="50").follow()
    assert {name: row[0] for name, row in divided(page).items()} == {
        "High": "600.00",
        "Low": "200.00",
        "Cash": "100.00",
        "Unassigned": "100.00",
    }
    assert rows(page.click("High"), ".parts")[1] == ["FUND Pension", "25.00%", "100.00"]
    change = page.click("Rename or delete")
    merged = send(change, FORM, **{f"category_{b'Low'.hex()}": "High"}).follow()
    assert divided(merged)["High"][0] == "800.00"
    send(change, FORM, "delete")
    assert not Grouping.objects.exists()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"share_0": "80"}, "add up to 155.00%"),
        ({"share_0": "-1"}, "from 0 to 100"),
        ({"name_2": "Gold"}, "both a category and a percentage"),
        ({"name_1": "equity"}, "twice"),
    ],
)
def test_wrong_weights_are_refused(app, mixed, typed, message):
    page = app.get(f"/allocation/weights/{mixed.security('FUND').pk}/")
    start = {"name_0": "Equity", "share_0": "25", "name_1": "Bonds", "share_1": "75"}
    assert message in " ".join(errors(send(page, FORM, **start | typed)).values())
    assert not Assignment.objects.exists()


def test_targets_give_the_drift_and_the_trades(app, download, mixed):
    typed = {target("EUR"): "30", target("USD"): "60", "name_0": "chf", "share_0": "10"}
    page = send(app.get("/allocation/targets/?by=currency"), FORM, **typed).follow()
    assert divided(page)["EUR"] == ["600.00", "60.00%", "30.00%", "+30.00%"]
    assert rows(page, ".trades") == [
        ["SHARE Main", "−250.00 about 5 shares"],
        ["FUND Pension", "+200.00 about 4 shares"],
        ["Something of your choice for “CHF”", "+100.00"],
        ["Cash in EUR Main", "−50.00"],
    ]
    assert text(page.html.select_one("#cash_to_restore")).startswith("1,000.00 EUR")
    assert download("/allocation/?by=currency&download=csv")[1][:5] == [
        "EUR",
        "600.00",
        "0.6",
        "0.3",
        "0.3",
    ]


def test_new_cash_alone_sells_nothing(app, mixed, owner):
    groupings.set_targets(groupings.built_in_grouping(owner, "currency"), shares(EUR=30, USD=70))
    page = send(app.get("/allocation/?by=currency"), "plan_form", cash="200", buy_only=True)
    assert rows(page, ".trades") == [["FUND Pension", "+200.00 about 4 shares"]]
    assert rows(page, ".moves") == [["EUR", "0.00", "50.00%"], ["USD", "+200.00", "50.00%"]]
    assert "cash" in errors(send(page, "plan_form", cash="lots"))


@pytest.mark.parametrize(("euro", "message"), [("70", "over 100%"), ("20", "Make that 100%")])
def test_targets_must_fit_into_the_whole(app, mixed, euro, message):
    typed = {target("EUR"): euro, target("USD"): "60"}
    assert message in errors(send(app.get("/allocation/targets/?by=currency"), FORM, **typed))[""]
    assert not Targets.objects.exists()


def test_a_portfolio_has_the_targets_of_all_until_it_gets_its_own(app, mixed, owner):
    groupings.set_targets(groupings.built_in_grouping(owner, "asset_class"), shares(Equity=80))
    pension = app.get(f"/allocation/?portfolio={mixed.portfolio('Pension').pk}")
    assert divided(pension)["Equity"][2] == "80.00%"
    pension = send(pension.click("^Set targets$"), FORM, **{target("Equity"): "20"}).follow()
    assert divided(pension)["Equity"][2:] == ["20.00%", "+5.00%"]
    assert divided(app.get("/allocation/"))["Equity"][2] == "80.00%"


def test_a_period_shows_the_shares_at_its_start_and_its_end(app, mixed):
    mixed.closes("SHARE", {"2024-05-02": 150})
    page = app.get("/allocation/?by=portfolio&period=2024")
    assert divided(page)["Main"] == ["1,600.00", "60.00%", "80.00%"]


def test_a_guest_sees_no_targets_or_own_groupings_and_sets_none(visit, mixed, owner, outsider):
    groupings.set_targets(groupings.built_in_grouping(owner, "asset_class"), shares(Secret=80))
    groupings.own_grouping(owner, "Secret")
    Share.objects.create(portfolio=mixed.portfolio(), guest=outsider, may_write=True)
    guest, query = visit(outsider), f"?portfolio={mixed.portfolio().pk}"
    page = guest.get(f"/allocation/{query}")
    assert divided(page)["Equity"] == ["500.00", "83.33%"]
    assert "Secret" not in page
    guest.get(f"/allocation/targets/{query}", status=404)


def test_another_users_security_cannot_be_given_weights(mixed, outsider):
    grouping = groupings.own_grouping(outsider, "Mine")
    with pytest.raises(ValidationError):
        groupings.set_weights(grouping, mixed.security("FUND"), shares(A=100))
