import csv
import io
import json
import random
import tracemalloc
import zipfile
from datetime import date

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from python_calamine import CalamineWorkbook

from stockmaniac.accounts.account_settings import BASE_CURRENCY
from stockmaniac.accounts.models import User
from stockmaniac.documents import content
from stockmaniac.documents.assigning import assigned
from stockmaniac.documents.finding import reachable
from stockmaniac.documents.storing import store
from stockmaniac.importing.parts import EXPORT_PARTS, Outgoing
from stockmaniac.ledger import proposals
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.writing import editing
from stockmaniac.market.models import Listing, PublishedRates
from stockmaniac.plugins.exporter.everything import export
from stockmaniac.plugins.object_manager.models import PriceAddress
from tests.support.books import Book, command

NASTY = ["=1+1", "+49 30", "-", "@x", "'=quoted", "'plain", " lead", "\tTab", "Total", "#1", "NA"]
NASTY.append("<r>a & b</r>")  # as a spreadsheet marks up rich text
BUY = "2024-01-02 buy symbol=X quantity=10 price=5"


def exported(user):
    return b"".join(export(user, EXPORT_PARTS))


def rezipped(zip_, changes, folder=""):
    source = zipfile.ZipFile(io.BytesIO(zip_))
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            if (data := changes.get(name, source.read(name))) is not None:
                archive.writestr(folder + name, data)
    return out.getvalue()


def row_counts():
    return {model._meta.label: model.objects.count() for model in apps.get_models()}


def state(book):
    documents = list(reachable(book.scope).order_by("checksum"))
    targets = assigned(book.scope, documents)
    return {
        "holdings": book.holdings(),
        "earlier": book.holdings(f"{book.user.today.year - 3}-06-30"),
        "performance": book.performance(),
        "gains": book.report("gains"),
        "documents": [
            (
                d.name,
                d.day,
                d.description,
                b"".join(content.read(d)),
                sorted(targets[d.pk].values()),
            )
            for d in documents
        ],
        "parts": {p.name: len(list(p.write(Outgoing(book.scope)))) for p in EXPORT_PARTS},
    }


def test_the_demo_moves_to_an_empty_installation_whole(db, settings, tmp_path):
    settings.DEMO = True
    command("fill_demo")
    demo = Book(User.objects.get(username="demo"))
    before = state(demo)
    assert before["documents"]
    command("export", "--user", "demo", file := tmp_path / "all.zip")

    counts = row_counts()
    assert "Transactions: 0 added" in command("import", "--user", "demo", file)
    assert row_counts() == counts

    Security.objects.update(listing=None)
    Listing.objects.all().delete()
    PublishedRates.objects.all().delete()
    moved = Book(User.objects.add("moved", None))
    command("import", "--user", "moved", file)
    assert state(moved) == before

    counts = row_counts()
    command("import", "--user", "moved", file)
    assert row_counts() == counts


def test_its_own_export_adds_nothing_after_renaming_editing_and_deleting(book):
    book.enter(BUY, "2024-01-03 buy symbol=X quantity=1 price=6")
    zip_ = exported(book.user)
    portfolio, security = book.portfolio(), book.security("X")
    first, second = book.scope.transactions()
    portfolio.name, security.symbol, first.day = "Renamed", "Y", date(2023, 5, 5)
    with editing(book.scope, "test") as edit:
        for record in (portfolio, security, first):
            edit.save(record)
        edit.delete(second)
    counts = row_counts()
    outcome = book.load(zip_)
    assert (outcome.already_there, outcome.deleted_earlier, row_counts()) == (1, 1, counts)


def test_it_brings_back_a_deleted_portfolio(book):
    book.enter(BUY)
    zip_ = exported(book.user)
    with editing(book.scope, "test") as edit:
        edit.delete(book.portfolio())
    book.load(zip_)
    assert book.held()["quantity"] == "10"


def test_two_listings_of_one_isin_stay_two(book, outsider):
    book.enter(BUY, "2024-01-02 buy symbol=Y quantity=3 price=5")
    Security.objects.update(isin="US0378331005")
    other, zip_ = Book(outsider), exported(book.user)
    other.load(zip_)
    assert other.load(zip_).added == 0
    assert {p["symbol"]: p["quantity"] for p in other.holdings()["positions"]} == {
        "X": "10",
        "Y": "3",
    }


def test_dismissals_proposals_and_addresses_follow_the_new_ids(book, outsider):
    book.enter(
        "2024-01-02 sell symbol=X quantity=10 price=5", "2024-02-01 dividend symbol=X amount=3"
    )
    ids, day = (book.portfolio().pk, book.security("X").pk), date(2024, 1, 20)
    dividend = book.scope.transactions().get(kind="dividend")
    dividend.fingerprint = proposals.mark(day, "dividend", *ids)
    PriceAddress.objects.create(
        security_id=ids[1], url="https://a.example/p", price_field="p", currency="EUR"
    )
    with editing(book.scope, "test") as edit:
        edit.save(dividend)
        edit.dismiss(next(each.dismissal for each in book.concerns() if each.topic == "short"))
    other, zip_ = Book(outsider), exported(book.user)
    other.load(zip_)
    assert "short" not in [each.topic for each in other.concerns()]
    assert other.security("X").price_address.url == "https://a.example/p"
    assert other.load(zip_).added == 0
    other.enter("2024-02-02 dividend symbol=X amount=3.10")
    assert [str(t.amount) for t in other.scope.transactions().filter(kind="dividend")] == ["3.10"]


