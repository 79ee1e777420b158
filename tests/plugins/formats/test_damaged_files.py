"""Whatever is done to a file, it is booked or clearly refused, and a refusal leaves nothing."""

import os
import random
import re

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction

from stockmaniac.ledger.models import Changeset, Portfolio, Security
from tests.importing.test_native_files import CLEAN, GERMAN, zipped
from tests.plugins.formats.files import ALL, REVOLUT
from tests.plugins.formats.test_other_layouts import SCHWAB_JSON, WORKPLACE_PLAN, ghostfolio
from tests.plugins.formats.test_share_changes import revolut
from tests.plugins.formats.test_spin_offs import named
from tests.support.workbooks import workbook

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "8"))
TEXTS = ALL | {
    "native": CLEAN,
    "german": GERMAN,
    "prices": "date,base,quote,rate\n2024-01-02,EUR,USD,1.1\n2024-01-03,EUR,USD,1.2\n",
    "split": revolut(10, 30, 104),
    "spin-off": named(40),
    "plan": WORKPLACE_PLAN,
    "Schwab's JSON": SCHWAB_JSON,
    "balances": ghostfolio(balances=[{"date": "2024-01-01", "value": 5}]),
    "one balance": ghostfolio(balance=5),
}
ODD = [
    *(
        "",
        "0",
        "-0",
        "-1",
        "1e99",
        "1e-99",
        "NaN",
        "inf",
        "9" * 29,
        "9" * 14,
        "0." + "0" * 20 + "1",
    ),
    *(
        "0001-01-01",
        "9999-12-31",
        "31.02.2024",
        "25:61",
        "²",
        "٣",
        "\0",
        '"',
        "<",
        "&",
        "..",
        "(",
        "1:0",
    ),
    *("\n", ",", ";", "%s", "x" * 300, "null", "[]", "{}", "GBX", "\\ud800", "$CASH", "Total"),
]


def damaged(text, chance):
    parts = re.split(r'([,;"<>\n])', text)
    for _ in range(chance.choice([1, 1, 2, 5])):
        place = chance.randrange(len(parts))
        match chance.randrange(8):
            case 0:
                del parts[place + 1 : place + chance.choice([2, 3, 10, 999])]
            case 1 | 2:
                parts[place] = chance.choice(parts)
            case _:
                words = [n for n, part in enumerate(parts) if re.search(r"\d", part)]
                parts[chance.choice(words or [place])] = chance.choice(ODD)
    return "".join(parts).encode()


def flipped(content, chance):
    changed = bytearray(content)
    for _ in range(chance.choice([1, 3])):
        changed[chance.randrange(len(changed))] = chance.randrange(256)
    return bytes(changed)


def assert_booked_or_refused(book, content, **options):
    with transaction.atomic():
        try:
            book.load(content, **options)
        except ValidationError:
            assert not any(model.objects.exists() for model in (Changeset, Portfolio, Security))
        transaction.set_rollback(True)


@pytest.mark.parametrize("name", TEXTS)
def test_damaged_text(book, name):
    chance = random.Random(name)
    for _ in range(ROUNDS):
        content = damaged(TEXTS[name], chance)
        assert_booked_or_refused(book, content, skip_unknown=chance.random() < 0.5)


@pytest.mark.parametrize(
    "content",
    [zipped(a=CLEAN), workbook([["date", "type", "amount"], [45000, "deposit", 1.5]])],
    ids=["zip", "xlsx"],
)
def test_damaged_archive(book, content):
    chance = random.Random(len(content))
    for _ in range(5 * ROUNDS):
        assert_booked_or_refused(book, flipped(content, chance))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<client>" + b"<a>" * 30_000, "nested more than"),
        (b"<OFX>" + b"<A>" * 200, "nested more than"),
        (b'{"activities": ' + b"[" * 100_000, "JSON cannot be read"),
        (b'<!DOCTYPE c [<!ENTITY a "b">]><client>&a;</client>', "XML cannot be read"),
        (ALL["OFX"][:400].encode(), "cut off"),
        (b"PORTFOLIO\x01\x02", "Save it there as XML"),
        (
            workbook([REVOLUT.split(",")], '<row r="999999"><c r="XFD999999"><v>1</v></c></row>'),
            "stray cell",
        ),
    ],
    ids=range(7),
)
def test_what_is_past_a_limit_or_not_whole_is_refused(book, content, cause):
    with pytest.raises(ValidationError, match=cause):
        book.load(content)
