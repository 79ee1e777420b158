import pytest
from django.core.management import CommandError

from tests.support.books import command, has


@pytest.fixture
def book(book):
    book.load("symbol,name,currency,isin\nX,Example AG,EUR,DE0005190003")
    book.enter(
        "2024-03-04 deposit amount=5000",
        "2024-03-04 buy symbol=X quantity=100 price=12",
        "2024-03-04 buy symbol=Y quantity=1 price=7",
    )
    return book


@pytest.mark.parametrize("name", ["x", "DE0005190003", "example ag"])
def test_a_security_is_named_by_symbol_isin_or_name(book, name):
    has(book.holdings(security=name), value="1200.00", cash="0.00")


def test_the_text_reports(book):
    holdings = command("report", "holdings", "--user", "owner").splitlines()
    assert holdings[3].split() == [
        "Main",
        "X",
        "Example",
        "AG",
        "100",
        "2024-03-04",
        "1,200.00",
        "1,200.00",
    ]
    assert holdings[-1].split() == ["Total", "5,000.00"]
    assert "Net flows 5,000.00" in " ".join(
        command("report", "performance", "--user", "owner").split()
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--user=nobody"], "no user 'nobody'"),
        (["--portfolio=Nope"], "The portfolios are: Main"),
        (["--security=Z"], "No security"),
        (["--to=31.12.2024"], "not a day like"),
        (["--to=9999-01-01"], "not between"),
        (["--from=2024-05-01", "--to=2024-04-01"], "before it begins"),
    ],
)
def test_a_mistake_is_named(book, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        command("report", "performance", "--user=owner", *arguments)
