import pytest

from stockmaniac.accounts.models import AclRecord
from tests.support.books import has
from tests.support.pages import errors, rows, send

FORM = "transaction_form"


@pytest.fixture
def editor(app, book):
    book.enter("2024-03-04 deposit amount=200", "2024-03-04 buy symbol=X quantity=10 price=20")
    return app.get(f"/dividend_editor/?{book.position('X')}")


def test_a_dividend_is_added_changed_and_deleted(book, editor):
    page = send(editor, FORM, amount="100", tax="15", fee="1", day="2024-05-02").follow()
    assert page.request.path == "/dividend_display/"
    assert rows(page, ".transactions") == [
        ["2 May 2024", "Dividend", "+84.00 EUR fee 1.00 tax 15.00"]
    ]
    page = send(page.click("2 May 2024"), FORM, tax="25").follow()
    has(book.holdings(), cash="74.00")
    send(page.click("2 May 2024"), FORM, "delete")
    has(book.holdings(), cash="0.00")


def test_a_foreign_dividend_arrives_as_it_was_settled(book, editor):
    assert list(errors(send(editor, FORM, amount="10", currency="USD", settled="9"))) == [
        "settled_currency"
    ]
    send(editor, FORM, settled_currency="EUR")
    has(book.held(), income="9.00")


def test_the_amount_is_needed(editor):
    assert list(errors(send(editor, FORM))) == ["amount"]


@pytest.mark.parametrize(
    ("asked", "opened"),
    [
        ("info_display", "/info_display/"),
        ("object_manager", "/dividend_display/"),
        ("https://example.org/", "/dividend_display/"),
    ],
)
def test_a_form_may_name_another_editor_as_its_target(editor, asked, opened):
    assert send(editor, FORM, amount="1", redirect_to=asked).location.startswith(opened)


def test_a_denied_display_is_no_target(editor):
    AclRecord.objects.filter(plugin="dividend_display").delete()
    assert send(editor, FORM, amount="1", redirect_to="dividend_display").location.startswith(
        "/dividend_editor/"
    )


def test_an_order_cannot_be_changed_through_the_dividend_editor(app, book, editor):
    app.get(f"/dividend_editor/{book.scope.transactions().get(kind='buy').pk}/", status=404)
