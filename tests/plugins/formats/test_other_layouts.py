"""Languages, sections and types of row that the usual file of a format does not have."""

import json

import pytest
from django.core.exceptions import ValidationError

from stockmaniac.ledger.models import Transaction
from tests.plugins.formats.files import ALL, ISIN, SCHWAB
from tests.plugins.formats.test_each_format import reporting_in
from tests.support.books import has


def booked():
    return [(t.kind, t.amount or t.quantity) for t in Transaction.objects.order_by("day", "pk")]


def cash(book):
    return {each["currency"]: each["amount"] for each in book.holdings()["accounts"]}


@pytest.mark.parametrize(
    ("header", "types"),
    [
        (
            (
                "Datum;Type;Waarde;Transactievaluta;Brutobedrag;Valuta brutobedrag;Wisselkoers;"
                "Kosten;Belastingen;Aandelen;ISIN;WKN;Tickersymbool;Naam effect;Opmerking"
            ),
            "Storting;Koop;Levering (uitgaand);Rentekosten",
        ),
        (
            (
                "Date;Type;Valeur;Devise de l'opération;Montant brut;Montant brut en devise;"
                "Taux de change;Frais;Impôts / Taxes;Parts;ISIN;WKN;Symbole boursier;"
                "Nom du titre;Note"
            ),
            "Dépôt;Achat;Distribution (Sortante);Frais d'Intérêts",
        ),
        (
            (
                "Fecha;Tipo;Valor;Moneda de la transaccioón;Cantidad bruta;"
                "Cantidad bruta de moneda;Tipo de cambio;Comisiones;Impuestos;Acciones;ISIN;WKN;"
                "Símbolo del Ticker;Nombre del activo;Nota"
            ),
            "Depósito;Compra;Entrega (Salida);Cargo intereses",
        ),
        (
            (
                "Data;Tipo;Valor;Moeda da Transação;Valor Bruto;Valor Bruto em Moeda;"
                "Taxa de Câmbio;Taxas;Impostos;Quantidade;ISIN;WKN;Símbolo da Ação;"
                "Nome do Ativo;Nota"
            ),
            "Depósito;Comprar;Entrega (Outbound);Encargos de Juros",
        ),
        (
            "Data;Typ;C;D;E;F;G;H;I;J;ISIN;WKN;M;N;O",
            "Depozyt;Kup;Dostawa (Wychodząca);Opłata procentowa",
        ),
    ],
    ids=["nl", "fr", "es", "pt", "pl"],
)
def test_portfolio_performance_in_other_languages(book, header, types):
    rows = f"""{header}
2024-01-02;{{}};2.000,00;EUR;;;;;;;;;;;
2024-01-03;{{}};-1.005,00;EUR;;;;5,00;;10;{ISIN};;ACME;Acme;
2024-01-04;{{}};440,00;EUR;;;;;;4;{ISIN};;ACME;Acme;
2024-01-05;{{}};-3,00;EUR;;;;;;;;;;;"""
    book.load(rows.format(*types.split(";")))
    has(book.held(), name="Acme", quantity="6", cost="603.00")
    assert cash(book) == {"EUR": "992.00"}


ACTIVITY = """\
{trades},Header,DataDiscriminator,{trade_columns}
{trades},Data,Order,Aktien,EUR,ACME,"2024-02-02, 10:00:00",10,100,-1000,-5
{deposits},Header,{cash_columns}
{deposits},Data,EUR,2024-02-01,Bank,2000
{deposits},Data,{total},,,2000
{dividends},Header,{cash_columns}
{dividends},Data,EUR,2024-03-05,ACME(US0378331005) 2 EUR,20
{taxes},Header,{cash_columns}
{taxes},Data,EUR,2024-03-05,ACME(US0378331005) 2 EUR,-3"""
PARTS = "trades", "deposits", "dividends", "taxes", "total", "trade_columns", "cash_columns"


@pytest.mark.parametrize(
    "words",
    [
        (
            "Transaktionen|Einzahlungen & Auszahlungen|Dividenden|Quellensteuer|Gesamt|"
            "Vermögenswertkategorie,Währung,Symbol,Datum/Zeit,Menge,T.-Kurs,Erlös,Prov./Gebühr|"
            "Währung,Datum,Beschreibung,Betrag"
        ),
        (
            "Transactions|Dépôts et retraits|Dividendes|Retenues d'impôts|Total|"
            "Catégorie d'actifs,Devise,Symbole,Date/Heure,Quantité,Prix trans.,Produit,Comm/Tarif|"
            "Devise,Date,Description,Montant"
        ),
        (
            "Operaciones|Depósitos y retiradas|Dividendos|Retención de impuestos|Total|"
            "Categoría de activo,Divisa,Símbolo,Fecha/Hora,Cantidad,Precio trans.,Productos,"
            "Tarifa/com.|Divisa,Fecha,Descripción,Cantidad"
        ),
    ],
    ids=["de", "fr", "es"],
)
def test_an_activity_statement_in_other_languages(book, words):
    book.load(ACTIVITY.format(**dict(zip(PARTS, words.split("|"), strict=True))))
    has(book.held(), quantity="10", cost="1005.00")
    assert cash(book) == {"EUR": "1012.00"}


