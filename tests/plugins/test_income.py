from datetime import date, timedelta

import pytest

from stockmaniac.ledger.models import Share
from tests.support.books import has
from tests.support.pages import errors, figure, rows, send, text

BUY = "2023-01-02 buy symbol=X quantity=100 price=20 currency=EUR"
MARCH, JUNE = date(2024, 3, 4), date(2024, 6, 3)
PROPOSALS = "/income/proposals/?period=all"


@pytest.fixture
def report(book, market, update):
    """Have the source report these dividends of X."""

    def fetch(dividends, currency="EUR", **events):
        closes = dict.fromkeys([date(2023, 1, 2), *dividends], 20)
        market.add("X", closes, currency=currency, dividends=dividends, **events)
        book.link("X")
        update("quotes")

    return fetch


def proposed(app):
    return [(row[0].split(" · ")[0], row[1]) for row in rows(app.get(PROPOSALS), ".proposals")]


def press(app, button, index=0):
    return app.get(PROPOSALS).forms["proposals"].submit(button, index=index).follow()


def ago(book, days):
    return book.user.today - timedelta(days)


def test_income_is_summed_by_month_year_and_position(app, book):
    book.rates("USD", "EUR", {"2023-01-02": 0.9})
    book.enter(
        BUY,
        "2023-06-01 dividend symbol=X amount=100 tax=15 fee=1",
        "2024-06-03 dividend symbol=X amount=50 currency=USD",
        "2024-06-03 tax symbol=X amount=10 currency=USD",
        "2024-07-01 interest amount=7",
        "2024-08-01 tax amount=500",
    )
    page = app.get("/income/?to=2024-12-31")
    totals = [figure(page, name) for name in ("dividends", "interest", "tax", "fees", "net")]
    assert totals == ["145.00", "7.00", "24.00", "1.00", "127.00"]
    assert [[cell for cell in row if cell] for row in rows(page, "#income_months")] == [
        ["2024", "52.00", "43.00", "45.00", "7.00"],
        ["2023", "100.00", "84.00", "100.00"],
    ]
    assert rows(page, "#income_positions") == [
        ["X Main", "145.00", "24.00", "1.00", "120.00", "2.25%"],  # 45 on a cost of 2,000
        ["Cash Main", "7.00", "0.00", "0.00", "7.00", "–"],
    ]
    assert rows(page.click("^Net$"), "#income_months")[0][8] == "36.00"
    assert '"2023","6","EUR","100.00","0.00","100.00","15.00","1.00","84.00"' in page.click(
        "Download CSV", index=0
    )
    assert '"120.00","0","0.0225"' in page.click("Download CSV", index=1)


def test_the_yield_on_cost_follows_sales_and_splits(app, book):
    book.enter(
        BUY,
        "2024-02-20 sell symbol=X quantity=90 price=20",
        "2024-03-04 dividend symbol=X amount=100",
        "2024-05-02 split symbol=X quantity=4",
    )
    assert figure(app.get("/income/?period=2024"), "yield") == "5.00%"


def test_the_forecast_repeats_one_round_of_payments_for_todays_shares(app, book):
    paid = [
        f"{ago(book, days)} dividend symbol=X amount=50 tax=10" for days in (362, 270, 180, 90, 2)
    ]
    book.enter(BUY, *paid, f"{ago(book, 1)} buy symbol=X quantity=100 price=20")
    page = app.get("/income/forecast/")
    assert [figure(page, name) for name in ("declared", "estimated", "net")] == [
        "0.00",
        "400.00",
        "320.00",
    ]
    assert len(page.click("Download CSV").text.splitlines()) == 5


def test_a_declared_dividend_takes_the_place_of_its_estimate(app, book, report):
    book.enter(BUY, f"{ago(book, -20)} dividend symbol=X amount=70")
    report({ago(book, 350): 0.5, ago(book, 170): 0.6, ago(book, 10): 0.25})
    book.enter(f"{ago(book, 5)} dividend symbol=X amount=25")
    page = app.get("/income/forecast/")
    assert [figure(page, name) for name in ("declared", "estimated")] == ["70.00", "85.00"]


