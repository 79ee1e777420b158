import random
from contextlib import suppress

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError

from tests.support.books import command, has

# Each pays in 1000, buys 10 at 50 for a fee of 2, gets 20 less 5 in tax, and sells 4 at 60.
TABLES = {
    "English": """
        Date,Type,Ticker,Shares,Price,Fees,Tax,Amount
        2024-01-14,Deposit,,,,,,1000
        2024-01-15,Bought,X,10,50,2,,502
        2024-02-15,Cash Dividend,X,,,,5,15
        2024-03-15,Sold,X,4,60,,,
    """,
    "German": """
        Umsätze 2024
        Buchungstag;Valuta;Umsatzart;ISIN;Bezeichnung;Stück;Kurs;Gebühren;Steuern;Betrag (EUR)
        15.03.2024;17.03.2024;Verkauf;DE0005190003;BMW;-4;60,00;;;240,00
        15.02.2024;15.02.2024;Ausschüttung;DE0005190003;BMW;;;;-5,00;15,00
        15.01.2024;17.01.2024;Kauf;DE0005190003;BMW;10;50,00;-2,00;;-502,00
        14.01.2024;14.01.2024;Einzahlung;;;;;;;1.000,00
    """,
    "French": """
        Date d'opération;Opération;Valeur;Quantité;Cours;Frais;Impôts;Montant brut;Devise
        14/01/2024;Versement;;;;;;1 000,00;EUR
        15/01/2024;Achat comptant;Total;10;50,00;2,00;;500,00;EUR
        15/02/2024;Dividende;Total;;;;5,00;20,00;EUR
        15/03/2024;Vente comptant;Total;4;60,00;;;240,00;EUR
    """,
    "Spanish": """
        Fecha;Tipo;Símbolo;Títulos;Precio;Comisión;Retención;Importe neto
        14/01/2024;Ingreso;;;;;;1000
        15/01/2024;Compra;X;10;50;2;;502
        15/02/2024;Dividendo;X;;;;5;15
        15/03/2024;Venta;X;4;60;;;240
    """,
    "Italian": """
        Data;Operazione;Titolo;Quantità;Prezzo;Commissioni;Ritenuta;Importo
        14/01/2024;Versamento;;;;;;1000
        15/01/2024;Acquisto;Eni;10;50;2;;-500
        15/02/2024;Dividendo;Eni;;;;5;20
        15/03/2024;Vendita;Eni;4;60;;;240
    """,
    "Dutch": """
        Datum;Soort;Fonds;Aantal;Koers;Kosten;Bedrag;Valuta
        14-01-2024;Storting;;;;;1000;EUR
        15-01-2024;Aankoop;ASML;10;50;2;-502;EUR
        15-02-2024;Dividend;ASML;;;;20;EUR
        15-02-2024;Dividendbelasting;ASML;;;;-5;EUR
        15-03-2024;Verkoop;ASML;4;60;;240;EUR
    """,
}


@pytest.mark.parametrize("language", TABLES)
def test_usual_headings_and_types_need_no_help(book, language):
    book.load(TABLES[language])
    has(book.held(), quantity="6", cost="301.20")
    has(book.holdings(), cash="753.00")
    has(book.performance(), dividends="20.00", realized="39.20")
    assert book.load(TABLES[language]).added == 0


def test_without_a_type_the_sign_tells(book):
    book.load("Trade date,Symbol,Qty,Price\n2024-01-15,X,10,50\n2024-02-15,X,-4,60")
    has(book.held(), quantity="6", cost="300.00")


def test_columns_that_are_not_read_are_named(book):
    outcome = book.load("Trade date,B/S,Symbol,Qty,Price,Levy\n2024-01-15,S,X,10,50,1")
    assert "not read: Levy" in " ".join(outcome.remarks)
    assert book.held()["quantity"] == "-10"


@pytest.mark.parametrize(
    "table",
    [
        "Trade date,Irány,Symbol,Qty,Price\n2024-01-15,Eladás,X,10,50",
        "Mikor,Symbol,Qty,Price\n2024-01-15,X,10,50",
    ],
)
def test_a_column_that_could_change_the_meaning_is_asked_about(book, table):
    with pytest.raises(ValidationError, match="format is not known"):
        book.load(table)


def test_the_lots_in_a_list_of_positions_add_up(book):
    book.load("Ticker,Shares,Purchase price\nX,10,4\nX,30,8")
    has(book.held(), quantity="40", cost="280.00")


def test_the_command_is_told_once(book, tmp_path):
    table = "Mikor;Irány;Papír;Darab;Ár\n2024-01-15;Vétel;X;10;50\n2024-01-16;Hír;;;\n"
    (file := tmp_path / "a.csv").write_text(table)
    with pytest.raises(CommandError, match="--column"):
        command("import", "--user", "owner", file)
    roles = ("date=Mikor", "type=Irány", "symbol=Papír", "quantity=Darab", "price=Ár")
    options = [f"--column={each}" for each in roles]
    with pytest.raises(CommandError, match="line 2: The type “Vétel” is not known"):
        command("import", "--user", "owner", *options, file)
    command("import", "--user", "owner", *options, "--type=Vétel=buy", "--type=Hír=ignore", file)
    file.write_text(table.replace("01-15", "02-15"))
    assert "nothing to book in line 3" in command("import", "--user", "owner", file)
    assert book.held()["quantity"] == "20"


def test_mangled_tables_are_read_or_clearly_refused(book):
    chance = random.Random(7)
    junk = ["", ";", ",", "\n", '"', "-", "0", "9" * 30, "\0", "1e400", "NaN", "31.02.2024", "é"]
    for _ in range(200):
        text = chance.choice(
            [*TABLES.values(), "Ticker,Shares,Price,Currency\nX,1,5,EUR\nCash,3,,EUR"]
        )
        for _ in range(chance.randint(1, 4)):
            place = chance.randrange(len(text))
            text = text[:place] + chance.choice(junk) + text[place + chance.randint(0, 4) :]
        with suppress(ValidationError):
            book.load(text, dry_run=True, skip_unknown=True)
    assert not book.scope.portfolios()
