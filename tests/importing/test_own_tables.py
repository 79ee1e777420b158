"""Tables that people keep by hand or get from a bank. Each figure is worked out from its rows."""

import pytest
from django.core.exceptions import ValidationError

from stockmaniac.importing.columns import Grid
from stockmaniac.importing.files import File
from stockmaniac.importing.models import TableRule
from stockmaniac.plugins.importer.forms import ColumnsForm
from tests.importing.test_currency_signs import booked
from tests.support.books import command, has

FIGURES = "kind", "quantity", "price", "amount", "fee", "tax", "currency"
TABLES = {
    "stamp duty and pence": (
        """
        Deal date,Buy/Sell,EPIC,No. of shares,Price (pence),Dealing charge,Stamp Duty,Total cost
        15 Jan 2024,Buy,LLOY,"2,000",45.5,£11.95,£4.55,£926.50
        20 Mar 2024,Sell,LLOY,500,52,£11.95,,£248.05
        """,
        ["buy 2000 0.455 910 11.95 4.55 GBP", "sell 500 0.52 260 11.95 - GBP"],
    ),
    "debit and credit": (
        """
        Datum;Buchungstext;Titel;Anzahl;Kurs;Courtage;Verrechnungssteuer;Soll CHF;Haben CHF;Saldo
        03.01.2024;Überweisung;;;;;;;5'000.00;5'000.00
        15.01.2024;Börsenkauf;Nestlé;20;Fr. 98.50;20.-;;1'990.00;;3'010.00
        24.04.2024;Dividende;Nestlé;;;;21.00;;39.00;3'049.00
        30.06.2024;Depotgebühr;;;;;;25.00;;3'024.00
        """,
        [
            "deposit - - 5000 - - CHF",
            "buy 20 98.5 1970 20 - CHF",
            "dividend - - 60 - 21 CHF",
            "fee - - 25 - - CHF",
        ],
    ),
    "crowns and a total": (
        """
        Datum;Händelse;ISIN;Antal;Pris;Courtage;Summa
        2024-01-15;Köp;SE0000115446;10;250,50 kr;39 kr;2 544,00 kr
        Totalt;;;;;39 kr;2 544,00 kr
        """,
        ["buy 10 250.5 2505 39 - SEK"],
    ),
    "a reinvestment that is the dividend too": (
        """
        Date,Type,Code,Units,Avg Price,Brokerage (inc GST),Net Value
        15/01/2024,B,VAS.AX,50,$93.00,$9.50,"$4,659.50"
        17/04/2024,DRP,VAS.AX,1,$95.00,,$95.00
        """,
        ["buy 50 93 4650 9.5 - AUD", "dividend - - 95 - - AUD", "buy 1 95 95 - - AUD"],
    ),
    "a reinvestment beside its dividend": (
        """
        Date,Action,Ticker,Shares,Price,Amount
        2/15/24,Div,X,,,$20.00
        2/16/24,Reinvest,X,0.5,$40.00,$20.00
        """,
        ["dividend - - 20 - - USD", "buy 0.5 40 20 - - USD"],
    ),
    "lots with their sales": (
        """
        Empresa;Fecha de compra;Nº acciones;Precio de compra;Comisión compra;Fecha de venta;Precio de venta;Comisión venta
        Iberdrola;15/01/2024;100;11,50;8;20/06/2024;12,10;7
        Inditex;16/02/2024;10;39,00;8;;;
        """,  # noqa: E501
        ["buy 100 11.5 - 8 - EUR", "buy 10 39 - 8 - EUR", "sell 100 12.1 - 7 - EUR"],
    ),
    "lots with today's prices": (
        """
        Ticker,Purchase Date,Shares,Cost per share,Price,Value
        X,1/16/2024,10,185.00,250.00,2500.00
        """,
        ["buy 10 185 - - - EUR"],
    ),
    "French coupons and custody": (
        """
        Date;Opération;Valeur;Quantité;Cours;Montant net
        15/01/2024;Achat;Orange;10;11,00;-110,00
        22/05/2024;Coupon;Orange;;;7,00
        21/06/2024;Droits de garde;;;;-12,00
        """,
        ["buy 10 11 110 - - EUR", "dividend - - 7 - - EUR", "fee - - 12 - - EUR"],
    ),
    "tax back on a loss": (
        """
        Datum;Art;Name;Nominal / Stück;Kurs;Provision;KapSt;SolZ;Betrag
        16.06.2024;Verkauf;X;5;150,00;4,90;-25,00;-1,37;771,47
        """,
        ["sell 5 150 750 4.9 -26.37 EUR"],
    ),
}


