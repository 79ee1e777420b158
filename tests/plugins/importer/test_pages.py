import io
import random
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from webtest import Upload

from stockmaniac.accounts.account_settings import NUMBER_FORMAT
from stockmaniac.documents import content
from stockmaniac.documents.finding import reachable
from stockmaniac.documents.storing import store
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.models import Transaction
from stockmaniac.market.listings import store_quote
from stockmaniac.market.sources import Quote
from stockmaniac.plugins.exporter.everything import export
from stockmaniac.plugins.importer import corrections
from stockmaniac.plugins.importer.models import Draft, Piece
from tests.plugins.formats.test_share_changes import ratios, revolut
from tests.plugins.formats.test_spin_offs import UNNAMED, costs

HEADER = "date,type,portfolio,symbol,quantity,price,amount\n"
TWO_BUYS = HEADER + "2024-01-02,buy,Bank,X,10,5,\n2024-02-02,buy,Bank,Y,3,7,\n"


def upload(page, *contents):
    form = page.forms["files_form"]
    form["files"] = [Upload("a.csv", c if isinstance(c, bytes) else c.encode()) for c in contents]
    return form.submit().follow()


@pytest.fixture
def drop(app):
    return lambda *contents: upload(app.get("/importer/"), *contents)


def press(page, name, value="1", form="preview_form"):
    return page.forms[form].submit(name, value=value).follow()


def fill_in(form, values):
    for label, value in values.items():
        form[form.html.find(attrs={"aria-label": label})["name"]] = value


def figures(page):
    return {dt.text: dt.find_next("dd").text for dt in page.html.select(".figures dt")}


def held(book):
    return {(p["portfolio"], p["symbol"]): p["quantity"] for p in book.holdings()["positions"]}


def test_the_welcome_page_leads_here(app):
    assert "files_form" in app.get("/").click("Import files").forms


def test_a_preview_books_nothing(drop, book):
    page = drop(TWO_BUYS)
    assert figures(page)["New"] == "2"
    assert [td.text for td in page.html.select("#positions td")] == ["10", "50.00", "3", "21.00"]
    assert not book.scope.portfolios()
    assert not book.scope.securities()


def test_an_import_is_one_change_that_can_be_undone_and_keeps_its_file(drop, book):
    result = press(drop(TWO_BUYS), "book")
    assert held(book) == {("Bank", "X"): "10", ("Bank", "Y"): "3"}
    assert b"".join(content.read(reachable(book.scope).get())) == TWO_BUYS.encode()
    assert not Piece.objects.exists()
    result.click("Review or undo").forms["undo"].submit()
    assert not book.scope.portfolios()
    assert figures(drop(TWO_BUYS))["New"] == "2"


def test_sending_it_twice_books_once(drop):
    page = drop(TWO_BUYS)
    press(page, "book")
    assert figures(page.forms["preview_form"].submit("book"))["Transactions added"] == "2"
    assert Transaction.objects.count() == 2


def test_overlapping_downloads_of_one_name_book_a_row_once(drop, book):
    press(drop(TWO_BUYS, TWO_BUYS + "2024-03-02,buy,Bank,X,1,5,"), "book")
    assert held(book)["Bank", "X"] == "11"


def test_a_skipped_row_leaves_no_security_behind(drop, book):
    page = drop(TWO_BUYS)
    page.forms["preview_form"].get("take", index=1).checked = False
    press(press(page, "update"), "book")
    assert [each.symbol for each in book.scope.securities()] == ["X"]


def test_rows_not_understood_stop_it_until_they_are_left_out(drop, book):
    page = press(drop(TWO_BUYS + "2024-03-02,borrow,Bank,X,1,5,"), "book")
    assert "Nothing was imported" in page
    assert "line 4" in page.html.select_one("#problems").text
    assert not held(book)
    page.forms["preview_form"]["skips_unknown"] = True
    assert figures(press(page, "book"))["Left out"] == "1"
    assert len(held(book)) == 2


def test_a_chosen_portfolio_and_a_corrected_match_are_remembered(drop, book):
    book.enter("2023-01-02 buy symbol=XETRA quantity=1 price=5")
    page = drop(TWO_BUYS)
    page.forms["preview_form"]["send_to"] = "Main"
    form = press(page, "match", "X").forms["match_form"]
    form["security"] = book.security("XETRA").pk
    press(form.submit().follow(), "book")
    page = drop(TWO_BUYS + "2024-05-02,buy,Bank,X,100,5,")
    assert "Your choice · XETRA" in page.html.select_one("#matches").text
    press(page, "book")
    assert held(book) == {("Main", "XETRA"): "111", ("Main", "Y"): "3"}


