import pytest

from tests.support.feeds import Site


@pytest.fixture(scope="session")
def _site():
    return Site()


@pytest.fixture
def site(_site, market):
    yield _site
    _site.reset()


@pytest.fixture
def acme(book):
    """The address of the news pane of a position in Acme Rockets."""
    book.load("symbol,name,currency\nACME,Acme Rockets Inc.,EUR")
    book.enter("2024-01-02 buy symbol=ACME quantity=10 price=5")
    return f"/position_news/?{book.position('ACME')}"
