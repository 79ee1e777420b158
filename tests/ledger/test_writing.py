from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date
from decimal import Decimal

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.http import Http404

from stockmaniac.accounting.series import Series
from stockmaniac.ledger.models import Book as Stamps
from stockmaniac.ledger.models import Change, Changeset, Transaction
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import AlreadyBookedError, StaleError, editing
from tests.support.books import Book, has

DAY = date(2024, 3, 4)


@pytest.fixture
def book(book):
    book.enter(f"{DAY} deposit amount=100", f"{DAY} buy symbol=X quantity=2 price=10")
    return book


def deposit(book, amount="5", **values):
    values.setdefault("portfolio", book.portfolio())
    return Transaction(kind="deposit", day=DAY, amount=Decimal(amount), currency="EUR", **values)


def test_a_change_is_logged_with_its_author_and_renews_the_stamp(book):
    stamp, order = Stamps.objects.get().stamp, Transaction.objects.get(kind="buy")
    order.quantity = Decimal(3)
    with editing(book.scope, "test") as edit:
        edit.save(order)
    (change,) = edit.changeset.changes.all()
    assert (edit.changeset.actor, change.table, change.row) == (book.user, "transaction", order.pk)
    assert (change.before["quantity"], change.after["quantity"]) == ("2", "3")
    assert Stamps.objects.get().stamp != stamp


def test_a_price_series_is_one_change_with_only_the_days_that_changed(book):
    book.closes("X", {"2024-03-04": 1, "2024-03-05": 2})
    book.closes("X", {"2024-03-04": 1, "2024-03-05": 3, "2024-03-06": 4})
    (change,) = Changeset.objects.latest("pk").changes.all()
    assert Series.unpack(change.points_before).values.tolist() == [2]
    assert Series.unpack(change.points_after).values.tolist() == [3, 4]


def test_one_refusal_keeps_nothing(book):
    logged = Change.objects.count()
    with pytest.raises(ValidationError), editing(book.scope, "test") as edit:
        list(map(edit.save, [deposit(book), deposit(book, "-1")]))
    has(book.holdings(), cash="80.00")
    assert Change.objects.count() == logged


def test_amounts_are_stored_exactly(book):
    with editing(book.scope, "test") as edit:
        edit.save(stored := deposit(book, "123456789012.123456789012345678"))
    stored.refresh_from_db()
    assert str(stored.amount) == "123456789012.123456789012345678"


def test_a_stale_record_is_refused(book):
    first, second = (Transaction.objects.get(kind="buy") for _ in range(2))
    first.note = "first"
    with editing(book.scope, "test") as edit:
        edit.save(first)
    with pytest.raises(StaleError), editing(book.scope, "test") as edit:
        edit.delete(second)


def test_a_deleted_transaction_keeps_its_row(book):
    with editing(book.scope, "test") as edit:
        edit.delete(Transaction.objects.get(kind="buy"))
    has(book.holdings(), cash="100.00", positions=[])
    assert Transaction.objects.get(kind="buy").deleted


def test_nothing_can_point_into_another_book(book, outsider):
    other = Book(outsider)
    other.enter(f"{DAY} deposit amount=1")
    fee = deposit(other, security=book.security("X"))
    fee.kind = "fee"
    for record in (
        deposit(book),
        fee,
        Transaction.objects.get(kind="buy"),
        book.portfolio(),
        book.security("X"),
    ):
        with pytest.raises(Http404), editing(other.scope, "test") as edit:
            edit.save(record)
    with pytest.raises(Http404), editing(other.scope, "test") as edit:
        edit.set_prices(book.security("X"), Series.from_dates({DAY: 1}))


def test_a_guest_writes_under_their_own_name_and_only_inside_the_scope(book, outsider):
    book.track_cash("Private")
    scope = Scope(outsider, book.user, frozenset({book.portfolio().pk}))
    with editing(scope, "test") as edit:
        edit.save(deposit(book))
    assert (edit.changeset.owner, edit.changeset.actor) == (book.user, outsider)
    with pytest.raises(Http404), editing(scope, "test") as edit:
        edit.save(deposit(book, portfolio=book.portfolio("Private")))
    with pytest.raises(PermissionDenied), editing(scope, "test") as edit:
        edit.set_prices(book.security("X"), Series.from_dates({DAY: 1}))


def test_a_scope_cannot_be_widened(book):
    assert book.scope.only([1]).only([1, 2]).portfolio_ids == {1}


@pytest.mark.django_db(transaction=True)
def test_many_writers_at_once_lose_nothing_and_one_token_books_once(book):
    def write(token):
        with suppress(AlreadyBookedError), editing(book.scope, "test", token=token) as edit:
            edit.save(deposit(book, "1"))
        book.holdings()
        connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, [f"token{number // 4}" for number in range(40)]))
    has(book.holdings(), cash="90.00")
