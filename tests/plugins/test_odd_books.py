"""Income, gains and history show something sensible for books that lack what they usually have."""

import pytest

from tests.support.pages import text

PAGES = [
    *("/income/", "/income/forecast/", "/income/proposals/", "/income/reinvest/", "/income/plans/"),
    *("/gains/", "/gains/?period=all", "/gains/print/", "/history/"),
]
BOOKS = {
    "empty": [],
    "a single day": ["{day} buy symbol=X quantity=1 price=5", "{day} dividend symbol=X amount=1"],
    "sold out": [
        "2020-01-02 buy symbol=X quantity=1 price=5",
        "2020-06-02 sell symbol=X quantity=1 price=0",
        "{day} dividend symbol=X amount=1",
    ],
    "net short": [
        "2020-01-02 sell symbol=X quantity=9 price=5",
        "{day} buy symbol=X quantity=1 price=4",
        "{day} dividend symbol=X amount=-1",
    ],
    "a missing rate": [
        "2020-01-02 buy symbol=X quantity=9 price=5 fee=1 currency=ARS",
        "{day} sell symbol=X quantity=1 price=6 tax=1 currency=ARS",
        "{day} dividend symbol=X amount=3 tax=1 currency=ARS",
    ],
}


@pytest.mark.parametrize("name", BOOKS)
def test_no_page_breaks(app, book, name):
    if BOOKS[name]:
        book.enter(*(line.format(day=book.user.today) for line in BOOKS[name]))
    for path in PAGES:
        assert "nan" not in text(app.get(path).html.main).lower().split(), path
        assert "NaN" not in app.get(f"{path}{'&' if '?' in path else '?'}download=positions"), path
    for path in ("/income/", "/income/forecast/", "/gains/"):
        assert ("incomplete" in app.get(path)) == (name == "a missing rate"), path
