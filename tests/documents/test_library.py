import io
import zipfile
from datetime import date

import pytest
from pypdf import PdfWriter

from stockmaniac.documents.models import Document
from stockmaniac.documents.targets import TARGET_KINDS, Target, TargetKind
from stockmaniac.ledger.tax_rules import TAX_YEAR_DAY, TAX_YEAR_MONTH
from stockmaniac.ledger.writing import editing
from stockmaniac.plugins.documents.demo import letter
from tests.support.documents import booked, keep, names, position, said, upload
from tests.support.files import picture
from tests.support.pages import errors, send, text


@pytest.fixture
def traded(book):
    book.enter(
        "2023-04-05 buy symbol=X quantity=10 price=20",
        "2023-04-06 buy symbol=Y quantity=1 price=5 portfolio=Other",
    )
    return book


def found(app, **filters):
    return sorted(names(app.get("/documents/", filters)))


def unzipped(answer):
    with zipfile.ZipFile(io.BytesIO(answer.body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_each_file_of_an_upload_is_judged_on_its_own(app, book):
    keep(book, "old.txt", b"known")
    page = app.get("/documents/")
    assert "each up to 100 MB" in text(page.html)
    files = {"Größe.txt": b"a", "b.png": picture(), "none.txt": b"", "copy.txt": b"known"}
    page = upload(page, files).follow()
    assert said(page) == (
        "“none.txt” was not stored. It is empty. | 2 documents are stored. | "
        "The same content was there already, and is not stored again: “old.txt”."
    )
    assert names(page) == ["b.png", "Größe.txt", "old.txt"]
    assert app.get(page.html.select_one(".document img")["src"]).content_type == "image/webp"


def test_a_name_keeps_its_quotation_marks(app):
    page = upload(app.get("/documents/"), {"Fund %22A%22 at 100%25.txt": b"a"}).follow()
    assert names(page) == ['Fund "A" at 100%25.txt']


def test_an_upload_needs_a_file(app):
    assert errors(upload(app.get("/documents/"), {})) == {"documents": "Choose one or more files."}


@pytest.mark.parametrize("size", [100, 3_000_000], ids=["in memory", "on disk"])
def test_a_cut_off_upload_is_named_and_leaves_nothing(app, size):
    token = app.get("/documents/").forms["upload_form"]["csrfmiddlewaretoken"].value
    files = [("documents", "a.txt", b"whole"), ("documents", "b.txt", bytes(size))]
    content_type, body = app.encode_multipart([("csrfmiddlewaretoken", token)], files)
    request = {"method": "POST", "body": body[:-80], "content_type": content_type}
    page = app.request("http://testserver/documents/", **request)
    assert "“b.txt” was not stored. Its upload was cut off" in errors(page)["documents"]
    assert not Document.objects.exists()


def test_a_search_covers_names_descriptions_and_the_text_of_pdfs(app, book, update):
    keep(book, "note.pdf", letter(["Bank", "Kapitalertragsteuer für Société 1,234.56"]))
    keep(book, "ÜBERSICHT.txt", b"a", description="Sold 100% at last")
    locked = PdfWriter(io.BytesIO(letter(["Société"])))
    locked.encrypt("secret")
    locked.write(file := io.BytesIO())
    keep(book, "locked.pdf", file.getvalue())
    keep(book, "broken.pdf", b"%PDF-1.4\n1 0 obj")
    assert "3 documents is still being read" in app.get("/documents/?q=a")
    update("documents")
    assert "still being read" not in app.get("/documents/?q=a")
    for words in ("societe", "STEUER", "1,234.56", '"note" bank'):
        assert found(app, q=words) == ["note.pdf"]
    for words in ("übersicht", "last sold", "%"):
        assert found(app, q=words) == ["ÜBERSICHT.txt"]
    assert found(app, q="bank sold") == found(app, q="_") == found(app, q="\0") == []


def test_filters(app, traded):
    keep(traded, "order.pdf", letter(["A"]), booked(traded, security__symbol="X"))
    keep(traded, "position.png", picture(), position(traded, "Y", "Other"))
    keep(traded, "loose.txt", b"a", day=date(2021, 1, 1))
    assert found(app, portfolio=traded.portfolio().pk) == found(app, type="pdf") == ["order.pdf"]
    assert found(app, security=traded.security("Y").pk) == ["position.png"]
    assert found(app, type="image") == ["position.png"]
    assert found(app, portfolio="none") == found(app, type="other") == ["loose.txt"]
    assert found(app, year=2021) == ["loose.txt"]
    assert found(app, year=2023) == ["order.pdf"]
    assert found(app, year="x") == []


def test_the_zip_of_a_tax_year_follows_the_users_own_year(app, traded):
    traded.user.preferences[TAX_YEAR_MONTH], traded.user.preferences[TAX_YEAR_DAY] = "4", 6
    keep(traded, "before.txt", b"1", booked(traded, security__symbol="X"))
    keep(traded, "Zürich?.txt", b"2", booked(traded, security__symbol="Y"))
    keep(traded, "zürich?.txt", b"3", day=date(2024, 4, 5))
    keep(traded, "after.txt", b"4", day=date(2024, 4, 6))
    page = app.get("/documents/?year=2023")
    assert page.html.select_one("#filter_year [selected]").text == "2023/24"
    assert unzipped(page.click("Zip all 2")) == {"zürich-.txt": b"3", "Zürich- (2).txt": b"2"}


def test_a_selection_is_zipped_assigned_or_deleted(app, traded):
    ticked = [keep(traded, name, name.encode()).pk for name in "ab"]
    keep(traded, "c", b"c")
    pane = f"/position_documents/?{traded.position('X')}"
    page = app.get(pane).click("Choose from the library")
    assert "Tick one" in said(send(page, "document_selection", "delete").follow())
    assert unzipped(send(page, "document_selection", "zip", selected=ticked)) == {
        "a": b"a",
        "b": b"b",
    }
    send(page, "document_selection", "assign")
    assert names(app.get(pane)) == ["b", "a"]
    assert names(send(page, "document_selection", "delete").follow()) == ["c"]


def test_a_document_is_renamed_and_deleted(app, book):
    keep(book, "scan001.txt", b"a")
    page = app.get("/documents/").click("scan001")
    assert list(errors(send(page, "document_form", name=" "))) == ["name"]
    send(page, "document_form", name="<b>Tax", description="Second try", day="2020-02-02")
    assert found(app, q="tax second", year=2020) == ["<b>Tax.txt"]
    assert found(app, q="scan001") == []
    send(page, "document_form", "delete")
    assert not Document.objects.exists()


def test_a_document_is_assigned_to_several_targets_and_outlives_them(app, traded):
    page = app.get(f"/documents/{keep(traded, 'a', b'a').pk}/")
    order = booked(traded, security__symbol="X")
    for target in (position(traded, "X"), order):
        page = send(page, "assign_form", target=str(target)).follow()
    assert text(page.html.select_one(".assignments")) == "X · Main × Buy, 5 Apr 2023 · X ×"
    page = send(page, "assignments", "remove").follow()
    stored = traded.scope.transactions().get(pk=order.ids[0])
    with editing(traded.scope, "test") as edit:
        edit.delete(stored)
    assert found(app, portfolio="none") == ["a"]
    stored.deleted = False
    with editing(traded.scope, "test") as edit:
        edit.save(stored)
    assert found(app, portfolio=traded.portfolio().pk) == ["a"]


def test_a_plugin_adds_a_kind_of_target(app, book, monkeypatch):
    monkeypatch.setattr(TARGET_KINDS, "_items", [])
    goals = TargetKind("goal", "Goals", lambda scope, ids: {(7,): "A house"}, lambda scope: [(7,)])
    TARGET_KINDS.add(goals, plugin="comments")
    document = keep(book, "a", b"a")
    send(app.get(f"/documents/{document.pk}/"), "assign_form", target="goal:7")
    assert document.assignments.get().target == Target.of("goal", 7)
    assert "A house" in app.get("/documents/")
    book.user.acl.filter(plugin="comments").delete()
    assert "A house" not in app.get("/documents/")
