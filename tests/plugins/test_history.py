import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from stockmaniac.ledger.merging import merge_securities
from stockmaniac.ledger.models import Share
from stockmaniac.ledger.revising import Revision
from stockmaniac.ledger.writing import editing
from tests.support.books import has
from tests.support.pages import rows, send, text

BUY = "2024-03-04 buy symbol=X quantity=10 price=20"
SALE = "2024-05-02 sell symbol=X quantity=4 price=25"
FORM = "transaction_form"


def newest(book):
    return book.user.changesets.latest("pk").pk


def undo(app, pk):
    return app.get(f"/history/{pk}/").forms["undo"].submit().maybe_follow()


def conflicts(page):
    return [text(each) for each in page.html.select("#conflicts li > span")]


def order(app, book, kind="buy"):
    return app.get(f"/order_editor/{book.scope.transactions().get(kind=kind).pk}/")


def test_an_edit_shows_its_old_and_new_values_and_is_undone_from_the_list(app, book):
    book.enter(BUY)
    send(order(app, book), FORM, quantity="12")
    page = app.get("/history/")
    assert "Changed Buy 12 × 20.00 EUR · X" in rows(page, ".history")[0][1]
    assert "Quantity: 10 → 12" in rows(page, ".history")[0][1]
    form = page.forms["history_undo"]
    form.action = page.html.select_one("button[formaction]")["formaction"]
    page = form.submit().follow()
    has(book.held(), quantity="10")
    assert [row[2] for row in rows(page, ".history")] == ["Undo", "Undone", "Undo"]


def test_an_undone_import_leaves_nothing_and_can_be_imported_again(app, book):
    tables = (
        "date,type,portfolio,symbol,quantity,price,currency\n2024-03-04,buy,Main,X,10,20,%s",
        "date,symbol,close\n2024-03-05,X,21",
        "date,base,quote,rate\n2024-03-01,USD,EUR,0.5",
    )
    book.load(tables[0] % "USD", *tables[1:])
    undo(app, newest(book))
    assert not book.scope.portfolios()
    assert not book.scope.securities()
    outcome = book.load(tables[0] % "EUR", *tables[1:])
    assert (outcome.added, outcome.prices, outcome.rates) == (1, 1, 1)
    has(book.held(), value="210.00", price_currency="EUR")


def test_undoing_an_undo_brings_everything_back_again_and_again(app, book):
    book.load(
        "date,type,portfolio,symbol,quantity,price\n2024-03-04,buy,Main,X,10,20",
        "date,symbol,close\n2024-03-05,X,21",
    )
    imported = newest(book)
    for _ in range(2):
        undo(app, imported)
        assert not book.holdings()["positions"]
        assert not book.scope.securities()
        undo(app, newest(book))
        has(book.held(), value="210.00")
    assert book.enter(BUY).added == 0


def test_a_row_deleted_by_hand_stays_away_after_undo_and_import(app, book):
    book.enter(BUY, SALE)
    imported = newest(book)
    send(order(app, book, "sell"), FORM, "delete")
    undo(app, imported)
    outcome = book.enter(BUY, SALE)
    assert (outcome.added, outcome.deleted_earlier) == (1, 1)


def test_an_import_that_was_repeated_cannot_be_redone_too(app, book):
    book.enter(BUY)
    book.enter(SALE)
    undo(app, newest(book))
    undone = newest(book)
    book.enter(SALE)
    assert conflicts(undo(app, undone)) == ["Sell · X · 2 May 2024 has been booked again since."]
    has(book.held(), quantity="6")


def test_a_deleted_portfolio_comes_back_and_goes_again(app, book):
    book.enter(BUY)
    page = app.get(f"/portfolio/{book.portfolio().pk}/")
    send(page, page.html.select_one("[name=delete]").find_parent("form")["id"], "delete")
    undo(app, newest(book))
    has(book.held(), portfolio="Main", quantity="10")
    undo(app, newest(book))
    assert not book.scope.portfolios()
    book.track_cash("Main")
    assert conflicts(undo(app, newest(book) - 1)) == ["Main: Another portfolio has this name."]


def test_a_later_edit_is_named_and_once_undone_is_out_of_the_way(app, book):
    book.enter(BUY)
    imported = newest(book)
    send(order(app, book), FORM, price="21")
    edited = newest(book)
    page = undo(app, imported)
    assert conflicts(page) == ["Buy · X · 4 Mar 2024 has been changed since."]
    assert page.html.select_one("#conflicts a")["href"] == f"/history/{edited}/"
    has(book.held(), cost="210.00")
    undo(app, edited)
    undo(app, imported)
    assert not book.holdings()["positions"]


def test_a_later_change_to_another_field_stays(app, book):
    book.enter(BUY)
    send(order(app, book), FORM, quantity="12")
    first = newest(book)
    send(order(app, book), FORM, fee="5")
    undo(app, first)
    has(book.held(), quantity="10", cost="205.00")


