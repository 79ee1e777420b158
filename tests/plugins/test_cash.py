import pytest

from tests.support.books import has
from tests.support.pages import errors, rows, send

FORM = "transaction_form"


@pytest.fixture
def enter(app, book):
    book.track_cash("Main")
    book.track_cash("Other")
    book.rates("EUR", "USD", {"2024-01-02": 1.25})
    return lambda **values: send(
        app.get(f"/cash_editor/?portfolio={book.portfolio().pk}"), FORM, **values
    )


def test_every_kind_moves_the_cash(book, enter):
    enter(kind="deposit", amount="1,000")
    enter(kind="withdrawal", amount="100")
    enter(kind="interest", amount="10", tax="2")
    enter(kind="fee", amount="5")
    enter(kind="tax", amount="-3")
    enter(kind="exchange", amount="200", settled="249", settled_currency="USD")
    page = enter(kind="transfer", amount="50", to_portfolio=book.portfolio("Other").pk).follow()
    balances = [
        (each["portfolio"], each["currency"], each["amount"])
        for each in book.holdings()["accounts"]
    ]
    assert balances == [
        ("Main", "EUR", "656.00"),
        ("Main", "USD", "249.00"),
        ("Other", "EUR", "50.00"),
    ]
    assert rows(page, ".transactions")[0][1:] == ["Transfer (Main → Other)", "−50.00 EUR"]


def test_the_receiver_lists_a_transfer_as_money_in(app, book, enter):
    enter(kind="transfer", amount="50", to_portfolio=book.portfolio("Other").pk)
    page = app.get(f"/cash_editor/?portfolio={book.portfolio('Other').pk}")
    assert rows(page, ".transactions")[0][2] == "+50.00 EUR"


def test_a_deposit_is_changed_and_deleted(book, enter):
    page = enter(amount="10", day="2024-03-04").follow()
    page = send(page.click("4 Mar 2024"), FORM, amount="12").follow()
    has(book.holdings(), cash="12.00")
    send(page.click("4 Mar 2024"), FORM, "delete")
    has(book.holdings(), cash="0.00")


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"amount": "-5"}, "amount"),
        ({"kind": "exchange", "amount": "5"}, "settled"),
        (
            {"kind": "exchange", "amount": "5", "settled": "5", "settled_currency": "EUR"},
            "settled_currency",
        ),
        ({"kind": "transfer", "amount": "5"}, "to_portfolio"),
    ],
)
def test_bad_input_is_named(enter, values, field):
    assert list(errors(enter(**values))) == [field]


def test_a_deposit_that_would_do_nothing_is_refused(book, enter):
    book.track_cash(tracks=False)
    assert "does not track cash" in errors(enter(amount="5"))["portfolio"]


def test_the_remedy_for_an_overdraft_is_the_filled_in_deposit(app, book, enter):
    book.enter("2024-03-04 buy symbol=X quantity=1 price=70", "2024-04-04 fee amount=5.5")
    send(app.get("/").click("Add the missing deposit"), FORM)
    has(book.holdings("2024-03-04"), cash="5.50")
    assert not book.concerns()