def test_a_namesake_can_be_made_a_new_security(drop, book):
    book.enter("2023-01-02 buy symbol=X quantity=1 price=5")
    form = press(drop(TWO_BUYS), "match", "X").forms["match_form"]
    form["security"].select(text="A new security")
    press(form.submit().follow(), "book")
    assert held(book) == {("Main", "X"): "1", ("Bank", "X-2"): "10", ("Bank", "Y"): "3"}
    assert figures(drop(TWO_BUYS))["New"] == "0"


def test_a_probable_duplicate_can_be_booked_all_the_same(drop, book):
    book.enter("2024-01-03 buy symbol=X quantity=10 price=5 portfolio=Bank")
    Transaction.objects.update(fingerprint="", imported_from="")
    page = press(drop(TWO_BUYS), "list", "duplicates")
    assert figures(page)["Probable duplicates"] == "1"
    page.forms["preview_form"]["take"].checked = True
    press(page, "book")
    assert held(book)["Bank", "X"] == "20"


def test_an_ambiguous_day_is_asked_about(drop, book):
    page = drop(HEADER + "03/04/2024,buy,Bank,X,10,5,")
    assert "03/04/2024" in page.html.select_one("#question_form").text
    press(press(page, "dates", "mdy", "question_form"), "book")
    assert str(book.scope.transactions().get().day) == "2024-03-04"


def test_typed_holdings_become_opening_balances(drop, book):
    form = press(drop(HEADER + "2024-01-02,sell,Bank,X,4,5,"), "holdings").forms["holdings_form"]
    fill_in(form, {"Held today X": "6", "Cost per missing share X": "2"})
    form["row0-symbol"], form["row0-amount"] = "OLD", "7"
    form["row1-amount"] = "many"
    form = form.submit().forms["holdings_form"]
    form["row1-amount"] = "120"
    press(form.submit().follow(), "book")
    assert held(book) == {("Bank", "X"): "6", ("Bank", "OLD"): "7"}
    assert (book.holdings()["cash"], book.performance()["realized"]) == ("120.00", "12.00")


def test_typed_holdings_that_could_not_be_used_are_refused_beside_their_field(drop):
    form = press(drop(TWO_BUYS), "holdings").forms["holdings_form"]
    fill_in(form, {"Cost per missing share X": "2"})
    fill_in(form, {"Held today Y": "4", "Cost per missing share Y": "-3"})
    for row, (symbol, amount) in enumerate([("A", "2"), ("a", "3"), ("B", "")]):
        form[f"row{row}-symbol"], form[f"row{row}-amount"] = symbol, amount
    errors = form.submit().html.select("#holdings_form .error")
    assert [(each.find_previous("input").get("value", ""), each.text) for each in errors] == [
        ("", "Say how much you hold."),
        ("-3", "This cannot be negative."),
        ("3", "This is in the list twice. Give the whole in one row."),
        ("", "Say how much you hold."),
    ]


def test_a_holding_typed_again_under_its_isin_is_refused_and_can_be_taken_back(drop, book):
    book.load("symbol,isin,currency\nX,US0378331005,EUR")
    page = drop(TWO_BUYS)
    form = press(page, "holdings").forms["holdings_form"]
    form["row0-symbol"], form["row0-amount"] = "US0378331005", "15"
    form = press(form.submit().follow(), "holdings").forms["holdings_form"]
    fill_in(form, {"Held today X": "12"})
    assert "in the list twice" in form.submit()
    fill_in(form, {"Held today US0378331005": ""})
    press(form.submit().follow(), "book")
    assert held(book)["Bank", "X"] == "12"


def test_missing_shares_can_be_ticked_and_the_counts_agree(drop, book):
    page = drop(HEADER + "2024-01-02,sell,Bank,X,4,5,\n2024-01-02,sell,Bank,Y,2,5,")
    assert figures(page)["New"] == "2"
    page = press(page, "all_openings")
    assert figures(page)["New"] == "4"
    page.forms["preview_form"].get("take", index=1).checked = False
    page = press(page, "update")
    assert figures(page)["New"] == figures(press(page, "book"))["Transactions added"] == "3"
    assert held(book) == {("Bank", "Y"): "-2"}


def test_a_spin_off_is_asked_about(drop, book):
    form = press(drop(UNNAMED), "spin_off", "NEW").forms["spin_off_form"]
    form["parent"], form["percent"] = "OLD", "120"
    form = form.submit().forms["spin_off_form"]
    form["percent"] = "20"
    page = form.submit().follow()
    assert "with 20.00% of the cost of OLD" in page
    press(page, "book")
    assert costs(book) == {"OLD": ("40", "800.00"), "NEW": ("10", "200.00")}