@pytest.mark.parametrize(("table", "expected"), TABLES.values(), ids=TABLES)
def test_it_is_read_without_help(book, table, expected):
    book.load(table)
    figures = [row.split() for row in booked(*FIGURES)]
    assert [" ".join("-" if each == "0" else each for each in row) for row in figures] == expected
    assert book.load(table).added == 0


@pytest.mark.parametrize(("bought", "gross"), [("505", "100"), ("500", "75"), ("-500", "75")])
def test_what_trades_prove_holds_for_the_column(book, bought, gross):
    book.load(f"""
        Datum;Art;Name;Stück;Kurs;Gebühren;Steuern;Betrag
        15.01.2024;Kauf;X;10;50;5;;{bought}
        15.05.2024;Dividende;X;;;;25;75
    """)
    assert booked("amount")[1] == gross


def test_a_column_that_is_both_gross_and_net_is_refused(book):
    with pytest.raises(ValidationError, match="line 4: Some amounts in this column include"):
        book.load("""
            Datum;Art;Name;Stück;Kurs;Gebühren;Steuern;Betrag
            15.01.2024;Kauf;X;10;50;5;;505
            16.01.2024;Kauf;X;10;50;5;;500
            15.05.2024;Dividende;X;;;;25;75
        """)


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Provision;Börsengebühr;KESt;Soli;Kirchensteuer;Quellensteuer", "3;3;20;1,1;1,6;7,3"),
        (
            "Gebühren;Provision;Börsengebühr;Steuern;KESt;Soli;Quellensteuer",
            "6;4;2;21,1;20;1,1;8,9",
        ),
        ("Provision;Gebühren gesamt;Soli;Steuern gesamt", "4;6;1,1;30"),
        ("Provision;Steuern;Gesamtkosten", "6;30;36"),
        ("Provision;Provision %;Steuern;Steuersatz", "6;1,2;30;25"),
    ],
)
def test_fees_and_taxes_add_up_and_a_total_counts_once(book, headings, cells):
    book.load(f"Datum;Art;Name;Stück;Kurs;{headings}\n15.01.2024;Verkauf;X;10;50;{cells}")
    assert booked("fee", "tax") == ["6 30"]


def test_a_table_that_is_native_but_for_its_commission(book):
    book.load("date,type,symbol,quantity,price,commission\n2024-01-15,buy,X,10,50,2")
    has(book.held(), cost="502.00")


def test_a_column_that_may_be_a_charge_is_asked_about(book):
    with pytest.raises(ValidationError, match="not clear what the column “Fee abroad” holds"):
        book.load("Date,Action,Ticker,Shares,Price,Fee abroad\n2024-01-15,Buy,X,10,50,2.50")


def test_several_fees_on_the_command_line_and_a_remembered_single_one(book, tmp_path):
    table = "Date,Action,Ticker,Shares,Price,A,B\n2024-01-15,Buy,X,10,50,1,2\n"
    (file := tmp_path / "a.csv").write_text(table)
    said = command("import", "--user", "owner", "--column=fee=A", "--column=fee=B", file)
    assert "--column fee=A --column fee=B" in said
    TableRule.objects.update(columns=TableRule.objects.get().columns | {"fee": "b"})
    file.write_text(table.replace("01-15", "02-15"))
    command("import", "--user", "owner", file)
    assert booked("fee") == ["3", "2"]


@pytest.mark.parametrize("total", ["Total,15555554,,,,", "Transactions Total,,,,50,checked"])
def test_a_total_is_no_row_whatever_stands_beside_it(book, total):
    book.load(f"Date,Ticker,Action,Shares,Price,Note\n2024-01-15,X,Buy,10,50,checked\n{total}")
    has(book.held(), cost="500.00")


def test_the_form_takes_several_fees_and_keeps_one_that_is_empty_so_far():
    table = b"Date,Action,Ticker,Shares,Price,A,B,Commission\n2024-01-15,Buy,X,10,50,1,2,"
    grid = Grid.of(File("a.csv", table))
    roles = ("date", "type", "symbol", "quantity", "price", "fee", "fee")
    form = ColumnsForm({f"column_{n}": role for n, role in enumerate(roles)}, grid, grid.proposal())
    assert form.is_valid()
    assert form.layout.headings_of("fee") == ["a", "b", "commission"]