def test_a_dividend_is_proposed_for_the_shares_held_before_its_ex_date(app, book, report):
    book.enter(
        BUY,
        f"{MARCH} buy symbol=X quantity=50 price=20",
        f"{JUNE} sell symbol=X quantity=150 price=20",
    )
    report({date(2022, 6, 1): 1, MARCH: 0.5, JUNE: 0.6, date(2024, 9, 2): 1})
    assert proposed(app) == [
        ("X 3 Jun 2024", "90.00 EUR 150 × 0.60"),
        ("X 4 Mar 2024", "50.00 EUR 100 × 0.50"),
    ]


def test_proposals_and_plans_are_downloaded(app, book, report):
    book.enter(BUY)
    report({MARCH: 0.5})
    assert app.get(PROPOSALS).click("Download CSV").text.splitlines()[1:] == [
        '"2024-03-04","Dividend","Main","X","X","100","0.5","EUR","50.00","",""'
    ]
    security = str(book.security("X").pk)
    terms = {"amount": "25", "first": MARCH, "last": JUNE}
    page = send(app.get("/income/plans/"), "plan", security=security, **terms).follow()
    assert page.click("Download CSV").text.splitlines()[1:] == [
        '"Main","X","X","Every month","EUR","25.00","","2024-03-04","","2024-06-03"'
    ]


def test_a_dividend_in_pence_is_proposed_in_pounds(app, book, report):
    book.enter(f"{BUY} currency=GBP")
    report({MARCH: 12.5}, "GBp")
    assert proposed(app) == [("X 4 Mar 2024", "12.50 GBP 100 × 0.125")]


def test_one_click_books_it_once_with_the_usual_tax(app, book, report):
    book.enter(BUY, "2024-03-20 dividend symbol=X amount=50 tax=7.5")
    report({MARCH: 0.5, JUNE: 0.6})
    form = app.get(PROPOSALS).forms["proposals"]
    form.submit("book", index=0)
    assert "no longer proposed" in form.submit("book", index=0).follow()
    has(book.performance(from_=JUNE), dividends="60.00", taxes="-9.00")
    assert not proposed(app)


@pytest.mark.parametrize(
    ("payments", "left"),
    [
        (["2024-03-28 dividend amount=50"], ["3 Jun"]),
        (["2024-06-20 dividend amount=41"], ["4 Mar"]),  # net of tax, so the latest
        (["2024-06-20 dividend amount=50"], ["3 Jun"]),  # late, but March's amount
        (["2024-06-02 dividend amount=41"], ["4 Mar"]),  # dated a day early
        (["2024-06-20 dividend amount=110"], []),  # both at once
        (["2024-06-20 dividend amount=20", "2024-06-20 dividend amount=40"], ["4 Mar"]),
        (["2024-06-20 dividend amount=60 portfolio=Other"], ["4 Mar"]),
    ],
)
def test_what_is_already_booked_is_not_proposed(app, book, report, payments, left):
    book.enter(BUY, *(f"{payment} symbol=X" for payment in payments))
    report({MARCH: 0.5, JUNE: 0.6})
    assert [what for what, _amount in proposed(app)] == [f"X {day} 2024" for day in left]


def test_a_skipped_dividend_stays_away(app, book, report):
    book.enter(BUY)
    report({MARCH: 0.5})
    press(app, "skip")
    assert not proposed(app)
    has(book.performance(), dividends="0.00")


@pytest.mark.parametrize("button", ["book", "skip"])
def test_undoing_either_click_proposes_it_again(app, book, report, button):
    book.enter(BUY)
    report({MARCH: 0.5})
    press(app, button)
    app.get(f"/history/{book.user.changesets.latest('pk').pk}/").forms["undo"].submit()
    assert len(proposed(app)) == 1


def test_the_brokers_own_row_replaces_a_booked_proposal(app, book, report):
    book.enter(BUY)
    report({MARCH: 0.5, JUNE: 0.6})
    press(app, "all")
    book.enter("2024-06-20 dividend symbol=X amount=60.01 tax=9")
    has(book.performance(), dividends="110.01", taxes="-9.00")
    assert not proposed(app)


