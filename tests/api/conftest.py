import pytest

from tests.support.api import Api, token_for


@pytest.fixture
def api(owner):
    return Api(token_for(owner))


@pytest.fixture
def held(book):
    """Main has 6 of X, and Side 3 of Y. X rose from 5 to 8."""
    book.enter(
        "2024-01-02 buy symbol=X quantity=10 price=5 fee=1",
        "2024-02-01 buy portfolio=Side symbol=Y quantity=3 price=100",
        "2024-03-01 sell symbol=X quantity=4 price=7",
        "2024-04-02 dividend symbol=X amount=2.50",
    )
    book.closes("X", {"2024-01-02": 5, "2024-06-03": 8})
    return book
