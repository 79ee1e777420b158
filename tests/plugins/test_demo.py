import pytest
from django.core.management import CommandError

from stockmaniac.accounts.models import User
from tests.support.books import Book, command


@pytest.mark.django_db(transaction=True)
def test_the_household_is_sound_and_asks_nobody(settings, market):
    settings.DEMO = True
    for _ in range(2):
        command("fill_demo")
    book = Book(User.objects.get(username="demo"))
    holdings = book.holdings()
    assert len({each["portfolio"] for each in holdings["positions"]}) == 3
    assert {each["price_currency"] for each in holdings["positions"]} == {
        "EUR",
        "USD",
        "GBP",
        "CHF",
    }
    assert 0.02 < book.performance()["irr"] < 0.15
    assert not book.concerns()
    assert not market.requests


def test_it_never_replaces_real_data(owner):
    with pytest.raises(CommandError, match="erase real data"):
        command("fill_demo")
