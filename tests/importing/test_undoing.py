from stockmaniac.ledger.models import Changeset
from stockmaniac.ledger.undoing import undo
from stockmaniac.plugins.news.models import Interest

BUYS = "date,type,symbol,quantity,price\n2024-01-02,buy,X,10,5\n2024-01-02,buy,Y,3,7"


def test_what_the_updater_has_attached_keeps_no_security(book, update):
    changeset = Changeset.objects.get(pk=book.load(BUYS).changeset)
    update()
    assert Interest.objects.count() == 2
    assert undo(book.scope, changeset).kept == []
    assert not book.scope.securities()


def test_a_security_that_stays_is_named_with_where_it_is_used(book):
    changeset = Changeset.objects.get(pk=book.load(BUYS).changeset)
    book.enter("2024-02-02 buy symbol=X quantity=1 price=5")
    book.closes("X", {"2024-02-02": 5})
    Interest.objects.create(security=book.security("Y"), keywords=["why"])
    assert undo(book.scope, changeset).kept == [
        "X stays, as it is still used in: Prices, Transactions.",
        "Y stays, as it is still used in: News.",
    ]
