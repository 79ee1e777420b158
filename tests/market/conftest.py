import pytest

from tests.market.days import MON


@pytest.fixture
def holder(book):
    book.enter(f"{MON} buy symbol=X quantity=10 price=40")
    book.link("X")
    return book
