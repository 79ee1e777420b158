"""Which lots a sale uses. Each test has the same three purchases."""

import pytest

from stockmaniac.importing.problems import RowsRefusedError
from stockmaniac.ledger.attention import Topic
from tests.support.books import has

PURCHASES = (
    "2024-01-02 buy symbol=X quantity=100 price=95",
    "2024-02-01 buy symbol=X quantity=100 price=107",
    "2024-03-01 buy symbol=X quantity=200 price=105",
)
SALE = "2024-06-03 sell symbol=X quantity=150 price=110"


def keep_by(book, method, name="Main"):
    book.load(f"name,cost_method\n{name},{method}")


@pytest.mark.parametrize(
    ("method", "realized"),
    [
        ("fifo", "1650.00"),  # 100 × 15 + 50 × 3
        ("average", "1050.00"),  # 150 × (110 − 103)
        ("lifo", "750.00"),  # 150 × 5
        ("highest", "550.00"),  # 100 × 3 + 50 × 5
        ("chosen", "1650.00"),  # nothing is chosen, so the oldest
    ],
)
def test_each_method_realises_its_own_gain(book, method, realized):
    keep_by(book, method)
    book.enter(*PURCHASES, SALE)
    has(book.performance(), realized=realized)


@pytest.mark.parametrize(
    ("lots", "realized"),
    [
        ("2024-03-01", "750.00"),
        ("2024-02-01:20;2024-03-01:130", "710.00"),
        ("2024-02-01;2024-03-01", "550.00"),
        ("2024-02-01:60", "1530.00"),  # the other 90 are the oldest
    ],
)
def test_chosen_lots_go_first(book, lots, realized):
    book.enter(*PURCHASES, f"{SALE} lots={lots}")
    has(book.performance(), realized=realized)
    assert not book.concerns()


def test_the_second_lot_of_a_day_can_be_chosen(book):
    book.enter(
        *PURCHASES, "2024-03-01 buy symbol=X quantity=150 price=109", f"{SALE} lots=2024-03-01#2"
    )
    has(book.performance(), realized="150.00")


def test_a_chosen_lot_that_is_not_there_needs_attention(book):
    book.enter(*PURCHASES, f"{SALE} lots=2024-04-04")
    has(book.performance(), realized="1650.00")
    assert [concern.topic for concern in book.concerns()] == [Topic.CHOSEN_LOTS]


@pytest.mark.parametrize("lots", ["oldest", "2024-13-01", "2024-03-01:151", "2024-03-01:-1"])
def test_a_wrong_choice_is_refused(book, lots):
    with pytest.raises(RowsRefusedError, match="lots: "):
        book.enter(*PURCHASES, f"{SALE} lots={lots}")


def test_a_transfer_takes_lots_by_the_senders_method(book):
    keep_by(book, "highest")
    book.enter(*PURCHASES, "2024-06-03 transfer symbol=X quantity=150 to_portfolio=Other")
    has(book.held(portfolio="Other"), cost="15950.00")


def test_highest_cost_covers_the_short_that_gains_least(book):
    keep_by(book, "highest")
    book.enter(
        "2024-01-02 sell symbol=X quantity=1 price=30",
        "2024-01-03 sell symbol=X quantity=1 price=20",
        "2024-01-04 buy symbol=X quantity=1 price=15",
    )
    has(book.performance(), realized="5.00")