def test_a_transfer_is_proposed_and_can_be_undone(drop, book):
    book.enter(
        "2023-01-02 buy symbol=X quantity=5 price=2", "2024-01-02 deliver_out symbol=X quantity=5"
    )
    page = drop(HEADER + "2024-01-09,deliver_in,Bank,X,5,,")
    page.forms["preview_form"].get("take", index=0).checked = True
    result = press(page, "book")
    assert (book.held()["portfolio"], book.held()["cost"]) == ("Bank", "10.00")
    result.click("Review or undo").forms["undo"].submit()
    assert sorted(book.scope.transactions().values_list("kind", flat=True)) == [
        "buy",
        "deliver_out",
    ]


def test_a_transfer_can_be_declined(drop, book):
    rows = "2024-03-02,deliver_out,Bank,X,5,,\n2024-03-04,deliver_in,Other,X,5,,"
    page = press(drop(TWO_BUYS + rows), "update")
    assert not page.html.select("#transfers [checked]")
    press(page, "book")
    assert not book.scope.transactions().filter(kind="transfer")


def test_what_is_typed_as_gone_leaves_the_book(drop, book):
    page = drop(TWO_BUYS + "2024-01-01,deposit,Bank,,,,100")
    form = press(page, "holdings").forms["holdings_form"]
    fill_in(form, {"Held today X": "4", "Held today Y": "0", "Held today": "9"})
    page = form.submit().follow()
    gone = [" ".join(each.text.split()) for each in page.html.select("#closings li")]
    assert gone == ["6 X Bank", "3 Y Bank", "20.00 EUR Bank"]
    assert "the file states" not in page
    press(page, "book")
    assert (held(book), book.holdings()["cash"]) == ({("Bank", "X"): "4"}, "9.00")


def shown_rows(page):
    rows = page.html.select("#rows tbody tr")
    return [[" ".join(td.text.split()) for td in row.select("td:not(.tick)")] for row in rows]


@pytest.mark.parametrize(("file", "is_likely"), [(revolut(10, 30), 0), (revolut(10, 30, 104), 1)])
def test_a_split_is_asked_about_and_rows_show_what_is_booked(drop, file, is_likely):
    page = press(drop(file), "update")
    as_delivery, as_split = ["Delivery in · X", "30", ""], ["Split · X", "4:1", ""]
    assert shown_rows(page)[1] == (as_split if is_likely else as_delivery)
    page.forms["preview_form"].get("take", index=0).checked = not is_likely
    page = press(page, "update")
    assert shown_rows(page)[1] == (as_delivery if is_likely else as_split)
    press(page, "book")
    assert ratios() == ([] if is_likely else [4])
    assert shown_rows(drop(file))[1] == (as_delivery if is_likely else as_split)


def test_a_row_without_an_amount_shows_what_it_comes_to(drop):
    page = drop(TWO_BUYS)
    page.forms["preview_form"].get("take", index=1).checked = False
    amounts = [row[2] for row in shown_rows(press(page, "update"))]
    assert (amounts[0], amounts[1][:5]) == ("50.00 EUR", "21.00")


def test_unknown_columns_are_explained_once(drop, book):
    table = "Mikor;Mit;Mennyi;Ár;Irány\n2024-01-02;<b>X;10;5,5;Vétel\n"
    page = drop(table).click("Explain the columns")
    assert page.html.select_one("#id_column_1_helptext").text == "<b>X"
    form = page.forms["columns_form"]
    assert "Choose the date" in form.submit()
    for number, role in enumerate(("date", "symbol", "quantity", "price", "type")):
        form[f"column_{number}"] = role
    form = form.submit().follow().forms["columns_form"]
    form["type_0"] = "buy"
    press(form.submit().follow(), "book")
    press(drop(table.replace("01-02", "03-02")), "book")
    assert (book.held()["quantity"], book.held()["cost"]) == ("20", "110.00")


def test_a_file_that_cannot_be_read_can_be_removed(drop):
    page = drop(TWO_BUYS, b"PK\x03\x04broken")
    assert "damaged" in page.html.select_one("#refusal").text
    assert figures(press(page, "remove", "a (2).csv", "draft_form"))["New"] == "2"