def test_an_activity_statement_in_an_unknown_language_is_refused(book):
    with pytest.raises(ValidationError, match=r"“Ügyletek” is not known\. Download"):
        book.load("Ügyletek,Header,DataDiscriminator,Deviza\nÜgyletek,Data,Order,USD")


SCHWAB_ROW = "02/05/2024 as of 02/02/2024,Buy,ACME,ACME INC,10,$100.00,$5.00,-$1005.00"
SCHWAB_JSON = json.dumps(
    {"BrokerageTransactions": [dict(zip(SCHWAB.split(","), SCHWAB_ROW.split(","), strict=True))]}
)


def test_schwabs_json_is_the_same_history_as_its_csv(db):
    book = reporting_in("USD")
    book.load(SCHWAB_JSON)
    has(book.held("2024-02-02"), quantity="10", cost="1005.00")
    assert book.load(f"{SCHWAB}\n{SCHWAB_ROW}").already_there == 1


def test_schwabs_rarer_actions(book):
    book.load(f"""{SCHWAB}
02/06/2024,Auto S1 Debit,,TRANSFER,,,,-$50.00
02/05/2024,Ret Cap Reinvest,ACME,ACME INC,,,,$7.00
02/04/2024,Reinvestment Adj,ACME,ACME INC,-0.5,$10.00,,$5.00
02/03/2024,Received,ACME,ACME INC,3,,,""")
    assert booked() == [("deliver_in", 3), ("sell", 5), ("capital_return", 7), ("withdrawal", 50)]


WORKPLACE_PLAN = """\
Plan Number,Plan Name,Fund Name,Shares,Price,Total Value,
7,Works,Target Fund,10.5,20.00,210.00,

Account Number,Trade Date,Run Date,Transaction Activity,Transaction Description,\
Investment Name,Share Price,Transaction Shares,Dollar Amount,
7,03/20/2024,03/21/2024,3,Fee,Target Fund,20.00,-0.5,-10.00,
7,02/20/2024,02/21/2024,2,Dividends on Equity Investments,Target Fund,20.00,1,20.00,
7,01/20/2024,01/21/2024,1,Plan Contribution,Target Fund,20.00,10,200.00,"""


def test_vanguards_workplace_plan(db):
    book = reporting_in("USD")
    outcome = book.load(WORKPLACE_PLAN)
    assert outcome.differences == []
    has(book.holdings(), value="210.00", cash="0.00")
    has(book.performance(), net_flows="200.00", dividends="20.00")


def test_swissquotes_coins_come_and_go_without_cash(book):
    book.load("""\
Datum;Auftrag #;Transaktionen;Symbol;Name;ISIN;Anzahl;Stückpreis;Kosten;Nettobetrag;Währung
14-02-2024 10:00:00;0;Crypto Withdrawal;BTC;Bitcoin;;0.2;0.00;0.00;0.00;EUR
13-02-2024 10:00:00;0;Crypto Deposit;BTC;Bitcoin;;0.5;0.00;0.00;0.00;EUR""")
    has(book.held(), quantity="0.3")


def ghostfolio(**account):
    buy = {"accountId": "a", "type": "BUY", "symbol": "ACME", "quantity": 10, "unitPrice": 100}
    return json.dumps(
        {
            "meta": {"date": "2024-06-30T10:00:00.000Z"},
            "accounts": [{"id": "a", "name": "Bank", "currency": "EUR"} | account],
            "activities": [buy | {"currency": "EUR", "date": "2024-02-02T00:00:00.000Z"}],
        }
    )


def test_ghostfolios_balances_are_booked_beside_the_account(book):
    values = {"2024-01-01": 500, "2024-05-01": 200, "2024-03-01": 800}
    file = ghostfolio(balances=[{"date": day, "value": value} for day, value in values.items()])
    assert book.load(file, portfolio="Mine").differences == []
    assert [book.holdings(day)["cash"] for day in values] == ["500.00", "200.00", "800.00"]
    has(book.performance(), end_value="1200.00", net_flows="1200.00")
    assert [each.name for each in book.scope.portfolios()] == ["Mine", "Mine (cash)"]
    assert book.load(file).added == 0


@pytest.mark.parametrize(("balance", "portfolios"), [(250.5, 2), (0, 1)])
def test_an_older_export_of_ghostfolio_has_one_balance(book, balance, portfolios):
    book.load(ghostfolio(balance=balance))
    assert (book.holdings()["cash"], len(book.scope.portfolios())) == (f"{balance:.2f}", portfolios)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("Interactive Brokers: Activity Statement", ",Data,", ",data,"),
        ("DEGIRO: transactions", "Order ID", "Order ID,Remarks"),
    ],
)
def test_small_changes_by_hand_lose_no_row(book, name, old, new):
    added = book.load(ALL[name]).added
    assert book.load(ALL[name].replace(old, new)).already_there == added


def test_a_formats_habit_alone_does_not_make_one_of_a_thousand(book):
    with pytest.raises(ValidationError, match="“1,000” is ambiguous"):
        book.load(f"date;shares;type;assettype;identifier;amount\n02.02.2024;10;Buy;;{ISIN};1,000")


def test_an_activity_of_ghostfolio_needs_its_price(book):
    with pytest.raises(ValidationError, match="unitPrice is missing"):
        book.load(ghostfolio().replace('"unitPrice": 100', '"unitPrice": null'))
