from threading import Event, Thread, Timer

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Book, Portfolio
from stockmaniac.site import warming
from stockmaniac.site.warming import warm_up
from stockmaniac.updater.models import WorkItem
from stockmaniac.updater.scheduler import Crew
from stockmaniac.updater.work import kinds_named
from tests.support.installation import PASSWORD

pytestmark = pytest.mark.django_db(transaction=True)  # warming closes its connection


@pytest.fixture(autouse=True)
def _however_slow_the_machine(monkeypatch):
    monkeypatch.setattr(warming, "SECONDS_TO_BEGIN", 600)


def forget_calculations():
    Book.objects.update(stamp=F("stamp") - 1, prices_stamp=F("prices_stamp") - 1)


def reads_prices(app):
    with CaptureQueriesContext(connection) as queries:
        assert "50.00" in app.get("/")
    return any('"packed"' in query["sql"] for query in queries)


def test_the_first_visit_finds_its_book_read(book, visit):
    book.enter("2024-01-02 buy symbol=X quantity=10 price=5")
    app = visit(book.user)
    for number in range(8):
        visit(User.objects.add(f"later{number}", PASSWORD))
    forget_calculations()
    assert reads_prices(app)
    forget_calculations()
    warm_up().join()
    assert not reads_prices(app)


def test_a_damaged_book_does_not_stop_the_start(book, outsider, visit, caplog):
    book.enter("2024-01-02 buy symbol=X quantity=10 price=5")
    Portfolio.objects.filter(owner=book.user).update(cost_method="rubbish")
    forget_calculations()
    warm_up().join()
    assert f"account {book.user.pk} could not be prepared" in caplog.text
    assert "Your first portfolio" in visit(outsider).get("/")


def test_only_its_owner_waits_for_a_book_that_takes_long(book, outsider, visit, monkeypatch):
    def slowly(request):
        begun.set()
        assert may_finish.wait(20)
        main_page(request)

    book.enter("2024-01-02 buy symbol=X quantity=10 price=5")
    other, own = visit(outsider), visit(book.user)
    assert other.get("/") and own.get("/")  # noqa: PT018 - both sign in, the owner last
    forget_calculations()
    begun, may_finish, main_page = Event(), Event(), warming.main_page
    monkeypatch.setattr(warming, "main_page", slowly)
    monkeypatch.setattr(warming, "SECONDS_TO_WAIT", 0)
    thread = warm_up()
    assert begun.wait(20)
    assert "Your first portfolio" in other.get("/")
    Timer(0.3, may_finish.set).start()
    assert not reads_prices(own)
    thread.join()


def test_background_work_waits_until_the_books_are_read():
    books_are_read = Event()
    (thread := Thread(target=books_are_read.wait, args=[20])).start()
    crew = Crew(kinds_named(["pruning"]), after=thread)
    crew.do_what_is_due()
    assert not WorkItem.objects.exists()
    books_are_read.set()
    thread.join()
    crew.do_what_is_due()
    assert WorkItem.objects.get().last_success
