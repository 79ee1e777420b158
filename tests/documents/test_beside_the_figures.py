from datetime import date

import pytest

from stockmaniac.documents import file_cache
from stockmaniac.documents.models import Document
from stockmaniac.documents.storage_settings import FILE_CACHE
from stockmaniac.ledger.models import Share
from tests.support.books import Book
from tests.support.documents import booked, configure, keep, names, position, said, upload
from tests.support.files import picture


@pytest.fixture(autouse=True)
def _trades(book):
    book.enter(
        "2024-03-04 buy symbol=X quantity=10 price=20",
        "2024-03-05 buy symbol=Y quantity=1 price=5",
        "2024-03-06 buy symbol=X quantity=1 price=5 portfolio=Private",
    )


@pytest.fixture
def guest(visit, book, outsider):
    Share.objects.create(portfolio=book.portfolio(), guest=outsider, may_write=True)
    return visit(outsider)


def test_the_pane_shows_what_belongs_to_the_selection(app, book):
    pane = app.get(f"/position_documents/?{book.position('X')}")
    upload(pane, {"position": b"1"})
    upload(pane, {"order": b"2"}, target=str(booked(book, day="2024-03-04")))
    keep(book, "other security", b"3", position(book, "Y"))
    keep(book, "other portfolio", b"4", position(book, "X", "Private"))
    assert names(app.get(pane.request.url)) == ["position", "order"]
    assert len(names(app.get(f"/position_documents/?portfolio={book.portfolio().pk}"))) == 3
    assert len(names(app.get("/position_documents/"))) == 4


@pytest.mark.parametrize(
    ("editor", "values"),
    [("order_editor", {"quantity": "1", "price": "20"}), ("dividend_editor", {"amount": "5"})],
)
def test_files_come_with_a_transaction_once_however_often_it_is_sent(app, book, editor, values):
    form = app.get(f"/{editor}/?{book.position('X')}")
    for _ in range(2):
        answer = upload(form, {"note.txt": b"a"}, "transaction_form", day="2024-05-02", **values)
    document = Document.objects.get()
    assert document.day == document.assignments.get().transaction.day == date(2024, 5, 2)
    assert answer.follow().click("note.txt").body == b"a"


def test_a_refused_transaction_stores_no_file(app, book):
    page = upload(
        app.get(f"/dividend_editor/?{book.position('X')}"), {"a": b"a"}, "transaction_form"
    )
    assert "Choose them again" in page
    assert not Document.objects.exists()


def test_a_denied_plugin_adds_nothing_to_forms_and_lists(app, book):
    keep(book, "note.txt", b"a", booked(book, day="2024-03-04"))
    form = app.get(f"/dividend_editor/?{book.position('X')}")
    book.user.acl.filter(plugin="position_documents").delete()
    assert "note.txt" not in app.get("/order_display/")
    assert "drop_zone" not in app.get("/dividend_editor/")
    upload(form, {"b": b"b"}, "transaction_form", amount="5")
    assert Document.objects.count() == 1


@pytest.mark.parametrize("uses_cache", [False, True])
def test_guessing_ids_gets_another_user_nothing(app, book, visit, admin, uses_cache, request):
    request.addfinalizer(file_cache.discard)
    configure(FILE_CACHE, uses_cache)
    document = keep(book, "a.png", picture(), position(book, "X"))
    etag = app.get(f"/documents/{document.pk}/file/").headers["ETag"]
    assert file_cache.folder().exists() == uses_cache
    Book(admin).enter("2024-01-02 deposit amount=1")
    other = visit(admin)
    for plugin in ("documents", "position_documents"):
        for view in ("", "file/", "thumbnail/"):
            for query in ("", book.position("X"), f"portfolio={Book(admin).portfolio().pk}"):
                url = f"/{plugin}/{document.pk}/{view}?{query}"
                other.get(url, headers={"If-None-Match": etag}, status=404)
    other.get(f"/static/document_cache/{document.pk}/0", status=404)
    assert "1 document is stored" in said(
        upload(other.get("/documents/"), {"b": picture()}).follow()
    )
    form = other.get("/documents/").forms["document_selection"]
    form["selected"].force_value(True)
    fields = dict(form.submit_fields()) | {"selected": document.pk}
    for button in ("zip", "delete"):
        assert other.post(form.action, fields | {button: 1}).status_int == 302
    document.refresh_from_db()


def test_a_guest_sees_what_is_attached_to_the_portfolio_and_no_more(guest, book):
    book.enter("2024-04-01 transfer symbol=X quantity=1 portfolio=Private to_portfolio=Main")
    shown = keep(book, "shown", b"1", position(book, "X"), position(book, "X", "Private"))
    hidden = [
        keep(book, "hidden", b"2", position(book, "X", "Private")),
        keep(book, "hidden", b"3", booked(book, kind="transfer")),
        keep(book, "hidden", b"4"),
    ]
    here = f"portfolio={book.portfolio().pk}"
    page = guest.get(f"/position_documents/?{here}")
    assert (names(page), "Private" in page) == (["shown"], False)
    assert page.click("shown").body == b"1"
    assert not guest.get(f"/corporate_actions/?{book.position('X')}").html.select(".document_link")
    assert names(guest.get("/documents/")) == []
    for document in hidden:
        guest.get(f"/position_documents/{document.pk}/file/?{here}", status=404)
    Share.objects.all().delete()
    guest.get(f"/position_documents/{shown.pk}/file/?{here}", status=404)


def test_a_guests_upload_is_the_owners_and_tells_nothing_of_their_other_documents(guest, book):
    keep(book, "secret", b"same")
    page = upload(
        guest.get(f"/position_documents/?{book.position('X')}"), {"mine": b"same"}
    ).follow()
    assert (said(page), names(page)) == ("1 document is stored.", ["mine"])
    assert Document.objects.get(name="mine").owner == book.user


def test_a_guest_takes_back_only_their_own_upload_and_a_reader_sends_none(guest, book):
    owners = keep(book, "owners", b"1", position(book, "X"))
    page = upload(guest.get(f"/position_documents/?{book.position('X')}"), {"mine": b"2"}).follow()
    (button,) = page.html.select("button[name=remove]")
    fields = dict(page.forms["assignments"].submit_fields()) | {"remove": button["value"]}
    guest.post(f"/position_documents/{owners.pk}/remove/?{book.position('X')}", fields, status=403)
    assert names(guest.post(button["formaction"], fields).follow()) == ["owners"]
    Share.objects.update(may_write=False)
    assert "upload_form" not in guest.get(page.request.url).forms
    guest.post(page.request.url, fields, upload_files=[("documents", "a", b"3")], status=403)
