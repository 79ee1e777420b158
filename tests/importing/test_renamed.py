"""A file names a security as it was called before the user changed that."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.merging import merge_securities
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.undoing import undo
from stockmaniac.ledger.writing import editing
from stockmaniac.plugins.exporter.everything import export
from tests.support.books import Book
from tests.support.pages import send

ISIN, OTHER_ISIN = "US30303M1027", "US0378331005"


def bought(day="2021-01-04", **names):
    header, cells = ",".join(names), ",".join(names.values())
    return f"date,action,portfolio,shares,price,{header}\n{day},buy,Main,10,200,{cells}"


def rename(app, book, old=None, **names):
    security = book.security(old) if old else book.scope.securities().earliest("pk")
    page = app.get(f"/object_manager/{security.pk}/")
    assert send(page, "security_form", **names).status_int == 302


def held(book):
    return {each["symbol"]: each["quantity"] for each in book.holdings()["positions"]}


@pytest.mark.parametrize(
    ("in_the_file", "changed"),
    [
        ({"symbol": "FB"}, {"symbol": "META"}),
        ({"symbol": "FB", "isin": ISIN}, {"isin": OTHER_ISIN}),
        ({"isin": ISIN}, {"symbol": "META", "isin": OTHER_ISIN}),
        ({"name": "Facebook"}, {"name": "Meta Platforms"}),
    ],
)
def test_its_rows_are_not_booked_again_and_later_ones_join_it(app, book, in_the_file, changed):
    book.load(bought(**in_the_file))
    rename(app, book, **changed)
    outcome = book.load(bought(**in_the_file), bought("2021-06-01", **in_the_file))
    assert (outcome.added, outcome.already_there) == (1, 1)
    assert list(held(book).values()) == ["20"]
    assert any("had that name before" in each for each in outcome.remarks.doubts)


@pytest.mark.parametrize("symbol", ["FB", "META"])
def test_an_old_file_of_securities_does_not_bring_the_old_name_back(app, book, symbol):
    files = "symbol,name,currency\nFB,Facebook,EUR", bought(symbol="FB")
    book.load(*files)
    rename(app, book, symbol=symbol, name="Meta Platforms")
    book.load(*files)
    assert book.scope.securities().get().name == "Meta Platforms"


def test_it_holds_after_an_undo_and_a_merge(app, book):
    book.load(bought(symbol="FB"))
    rename(app, book, symbol="META")
    renaming = book.user.changesets.latest("pk")
    files = bought(symbol="FB"), bought("2022-07-01", symbol="META")
    book.load(*files)
    undo(book.scope, renaming)
    assert (book.load(*files).added, held(book)) == (0, {"FB": "20"})
    book.load(bought("2023-01-02", symbol="FB2A"))
    with editing(book.scope, "test") as edit:
        merge_securities(edit, book.security("FB"), book.security("FB2A"))
    assert (book.load(*files).added, held(book)) == (0, {"FB2A": "30"})


def test_a_symbol_that_was_corrected_before_any_import_is_free(app, book):
    with editing(book.scope, "test") as edit:
        edit.save(Security(symbol="APLE", name="Apple", currency="EUR"))
    rename(app, book, symbol="AAPL")
    book.load(bought(symbol="AAPL"), bought(symbol="APLE"))
    book.load(bought("2021-06-01", symbol="APLE"))
    assert held(book) == {"AAPL": "10", "APLE": "20"}


@pytest.mark.parametrize("isin", [ISIN, ""])
def test_another_isin_under_the_old_symbol_is_another_security(app, book, isin):
    book.load(bought(symbol="FB", isin=isin))
    rename(app, book, symbol="META", isin=ISIN)
    book.load(bought("2025-07-01", symbol="FB", isin=OTHER_ISIN))
    assert held(book) == {"FB": "10", "META": "10"}


def test_an_export_that_has_both_names_keeps_them_apart(app, book, outsider):
    book.load(bought(symbol="FB"))
    rename(app, book, symbol="META")
    Book(outsider).load(bought("2025-07-01", symbol="FB"), bought("2025-08-01", symbol="META"))
    book.load(b"".join(export(outsider, EXPORT_PARTS)))
    assert held(book) == {"FB": "10", "META": "20"}


def test_after_a_swap_of_symbols_old_files_and_new_ones_each_find_theirs(app, book):
    old = bought(symbol="A"), bought("2021-02-01", symbol="B"), "date,symbol,close\n2021-03-01,A,7"
    book.load(*old)
    for before, after in (("A", "C"), ("B", "A"), ("C", "B")):
        rename(app, book, before, symbol=after)
    again = book.load(*old)
    assert (again.added, again.prices) == (0, 0)
    book.load(bought("2022-01-03", symbol="A"))
    assert held(book) == {"A": "20", "B": "10"}
    assert book.holdings(security="B")["value"] == "70.00"


def test_of_two_that_had_a_symbol_the_one_with_the_rows_is_meant(app, book):
    first, second = bought(symbol="FB"), bought("2025-07-01", symbol="FB", isin=OTHER_ISIN)
    book.load(first)
    rename(app, book, symbol="META", isin=ISIN)
    book.load(second)
    assert book.load(first).added == 0
    rename(app, book, "FB", symbol="FUND")
    assert (book.load(first).added, book.load(second).added) == (0, 0)
    assert held(book) == {"META": "10", "FUND": "10"}


@pytest.mark.parametrize(
    "rest",
    [
        ["symbol,quantity,price\nP,10,5\nOLD,7,100"],
        [
            "date,type,portfolio,symbol,quantity,to_symbol,cost_share\n2021-06-01,spinoff,Main,P,0.5,OLD,0.2"
        ],
        ["symbol,currency\nOLD,EUR", "date,symbol,close\n2021-03-01,OLD,7"],
    ],
)
def test_it_needs_no_trades_of_its_own(app, book, rest):
    book.load(bought(symbol="P"), *rest)
    rename(app, book, "OLD", symbol="NEW")
    before = held(book)
    book.load(bought(symbol="P"), *rest)
    assert held(book) == before
    assert {each.symbol for each in book.scope.securities()} == {"P", "NEW"}


@pytest.mark.parametrize(
    ("first", "changed", "later"),
    [
        (
            {"symbol": "FB", "name": "Facebook"},
            {"symbol": "META"},
            {"symbol": "FB", "name": "Fund"},
        ),
        ({"symbol": "AAPL", "isin": ISIN}, {"isin": OTHER_ISIN}, {"symbol": "FB", "isin": ISIN}),
    ],
)
def test_one_earlier_name_does_not_outweigh_another_that_differs(app, book, first, changed, later):
    book.load(bought(**first))
    rename(app, book, **changed)
    book.load(bought("2025-07-01", **later))
    assert list(held(book).values()) == ["10", "10"]


def test_a_match_by_an_earlier_name_is_told_and_brings_no_isin(app, book):
    book.load(bought(symbol="FB"))
    rename(app, book, symbol="META")
    outcome = book.load(bought("2025-07-01", symbol="FB", isin=ISIN))
    assert "“FB” is taken for FB (META), which had that name before." in outcome.remarks.doubts
    assert book.security("META").isin == ""


def test_renamings_that_a_file_does_not_touch_cost_it_no_queries(app, book):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            book.load(bought(symbol="KEPT"))
        return len(captured)

    book.load(*(bought(symbol=each) for each in ("KEPT", "A", "B", "C")))
    rename(app, book, "A", symbol="A2")
    book.holdings()
    after_one = queries()
    rename(app, book, "B", symbol="B2")
    rename(app, book, "C", symbol="C2")
    book.holdings()
    assert queries() == after_one