def test_an_export_arrives_with_its_documents(visit, book, outsider):
    book.load(TWO_BUYS)
    store(book.scope, "scan.bin", io.BytesIO(scan := random.Random(1).randbytes(2_500_000)))
    page = upload(visit(outsider).get("/importer/"), b"".join(export(book.user, EXPORT_PARTS)))
    assert not outsider.changesets.exists()
    press(page, "book")
    other = type(book)(outsider)
    assert held(other) == held(book)
    assert b"".join(content.read(reachable(other.scope).get(name="scan.bin"))) == scan


def test_an_unfinished_import_is_removed_after_two_days(drop, update):
    drop(TWO_BUYS)
    update("import_expiry")
    assert Piece.objects.exists()
    Draft.objects.update(created=timezone.now() - timedelta(hours=49))
    update("import_expiry")
    assert not Piece.objects.exists()


def test_looking_through_a_preview_takes_no_write_lock(drop, app):
    address = drop(TWO_BUYS).request.path
    with CaptureQueriesContext(connection) as queries:
        assert figures(app.get(address))["New"] == "2"
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_preview_follows_the_book_its_files_and_the_notation(drop, book, app):
    def shown():
        return [td.text for td in app.get(address).html.select("#positions td")]

    address = drop(TWO_BUYS).request.path
    book.enter("2023-01-02 buy portfolio=Bank symbol=X quantity=1 price=4")
    assert shown() == ["11", "55.00", "3", "21.00"]
    book.closes("X", {date(2024, 3, 1): 6})
    assert shown() == ["11", "66.00", "3", "21.00"]
    upload(app.get(address), HEADER + "2024-02-03,buy,Bank,Y,1,7,\n")
    assert shown() == ["11", "66.00", "4", "28.00"]
    book.user.preferences[NUMBER_FORMAT] = "comma"
    assert shown() == ["11", "66,00", "4", "28,00"]


def test_typed_holdings_stay_with_their_position_when_another_comes_between(drop, book):
    form = press(drop(TWO_BUYS), "holdings").forms["holdings_form"]
    fill_in(form, {"Held today Y": "5"})
    book.enter("2023-01-02 buy portfolio=Bank symbol=A quantity=1 price=4")
    press(form.submit().follow(), "book")
    assert held(book) == {("Bank", "A"): "1", ("Bank", "X"): "10", ("Bank", "Y"): "5"}


def test_names_in_the_preview_stay_text(drop):
    page = drop(HEADER + "2024-01-02,buy,<i>Bank,<b>X,1,5,")
    assert page.html.select_one("#positions tbody th").text == "<b>X<i>Bank"


def test_figures_typed_for_a_list_that_has_changed_are_not_dropped_in_silence(drop, book):
    book.enter("2023-01-02 deposit amount=5")
    page = drop(TWO_BUYS)
    form = press(page, "holdings").forms["holdings_form"]
    fill_in(form, {"Held today Y": "5"})
    page = form.submit().follow()
    form = press(page, "holdings").forms["holdings_form"]
    fill_in(form, {"Held today Y": "6"})
    page.forms["preview_form"]["send_to"] = "Main"
    page = press(page, "update")
    again = form.submit().follow()
    assert "not all figures were saved" in again
    assert again.html.find(attrs={"aria-label": "Held today Y"})["value"] == "5"
    press(page, "book")
    assert held(book) == {("Main", "X"): "10", ("Main", "Y"): "5"}


def test_over_a_thousand_opening_balances_can_be_ticked_and_booked(drop, book):
    symbols = [f"S{number}" for number in range(40)]
    sales = (f"2024-01-02,sell,P{n},{symbol},4,5,\n" for n in range(26) for symbol in symbols)
    page = press(drop(HEADER + "".join(sales)), "all_openings")
    press(page, "book")
    assert book.scope.transactions().filter(kind="deliver_in", quantity=4).count() == 1040


def test_a_long_list_of_holdings_says_how_many_it_leaves_out(drop, monkeypatch):
    monkeypatch.setattr(corrections, "MOST_LISTED", 1)
    assert "not listed here: 1." in press(drop(TWO_BUYS), "holdings")


def test_a_preview_follows_the_latest_quote(drop, book, app, market, update):
    market.add("X", {date(2024, 3, 1): 6}, currency="EUR")
    book.enter("2023-01-02 buy portfolio=Bank symbol=X quantity=1 price=4")
    book.link("X")
    update()
    page = drop(TWO_BUYS)
    assert page.html.select("#positions td")[1].text == "66.00"
    listing = book.security("X").listing
    store_quote(listing, Quote(6.5, "EUR", listing.price_day, listing.price_time))
    assert app.get(page.request.path).html.select("#positions td")[1].text == "71.50"
