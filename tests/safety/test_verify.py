import pytest
from django.core.management import CommandError
from django.db import connection, transaction

from stockmaniac.documents import content
from stockmaniac.documents.storage_settings import FILE_CACHE
from tests.support.books import command
from tests.support.documents import configure, keep


@pytest.fixture
def filled(book):
    book.enter(
        "2024-03-04 buy symbol=X quantity=10 price=20",
        "2024-03-05 sell symbol=X quantity=3 price=21",
    )
    book.closes("X", {"2024-03-05": 21})
    configure(FILE_CACHE, value=True)
    assert b"".join(content.read(keep(book, "note.txt", b"words"))) == b"words"


def test_a_sound_installation_passes(filled):
    assert command("verify") == "All is well: 1 account, 2 transactions, 1 document.\n"


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("UPDATE documents_chunk SET packed = substr(packed, 2)", "“note.txt”, is damaged"),
        ("DELETE FROM documents_chunk", "“note.txt”, is damaged"),
        ("UPDATE documents_document SET size = 4, checksum = ''", "“note.txt”, is damaged"),
        ("UPDATE ledger_transaction SET price = '22'", "differs from the change log in: price"),
        ("UPDATE ledger_transaction SET quantity = '-1'", "quantity: This must be more than zero"),
        ("UPDATE ledger_transaction SET price = 'x'", "owner: the book holds a value that cannot"),
        ("DELETE FROM ledger_transaction WHERE kind = 'sell'", "missing from the book"),
        ("UPDATE ledger_ownprices SET packed = substr(packed, 2)", "ledger_ownprices is damaged"),
        ("UPDATE ledger_transaction SET security_id = 0", "ledger_security that is not there"),
    ],
)
def test_damage_is_found_and_named(filled, damage, finding):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(damage)
        with pytest.raises(CommandError, match=finding):
            command("verify")
        transaction.set_rollback(True)
