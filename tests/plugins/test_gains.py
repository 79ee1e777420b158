import csv

import pytest

from stockmaniac.ledger.tax_rules import LONG_TERM_MONTHS, TAX_YEAR_DAY, TAX_YEAR_MONTH
from tests.support.books import command, has
from tests.support.pages import errors, figure, rows, send, text


@pytest.fixture
def sold(book):
    book.enter(
        "2022-01-03 buy symbol=X quantity=10 price=10 fee=2",
        "2024-01-02 buy symbol=X quantity=10 price=20 fee=4",
        "2024-04-05 sell symbol=X quantity=15 price=18 fee=3 tax=6",
    )


def test_a_sale_is_shown_lot_by_lot_in_its_tax_year(app, sold):
    page = app.get("/gains/")
    assert [row[1:2] + row[4:] for row in rows(page, "#gain_lots")] == [
        ["10", "823 Long-term", "178.00", "102.00", "+76.00", "0.00", "4.00", "4.00"],
        ["5", "94 Short-term", "89.00", "102.00", "−13.00", "0.00", "3.00", "2.00"],
    ]
    totals = [figure(page, name) for name in ("gain", "short", "long", "tax")]
    assert totals == ["+63.00", "−13.00", "+76.00", "6.00"]
    assert "wash sales" in page
    assert rows(page.click("Print view"), "#gain_totals") == rows(page, "#gain_totals")


def test_the_download_and_the_command_give_the_same(app, book, sold):
    download = app.get("/gains/").click("Download CSV").body.decode("utf-8-sig").splitlines()
    lots = [(r["Acquired"], r["Quantity"], r["Gain"]) for r in csv.DictReader(download)]
    assert lots == [("2022-01-03", "10", "76.00"), ("2024-01-02", "5", "-13.00")]
    report = book.report("gains", from_="2024-01-01")
    has(report, realized="63.00", short_term="-13.00", long_term="76.00", proceeds="267.00")
    has(report["lots"][1], acquired="2024-01-02", days_held=94, cost="102.00", term="short")
    assert "Short-term −13.00, long-term 76.00." in command("report", "gains", "--user", "owner")


def test_a_tax_year_can_begin_on_any_day(app, book, sold):
    book.user.preferences[TAX_YEAR_MONTH], book.user.preferences[TAX_YEAR_DAY] = "4", 6
    book.enter("2024-04-06 sell symbol=X quantity=5 price=30")
    page = app.get("/gains/")
    assert "6 Apr 2024 – 5 Apr 2025" in text(page.html.h1)
    assert figure(page, "gain") == "+48.00"
    assert figure(page.click("^2023/24"), "gain") == "+63.00"


@pytest.mark.parametrize(
    ("bought", "sold_on", "months", "term"),
    [
        ("2023-03-01", "2024-03-01", 12, "short"),
        ("2023-03-01", "2024-03-02", 12, "long"),
        ("2020-02-29", "2021-02-28", 12, "short"),
        ("2023-03-01", "2023-09-04", 6, "long"),
    ],
)
def test_long_term_begins_after_the_anniversary(book, bought, sold_on, months, term):
    book.user.preferences[LONG_TERM_MONTHS] = months
    book.enter(
        f"{bought} buy symbol=X quantity=1 price=1", f"{sold_on} sell symbol=X quantity=1 price=2"
    )
    has(book.report("gains")["lots"][0], term=term)


def test_the_currency_gain_is_the_costs_change_in_value(book):
    book.rates("USD", "EUR", {"2024-01-02": 0.965, "2024-06-03": 0.941})
    book.enter(
        "2024-01-02 buy symbol=X quantity=100 price=150 currency=USD",
        "2024-06-03 sell symbol=X quantity=100 price=151 currency=USD",
    )
    has(book.report("gains"), realized="-265.90", currency_gain="-360.00")


def test_a_short_sale_is_short_term_with_the_sale_as_its_proceeds(book):
    book.enter(
        "2020-01-02 sell symbol=X quantity=10 price=30 fee=1",
        "2024-01-02 buy symbol=X quantity=20 price=20 fee=4",
    )
    (lot,) = book.report("gains")["lots"]
    has(lot, quantity="-10", proceeds="299.00", cost="202.00", fees="3.00", term="short")


def test_capital_returned_beyond_the_cost_is_a_gain(book):
    book.enter(
        "2020-01-02 buy symbol=X quantity=10 price=1",
        "2024-01-02 capital_return symbol=X amount=25",
    )
    has(book.report("gains"), long_term="15.00")


def test_a_sheltered_portfolio_is_left_out_and_named(app, book, sold):
    book.load("name,tax_sheltered\nMain,yes")
    has(book.report("gains"), lots=[], left_out=["Main"])
    page = app.get("/gains/")
    assert "Left out as tax-sheltered: Main." in text(page.html.select_one("#left_out"))
    assert figure(page.click("Include"), "gain") == "+63.00"


def test_an_unknown_cost_is_never_a_gain(app, book, sold):
    book.enter(
        "2024-01-02 deliver_in symbol=Y quantity=1", "2024-05-02 sell symbol=Y quantity=1 price=90"
    )
    page = app.get("/gains/")
    assert rows(page, "#gain_lots")[-1][5:8] == ["90.00", "–", "–"]
    assert figure(page, "gain") == "+63.00"
    assert "The totals are incomplete" in page


def test_lots_are_chosen_and_given_back_to_the_method(app, book, sold):
    page = app.get("/gains/").click("Choose lots", index=0)
    old, new = "lot_2022-01-03_1", "lot_2024-01-02_1"
    assert [page.forms["lots_form"][name].value for name in (old, new)] == ["10", "5"]
    assert list(errors(send(page, "lots_form", **{old: "4", new: "11"}))) == [new]
    assert "add up to 14" in errors(send(page, "lots_form", **{old: "4", new: "10"}))[""]
    page = send(page, "lots_form", **{old: "5", new: "10"}).follow()
    assert figure(page, "gain") == "+12.00"  # 267 − 51 − 204
    page = send(page.click("Choose lots", index=0), "lots_form", "reset").follow()
    assert figure(page, "gain") == "+63.00"


def test_a_portfolio_kept_by_chosen_lots_asks_for_them(app, book):
    book.load("name,cost_method\nMain,chosen")
    book.enter(
        "2022-01-03 buy symbol=X quantity=10 price=10",
        "2024-01-02 buy symbol=X quantity=10 price=20",
        f"{book.user.today} sell symbol=X quantity=5 price=30",
    )
    lots = {"lot_2022-01-03_1": "", "lot_2024-01-02_1": "5"}
    send(app.get("/").click("Choose its lots"), "lots_form", **lots)
    assert not book.concerns()
    sale = book.scope.transactions().get(kind="sell")
    send(app.get(f"/order_editor/{sale.pk}/"), "transaction_form", quantity="3")
    has(book.report("gains"), realized="30.00")


def test_the_page_says_once_why_rounded_parts_may_miss_their_total(app, book):
    book.enter(
        "2022-01-03 buy symbol=A quantity=1 price=1",
        "2024-01-03 buy symbol=B quantity=1 price=1",
        *(f"2024-03-04 sell symbol={each} quantity=1 price=2.004" for each in "AB"),
    )
    page = app.get("/gains/")
    assert [figure(page, x) for x in ("short", "long", "gain")] == ["+1.00", "+1.00", "+2.01"]
    assert page.text.count("rounded by itself") == 1
