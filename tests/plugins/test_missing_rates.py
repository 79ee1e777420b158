"""Everything is in pesos, which have no rate. A sum of nothing known must not read as zero."""

import pytest

from tests.support.books import has
from tests.support.pages import figure, rows, text


@pytest.fixture(autouse=True)
def in_pesos(book):
    today = book.user.today
    book.enter(
        "2020-01-02 buy symbol=X quantity=9 price=5 currency=ARS",
        f"{today} sell symbol=X quantity=1 price=6 currency=ARS",
        f"{today} dividend symbol=X amount=3 tax=1 currency=ARS",
    )


@pytest.mark.parametrize(
    ("path", "figures"),
    [
        ("/", {"value": "– EUR", "flows": "–"}),
        ("/asset/", {"start": "0.00", "flows": "–", "value": "–"}),
        ("/income/", {"dividends": "–", "interest": "0.00", "tax": "–", "net": "–"}),
        ("/income/forecast/", {"declared": "0.00", "estimated": "–", "gross": "–", "net": "–"}),
        ("/gains/", {"gain": "–", "short": "0.00", "long": "–"}),
    ],
)
def test_pages_show_a_dash(app, path, figures):
    page = app.get(path)
    assert {name: figure(page, name) for name in figures} == figures


def test_the_list_of_portfolios_tells_unknown_from_empty(app, book):
    book.track_cash("Empty")
    listed = text(app.get("/").html.select_one("#item_navigation"))
    assert "All portfolios – Empty 0.00 Main –" in listed


def test_what_is_known_is_still_added_up(app, book):
    book.enter("2021-03-04 interest amount=7 tax=2", "2021-03-04 dividend symbol=Y amount=10")
    page = app.get("/income/")
    assert [figure(page, name) for name in ("dividends", "tax", "net")] == [
        "10.00",
        "2.00",
        "15.00",
    ]
    assert [row[1] for row in rows(page, "#income_positions")] == ["10.00", "7.00", "–"]


def test_a_download_leaves_the_cells_empty(app):
    last = app.get("/income/?download=positions").text.splitlines()[-1]
    assert last == '"Main","X","X","EUR","","0.00","","","0.00","","1",""'


def test_reports_give_null(book):
    has(book.holdings(), value=None, cash="0.00", complete=False)
    has(book.performance(), start_value="0.00", end_value=None, net_flows=None)
    has(book.report("gains"), proceeds=None, realized=None, short_term="0.00", long_term=None)
