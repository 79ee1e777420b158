"""Codes and signs in cells and headings say what currency a figure is in."""

from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from stockmaniac.accounts.account_settings import BASE_CURRENCY
from stockmaniac.ledger.models import OwnPrices, Transaction
from tests.support.books import has

NATIVE, FOREIGN = (
    "date;type;symbol;quantity;price;fee",
    "Date;Action;Ticker;Shares;Price;Commission",
)
both_readers = pytest.mark.parametrize("header", [NATIVE, FOREIGN])


def booked(*fields):
    rows = Transaction.objects.order_by("day", "pk").values_list(*fields)
    return [
        " ".join(f"{v.normalize():f}" if isinstance(v, Decimal) else v or "-" for v in row)
        for row in rows
    ]


@both_readers
@pytest.mark.parametrize(
    ("price", "currency"),
    [
        ("$12.50", "USD"),
        ("12.50 USD", "USD"),
        ("12,50 €", "EUR"),
        ("£12.50", "GBP"),
        ("CHF12.50", "CHF"),
        ("Fr. 12.50", "CHF"),
        ("C$12.50", "CAD"),
        ("$12.50 AUD", "AUD"),
        ("12,50 zł", "PLN"),
    ],
)
def test_a_sign_is_the_currency(book, header, price, currency):
    book.load(f"{header}\n2024-01-15;buy;X;2;{price};")
    assert booked("price", "currency") == [f"12.5 {currency}"]


@both_readers
@pytest.mark.parametrize(
    ("base", "symbol", "sign", "currency"),
    [
        ("CAD", "X", "$", "CAD"),
        ("AUD", "X", "$", "AUD"),
        ("EUR", "RY.TO", "$", "CAD"),
        ("CAD", "KNOWN", "$", "USD"),
        ("NOK", "X", "kr ", "NOK"),
        ("NOK", "VOLV-B.ST", "kr ", "SEK"),
    ],
)
def test_a_shared_sign_follows_the_security_and_then_the_user(
    book, header, base, symbol, sign, currency
):
    book.user.preferences[BASE_CURRENCY] = base
    book.load("symbol,currency\nKNOWN,USD")
    book.load(f"{header}\n2024-01-15;buy;{symbol};2;{sign}12.50;{sign}1.00")
    assert booked("currency", "security__currency") == [f"{currency} {currency}"]


@both_readers
def test_the_rows_currency_says_which_dollar(book, header):
    book.load(f"{header};currency\n2024-01-15;buy;X;2;$12.50;$1.00;AUD")
    assert booked("currency") == ["AUD"]


@both_readers
@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("$12.50;;EUR", r"is in \$ where EUR is expected"),
        ("12.50;£1.00;EUR", "is in GBP where EUR is expected"),
        ("12.50 USD;€1.00;", "is in EUR where USD is expected"),
        ("12.50 kr;;", "“kr” is not a currency code"),
    ],
)
def test_what_contradicts_or_stays_open_is_refused(book, header, cells, cause):
    with pytest.raises(ValidationError, match=f"line 2: .*{cause}"):
        book.load(f"{header};currency\n2024-01-15;buy;X;2;{cells}")


def test_native_headings_and_settled_amounts_count(book):
    book.load("date;type;symbol;quantity;Price ($);settled\n2024-01-15;buy;X;2;55;100,00 €")
    assert booked("price", "currency", "settled", "settled_currency") == ["55 USD 100 EUR"]


@pytest.mark.parametrize(
    "close", ["close\n2024-01-15,X,$125", "close,currency\n2024-01-15,X,125,USD"]
)
def test_closes_in_another_currency_are_converted(book, close):
    book.rates("EUR", "USD", {"2024-01-15": 1.25})
    book.enter("2024-01-10 buy symbol=X quantity=1 price=90")
    book.load(f"date,symbol,{close}")
    assert OwnPrices.objects.get().series.values.tolist() == [pytest.approx(100)]


@pytest.mark.parametrize(
    "table",
    [
        "Kurs;Währung;Wechselkurs;Gebühr EUR;Betrag EUR\n{};125,00;USD;1,25;4,00;804,00",
        "Kurs;Währung;Wechselkurs;Gebühr EUR;Betrag EUR\n{};125,00;USD;0,80;4,00;800,00",
        "Kurs;Gebühr;Betrag\n{};125,00 $;4,00 €;-804,00 €",
        "Kurs in $;Gebühr in $;Gesamt in €\n{};125,00;5,00;804,00",
    ],
)
def test_a_price_in_dollars_settled_in_euros(book, table):
    book.load("Datum;Typ;Name;Stück;" + table.format("15.01.2024;Kauf;X;8"))
    fields = "amount", "fee", "currency", "settled", "settled_currency"
    assert booked(*fields) == ["1000 5 USD 804 EUR"]


def test_an_amount_that_may_be_in_another_currency_is_refused(book):
    with pytest.raises(ValidationError, match="Amount is not quantity times price"):
        book.load("Date,Action,Ticker,Shares,Price,Amount\n2024-01-15,Buy,X,8,$125.00,800.00")


def test_dollars_are_not_settled_as_just_as_many_euros(book):
    with pytest.raises(ValidationError, match=r"Price is in \$ where EUR is expected"):
        book.load(f"{FOREIGN};Amount;Currency\n2024-01-15;Buy;X;8;$125.00;;1000.00;EUR")


def test_a_price_in_pence_with_a_fee_in_pounds(book):
    book.load("Date,Action,Ticker,Shares,Price (p),Commission\n2024-01-15,Buy,X,100,450,9.95")
    assert booked("price", "fee", "currency") == ["4.5 9.95 GBP"]


def test_positions_with_their_signs(book):
    book.rates("EUR", "USD", {"2024-01-15": 1.25})
    book.load("""
        Ticker,Shares,Avg cost,Current price,Market value
        X,10,€70.00,$100.00,"$1,000.00"
        Cash,,,,€500.00
    """)
    assert book.security("X").currency == "USD"
    has(book.held(), cost="700.00", value="800.00")
    has(book.holdings(), cash="500.00")