def test_only_an_empty_book_takes_the_settings(book, outsider, admin):
    book.user.preferences[BASE_CURRENCY] = "CHF"
    book.enter(BUY)
    zip_, used = exported(book.user), Book(admin)
    used.enter(BUY)
    used.load(zip_)
    Book(outsider).load(zip_, dry_run=True)
    assert (admin.base_currency, outsider.base_currency) == ("EUR", "EUR")
    Book(outsider).load(zip_)
    assert outsider.base_currency == "CHF"


@pytest.mark.parametrize("name", ["everything.zip", "transactions.csv", "transactions.xlsx"])
def test_text_is_no_formula_and_comes_back_unchanged(app, book, outsider, name):
    book.enter(*(f"{BUY}.{n} portfolio=P{n} fee=0.123456789012345678" for n in range(len(NASTY))))
    for text, transaction in zip(NASTY, book.scope.transactions().order_by("pk"), strict=True):
        transaction.note, transaction.portfolio.name = f'{text}, "a"\nb', text
        transaction.save()
        transaction.portfolio.save()
    Security.objects.update(symbol="=X")
    body = app.get(f"/exporter/{name}").body
    if name.endswith("xlsx"):
        assert b"<f>" not in zipfile.ZipFile(io.BytesIO(body)).read("xl/worksheets/sheet1.xml")
        assert (
            CalamineWorkbook.from_filelike(io.BytesIO(body))
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()[1][2]
            == "=1+1"
        )
    else:
        table = (
            zipfile.ZipFile(io.BytesIO(body)).read("transactions.csv") if "zip" in name else body
        )
        cells = [cell for row in csv.reader(io.StringIO(table.decode())) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t"))]
    (other := Book(outsider)).load(body)
    columns = "note", "portfolio__name", "security__symbol", "price", "fee"
    mine, theirs = (
        list(b.scope.transactions().order_by("pk").values_list(*columns)) for b in (book, other)
    )
    assert theirs == mine


def test_the_page_offers_one_portfolios_transactions(app, book):
    book.enter(BUY, "2024-01-02 buy symbol=Y quantity=1 price=5 portfolio=Other")
    form = app.get("/exporter/").forms["transactions_form"]
    form["portfolio"].select(text="Other")
    assert [row["symbol"] for row in csv.DictReader(io.StringIO(form.submit().text))] == ["Y"]


def test_a_newer_export_is_refused(book):
    newer = rezipped(exported(book.user), {"stockmaniac.json": json.dumps({"version": 2})})
    with pytest.raises(ValidationError, match="newer StockManiac"):
        book.load(newer)


def test_an_export_zipped_with_its_folder_is_read(book, outsider):
    book.enter(BUY)
    assert Book(outsider).load(rezipped(exported(book.user), {}, "export/")).added == 1


@pytest.mark.parametrize(
    "change",
    [
        {"transactions.csv": None},
        {"stockmaniac.json": "[]"},
        {"parts/time_tags.json": '[{"name": "x", "first": "soon", "last": null}]'},
        {"parts/comments.json": "[3]"},
        {"parts/groupings.json": "{"},
    ],
)
def test_a_damaged_export_books_nothing(book, outsider, change):
    book.enter(BUY)
    with pytest.raises(ValidationError):
        Book(outsider).load(rezipped(exported(book.user), change))
    assert not Book(outsider).scope.portfolios()


def test_a_damaged_document_is_named_and_fails_the_command(book, outsider, tmp_path):
    store(book.scope, "note.txt", io.BytesIO(b"true"))
    (file := tmp_path / "a.zip").write_bytes(
        rezipped(exported(book.user), {"documents/note.txt": "fake"})
    )
    with pytest.raises(CommandError, match="documents are missing"):
        command("import", "--user", "outsider", file)
    assert not reachable(Book(outsider).scope).filter(name="note.txt")


def test_documents_pass_in_pieces(book, outsider, tmp_path):
    store(book.scope, "scan.bin", io.BytesIO(random.Random(1).randbytes(24 * 2**20)))
    tracemalloc.start()
    command("export", "--user", "owner", file := tmp_path / "a.zip")
    command("import", "--user", "outsider", file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert reachable(Book(outsider).scope).get().size == 24 * 2**20
    assert peak < 20 * 2**20


@pytest.mark.parametrize(
    "name",
    [
        "avanza/isin-change.csv",
        "schwab/reinvestments-and-actions.csv",
        "wealthfolio-csv/activities.csv",
    ],
)
def test_a_brokers_file_adds_nothing_after_a_move(book, outsider, samples, name):
    file = (samples / "data/brokers" / name).read_bytes()
    book.load(file, skip_unknown=True)
    (moved := Book(outsider)).load(exported(book.user))
    assert moved.load(file, skip_unknown=True).added == 0
    assert moved.holdings() == book.holdings()
