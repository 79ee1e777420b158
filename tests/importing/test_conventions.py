"""The decimal mark and the order of a day are decided for each column."""

from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.dates import DateOrder
from stockmaniac.importing.problems import AmbiguousError
from stockmaniac.ledger.models import Transaction
from stockmaniac.notation.numbers import POINT
from tests.plugins.formats.files import ISIN, TRADING_212
from tests.support.books import has

HEADERS = ["date;type;symbol;quantity;price;amount", "Datum;Art;Ticker;Stück;Kurs;Betrag"]


def table(header, quantity, price, amount):
    return f"{header}\n2024-01-02;buy;X;{quantity};{price};\n2024-01-03;deposit;;;;{amount}"


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("amount", ["$2,000", "2,000"])
def test_other_columns_do_not_make_two_of_two_thousand(book, header, amount):
    with pytest.raises(AmbiguousError, match="2,000"):
        book.load(table(header, "1,5", "12,50", amount))
    book.load(table(header, "1,5", "12,50", amount), said=Conventions(POINT))
    has(book.held(), quantity="1.5", cost="18.75")
    assert Transaction.objects.get(kind="deposit").amount == 2000


@pytest.mark.parametrize("header", HEADERS)
def test_other_columns_settle_what_is_likely(book, header):
    book.load(table(header, "4,981", "12,50", "2.000 €"))
    assert Transaction.objects.get(kind="buy").quantity == Decimal("4.981")
    assert Transaction.objects.get(kind="deposit").amount == 2000


@pytest.mark.parametrize("header", HEADERS)
def test_columns_that_disagree_settle_nothing(book, header):
    with pytest.raises(AmbiguousError, match="4,981"):
        book.load(table(header, "4,981", "12,50", "20.5"))


def test_the_users_word_leaves_alone_a_file_that_is_not_in_doubt(book):
    rows = [f"date,type,amount\n{day},deposit,5" for day in ("03/04/2024", "12/31/2024")]
    book.load(*rows, said=Conventions(dates=DateOrder.DAY_FIRST))
    days = Transaction.objects.order_by("day").values_list("day", flat=True)
    assert list(map(str, days)) == ["2024-04-03", "2024-12-31"]


def test_a_long_list_keeps_its_conventions_and_its_clashes_are_found(book):
    rows = ["date;symbol;close", "31/01/2024;X;1,5", *["01/02/2024;X;2,500"] * 120_000]
    book.load("symbol,currency\nX,EUR", "\n".join(rows))
    assert list(book.security("X").own_prices.get().series.values) == [1.5, 2.5]
    with pytest.raises(ValidationError, match="line 2: A later line gives another close"):
        book.load("\n".join([*rows, "31/01/2024;X;9,5"]))


def test_a_column_is_named_as_the_file_spells_it(book):
    row = f"Market buy,2024-02-02 10:00:00,{ISIN},X,X,2,much,EUR,100.00,EUR,,,,"
    with pytest.raises(ValidationError, match="Price / share “much” is not a number"):
        book.load(f"{TRADING_212}\n{row}")