def test_a_proposal_is_adjusted_and_reinvested(app, book, report):
    book.enter(BUY)
    report({MARCH: 0.5})
    page = app.get(PROPOSALS).click("Adjust")
    send(page, "reinvestment", day="2024-09-02", tax="10", price="16")
    has(book.held(), quantity="102.5", cost="2040.00", income="50.00")
    assert not proposed(app)


def test_a_reinvestment_leaves_the_exact_cent(app, book):
    book.track_cash()
    book.enter("2023-01-02 deposit amount=2000", BUY)
    page = app.get("/income/reinvest/")
    values = {"security": book.security("X").pk, "amount": "30"}
    assert list(errors(send(page, "reinvestment", **values))) == ["quantity"]
    assert list(errors(send(page, "reinvestment", price="0"))) == ["price"]
    send(page, "reinvestment", quantity="0.6242", price="48.05")
    has(book.holdings(), cash="0.01")


@pytest.fixture
def plan(app, book):
    book.enter(BUY)
    book.closes("X", {"2024-01-31": 20, "2024-02-29": 25, "2024-04-01": 40})
    values = {"amount": "101", "fee": "1", "first": "2024-01-31", "last": "2024-04-30"}
    return send(
        app.get("/income/plans/"), "plan", security=book.security("X").pk, **values
    ).follow()


def test_a_savings_plan_proposes_each_purchase_at_its_days_price(app, book, plan):
    assert proposed(app) == [
        ("X 30 Apr 2024", "100.00 EUR no price for that day fee 1.00"),
        ("X 1 Apr 2024", "100.00 EUR 2.5 × 40.00 fee 1.00"),  # 31 March was a Sunday
        ("X 29 Feb 2024", "100.00 EUR 4 × 25.00 fee 1.00"),
        ("X 31 Jan 2024", "100.00 EUR 5 × 20.00 fee 1.00"),
    ]
    book.enter("2024-02-02 buy symbol=X quantity=5 price=20")
    press(app, "all")
    has(book.held(), quantity="111.5", cost="2302.00")
    book.enter("2024-03-01 buy symbol=X quantity=3.9 price=25.6")
    has(book.held(), quantity="111.4")
    assert [what for what, _amount in proposed(app)] == ["X 30 Apr 2024"]


def test_a_plan_can_bring_its_own_cash_and_is_deleted_and_restored(app, book, plan):
    book.track_cash()
    page = send(plan.click("Ended"), "plan", with_deposit=True).follow()
    press(app, "book")
    has(book.holdings(), cash="-2000.00")
    send(page.click("Ended"), "plan", "delete")
    assert not proposed(app)
    assert "Deleted Savings plan · X" in text(app.get("/history/").html)
    app.get(f"/history/{book.user.changesets.latest('pk').pk}/").forms["undo"].submit()
    assert len(proposed(app)) == 3


@pytest.mark.parametrize(
    ("field", "value"), [("amount", "0"), ("fee", "101"), ("last", "2020-01-01")]
)
def test_a_wrong_plan_is_refused(plan, field, value):
    assert list(errors(send(plan.click("Ended"), "plan", **{field: value}))) == [field]


@pytest.mark.parametrize(("may_write", "dividends"), [(True, "50.00"), (False, "0.00")])
def test_a_guest_books_only_with_leave_to_write(
    book, visit, outsider, report, may_write, dividends
):
    book.enter(BUY, f"{BUY} portfolio=Private")
    report({MARCH: 0.5})
    Share.objects.create(portfolio=book.portfolio(), guest=outsider, may_write=may_write)
    page = visit(outsider).get(f"{PROPOSALS}&portfolio={book.portfolio().pk}")
    assert len(rows(page, ".proposals")) == 1
    page.forms["proposals"].submit("book" if may_write else None, status=302 if may_write else 403)
    has(book.performance(), dividends=dividends)
