"""A file names a security as it was called before the user changed that."""

import pytest

from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.merging import merge_securities
from stockmaniac.ledger.undoing import undo
from stockmaniac.ledger.writing import editing
from stockmaniac.plugins.exporter.everything import export
from tests.support.books import Book
from tests.support.pages import send

ISIN, OTHER_ISIN = "US30303M1027", "US0378331005"


def bought(day="2021-01-04", **names):
    header, cells = ",".join(names), ",".join(names.values())
    return f"date,action,portfolio,shares,price,{header}\n{day},buy,Main,10,200,{cells}"


def rename(app, book, **names):
    page = app.get(f"/object_manager/{book.scope.securities().earliest('pk').pk}/")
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


def test_an_old_file_of_securities_does_not_bring_the_old_name_back(app, book):
    files = "symbol,name,currency\nFB,Facebook,EUR", bought(symbol="FB")
    book.load(*files)
    rename(app, book, symbol="META", name="Meta Platforms")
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
    book.load("symbol,name,currency\nAPLE,Apple,EUR")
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