def test_undoing_the_purchase_that_a_sale_needs_asks_first(app, book):
    book.enter(BUY)
    imported = newest(book)
    book.enter(SALE)
    page = undo(app, imported)
    assert conflicts(page) == ["More X would leave Main on 2 May 2024 than it holds."]
    has(book.held(), quantity="6")
    assert "Main stays" in send(page, "undo", "insist").follow()
    has(book.held(), quantity="-4")


def test_prices_go_back_except_where_they_were_set_again(app, book):
    book.enter(BUY)
    book.closes("X", {"2024-03-05": 21, "2024-03-06": 22})
    book.closes("X", {"2024-03-05": 31, "2024-03-06": 32, "2024-03-07": 33})
    second = newest(book)
    book.closes("X", {"2024-03-06": 42})
    assert "1 price or rate has been changed since" in undo(app, second)
    assert [book.held(f"2024-03-0{day}")["price"] for day in (5, 6, 7)] == ["21", "42", "42"]


def test_undoing_a_split_also_undoes_what_was_judged_from_it(app, book):
    book.enter("2024-03-04 buy symbol=X quantity=40 price=5")
    book.closes("X", {"2024-03-04": 5, "2024-05-01": 5, "2024-05-03": 5})
    book.enter("2024-05-02 split symbol=X quantity=4")
    has(book.held("2024-03-04"), quantity="10", price="20")
    undo(app, newest(book))
    has(book.held("2024-03-04"), quantity="40", price="5")
    assert not book.concerns()


def test_undoing_a_merge_parts_the_securities_again(app, book):
    book.enter(BUY, "2024-03-04 buy symbol=Y quantity=1 price=20")
    book.closes("Y", {"2024-03-05": 30})
    before = book.holdings()
    with editing(book.scope, "test") as edit:
        merge_securities(edit, book.security("Y"), book.security("X"))
    undo(app, newest(book))
    assert book.holdings() == before


def test_an_undo_sees_an_edit_that_came_while_it_was_being_prepared(app, book, monkeypatch):
    book.enter(BUY)
    imported = newest(book)

    def edit_meanwhile(before, after):
        monkeypatch.undo()
        with editing(book.scope, "test") as edit:
            purchase = book.scope.transactions().get()
            purchase.quantity += 1
            edit.save(purchase)
        return Revision.of(before, after)

    monkeypatch.setattr(Revision, "of", edit_meanwhile)
    assert conflicts(undo(app, imported)) == ["Buy · X · 4 Mar 2024 has been changed since."]
    has(book.held(), quantity="11")


def test_two_clicks_undo_once(app, book):
    book.enter(BUY)
    form = app.get(f"/history/{newest(book)}/").forms["undo"]
    form.submit()
    assert "already been undone" in form.submit().follow()
    assert book.user.changesets.count() == 2


def test_a_guests_change_keeps_their_name_when_their_account_is_gone(app, book, visit, outsider):
    book.enter(BUY)
    Share.objects.create(portfolio=book.portfolio(), guest=outsider, may_write=True)
    send(visit(outsider).get(f"/dividend_editor/?{book.position('X')}"), FORM, amount="3")
    outsider.delete()
    (row,) = rows(app.get("/history/?by=guests"), ".history")
    assert row[0].endswith("outsider")
    assert "Added Dividend 3.00 EUR" in row[1]


@pytest.mark.parametrize(
    ("query", "count"), [("", 2), ("since=2199-01-01", 0), ("portfolio={}", 1)]
)
def test_the_list_is_filtered_and_downloaded(app, book, query, count):
    book.enter(BUY)
    book.enter(f"{BUY} portfolio=Other")
    url = f"/history/?{query.format(book.portfolio().pk)}"
    assert len(rows(app.get(url), ".history")) == count
    assert len(app.get(f"{url}&download=csv").text.splitlines()) == count + 1


def test_the_list_reads_no_change_of_a_large_import(app, book):
    book.enter(*[BUY] * 30)
    with CaptureQueriesContext(connection) as queries:
        page = app.get("/history/")
    assert "30 transactions, 1 portfolio, 1 security" in page
    assert not [query for query in queries if '"ledger_change"' in query["sql"]]


def test_the_chart_counts_the_chosen_portfolios_entries_by_month(app, book):
    for month, portfolio in ((1, "Main"), (3, "Main"), (3, "Side"), (4, "Other")):
        book.enter(f"2024-0{month}-04 deposit amount=1 portfolio={portfolio}")
        book.user.changesets.filter(pk=newest(book)).update(at=f"2024-0{month}-15T12:00Z")
    chosen = "&".join(f"portfolio={book.portfolio(name).pk}" for name in ("Main", "Side"))
    chart = json.loads(app.get(f"/history/?{chosen}").html.select_one(".chart")["data-chart"])
    assert chart["labels"] == ["Jan 2024", "Feb 2024", "Mar 2024"]
    assert chart["lines"][0]["values"] == [1, 0, 2]
