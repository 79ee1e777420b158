import csv

import pytest


@pytest.fixture
def download(app):
    """Gives the rows of the CSV file at a URL."""

    def read(url, delimiter=","):
        response = app.get(url)
        assert response.content_type == "text/csv"
        return list(csv.reader(response.body.decode("utf-8-sig").splitlines(), delimiter=delimiter))

    return read


@pytest.fixture
def saver(book):
    """1,000 grow by 10% in January; 1,100 more come in, and all falls by 20% in February."""
    book.enter(
        "2023-01-02 buy symbol=X quantity=10 price=100",
        "2023-02-01 buy symbol=X quantity=10 price=110",
    )
    book.closes("X", {"2023-01-31": 110, "2023-02-15": 88, "2023-03-10": 121})
    return book
