import pytest

from stockmaniac.ledger.conflicts import ConflictError
from stockmaniac.ledger.models import Changeset
from stockmaniac.ledger.undoing import undo
from stockmaniac.ledger.writing import editing
from stockmaniac.plugins.news.models import Interest

BUYS = "date,type,symbol,quantity,price\n2024-01-02,buy,X,10,5\n2024-01-02,buy,Y,3,7"


def test_what_the_updater_has_attached_keeps_no_security(book, update):
    changeset = Changeset.objects.get(pk=book.load(BUYS).changeset)
    update()
    assert Interest.objects.count() == 2
    assert undo(book.scope, changeset).kept == []
    assert not book.scope.securities()


def test_transactions_that_were_undone_keep_no_security_and_return_only_with_it(book):
    first = Changeset.objects.get(pk=book.load(BUYS).changeset)
    fee = "date,type,symbol,amount\n2024-02-02,fee,X,3"
    second = undo(book.scope, Changeset.objects.get(pk=book.load(fee).changeset))
    undone = undo(book.scope, first)
    assert (undone.kept, list(book.scope.securities())) == ([], [])
    with pytest.raises(ConflictError, match="security has been deleted"):
        undo(book.scope, second.changeset)
    undo(book.scope, undone.changeset)
    undo(book.scope, second.changeset)
    assert book.scope.transactions().get(kind="fee").security.symbol == "X"


def test_a_row_deleted_by_hand_keeps_its_security_for_the_history(book):
    changeset = Changeset.objects.get(pk=book.load(BUYS).changeset)
    with editing(book.scope, "test") as edit:
        edit.delete(book.scope.transactions().get(security__symbol="X"))
    assert "X stays, as it is still used in: History." in undo(book.scope, changeset).kept


def test_a_security_that_stays_is_named_with_where_it_is_used(book):
    changeset = Changeset.objects.get(pk=book.load(BUYS).changeset)
    book.enter("2024-02-02 buy symbol=X quantity=1 price=5")
    book.closes("X", {"2024-02-02": 5})
    Interest.objects.create(security=book.security("Y"), keywords=["why"])
    assert undo(book.scope, changeset).kept == [
        "X stays, as it is still used in: Prices, Transactions.",
        "Y stays, as it is still used in: News.",
    ]
