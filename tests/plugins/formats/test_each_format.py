import csv
import io
import re
from datetime import date
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from stockmaniac.accounts.models import User
from stockmaniac.categories.groupings import assigned_weights, own_grouping, targets_of
from stockmaniac.ledger.models import Transaction
from tests.importing.test_native_files import zipped
from tests.plugins.formats.files import (
    ALL,
    DEGIRO,
    ISIN,
    OTHERS,
    SCHWAB,
    WHOLE_ACCOUNTS,
    YAHOO,
    flex,
)
from tests.support.books import Book, command, has
from tests.support.installation import PASSWORD
from tests.support.workbooks import workbook

PERFORMANCE_XML = ALL["Portfolio Performance: XML"]


def reporting_in(currency):
    command_line = "adduser", "investor", "--currency", currency
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STOCKMANIAC_PASSWORD", PASSWORD)
        command(*command_line)
    return Book(User.objects.get(username="investor"))


@pytest.mark.parametrize("name", WHOLE_ACCOUNTS)
def test_cash_fee_and_tax_arrive_with_the_shares(book, name):
    outcome = book.load(WHOLE_ACCOUNTS[name])
    assert (outcome.formats, outcome.differences) == ({"file1": name.partition(":")[0]}, [])
    report = book.holdings()
    assert [each["quantity"] for each in report["positions"]] == ["10"]
    assert [each["amount"] for each in report["accounts"]] == ["1012.00"]
    purchase, dividend = (Transaction.objects.get(kind=kind) for kind in ("buy", "dividend"))
    assert (purchase.day, purchase.fee / (purchase.quantity * purchase.price)) == (
        date(2024, 2, 2),
        Decimal("0.005"),
    )
    assert (dividend.day, dividend.amount, dividend.tax) == (date(2024, 3, 5), 20, 3)
    assert book.load(WHOLE_ACCOUNTS[name]).added == 0


@pytest.mark.parametrize("name", OTHERS)
def test_the_other_layouts(db, name):
    text, (currency, cost, cash) = OTHERS[name]
    book = reporting_in(currency)
    outcome = book.load(text)
    assert (outcome.formats, outcome.differences) == ({"file1": name.partition(":")[0]}, [])
    has(book.held(), quantity="10", cost=cost)
    has(book.holdings(), cash=cash)
    assert book.load(text).added == 0


@pytest.mark.parametrize("name", ["Schwab", "DEGIRO", "eToro", "Vanguard"])
def test_a_file_saved_again_is_the_same_file(book, name):
    rows = list(csv.reader(io.StringIO(ALL[name])))
    csv.writer(tabbed := io.StringIO(), delimiter="\t").writerows([["My account"], [], *rows])
    added = book.load(workbook(rows)).added
    assert book.load(tabbed.getvalue().encode("utf-16")).already_there == added
    assert book.load(ALL[name]).already_there == added > 0


def test_days_in_another_spelling_than_the_formats_own_are_not_guessed(book):
    resaved = re.sub(r"2024-(..)-(..)", r"\1/\2/2024", ALL["Scalable Capital"])
    with pytest.raises(ValidationError, match="--date-order"):
        book.load(resaved)


def test_an_unknown_row_stops_the_import_and_is_named(book):
    with pytest.raises(ValidationError, match="line 2: The type “Teleport” is not known"):
        book.load(f"{SCHWAB}\n03/05/2024,Teleport,ACME,ACME INC,1,,,")


def test_the_command_names_the_format_what_it_passed_over_and_what_differs(book, tmp_path):
    (path := tmp_path / "a").write_text(ALL["DEGIRO"].replace('"1012,00"', '"1512,00"'), "utf-8")
    output = command("import", "--user", "owner", "--portfolio", "Mine", path)
    assert "read as DEGIRO" in output
    assert "nothing to book in line 4: moved within the account" in output
    assert "Differs: Mine, 5 Mar 2024: the file states 1,512.00 EUR, the book 1,012.00." in output


def test_the_fills_of_an_order_share_its_fee_and_its_exchange(book):
    row = "02-02-2024,10:00,02-02-2024,ACME," + ISIN + ',"{}",,{},"{}",,,a1'
    legs = [
        ("Währungswechsel (Einbuchung)", "USD", "5000,00"),
        ("Währungswechsel (Ausbuchung)", "EUR", "-4000,00"),
        ("Transaktionsgebühr", "EUR", "-4,00"),
        ("Kauf 1.000 500 Corp@3,750 USD", "USD", "-3750,00"),
        ("Kauf 250 500 Corp@5 USD", "USD", "-1250,00"),
    ]
    book.load("\n".join([DEGIRO, *(row.format(*leg) for leg in legs)]))
    fills = Transaction.objects.order_by("pk").values_list("quantity", "price", "settled")
    assert list(fills) == [(250, 5, 1001), (1000, Decimal("3.75"), 3003)]


def test_both_of_degiros_files_book_a_trade_once(book):
    book.load(ALL["DEGIRO"], ALL["DEGIRO: transactions"])
    has(book.held(), quantity="10")


def test_a_currency_trade_is_an_exchange_with_its_own_commission(book):
    book.load(
        flex("""<CashTransactions><CashTransaction currency="EUR" type="Deposits/Withdrawals"
        dateTime="20240201" amount="1000"/></CashTransactions><Trades><Trade assetCategory="CASH"
        symbol="EUR.USD" currency="USD" tradeDate="20240202" quantity="-800" tradePrice="1.25"
        ibCommission="-2" ibCommissionCurrency="EUR"/></Trades>""")
    )
    assert [(a["currency"], a["amount"]) for a in book.holdings()["accounts"]] == [
        ("EUR", "198.00"),
        ("USD", "1000.00"),
    ]


def test_bonds_and_options_are_valued_by_their_multipliers_and_a_redemption_is_a_sale(db):
    book = reporting_in("USD")
    book.load(f"""{SCHWAB}
06/03/2024,Full Redemption Adj,912000AA1,US TREASURY BILL,,,,$1000.00
06/03/2024,Full Redemption,912000AA1,US TREASURY BILL,-1000,,,
02/02/2024,Buy to Open,ACME 12/20/2024 50.00 C,CALL ACME $50,2,$1.50,,-$300.00
02/02/2024,Buy,912000AA1,US TREASURY BILL,1000,$98.00,,-$980.00""")
    has(book.holdings("2024-03-01"), value="1280.00")
    has(book.performance("2024-06-30"), realized="20.00")


def test_a_lot_without_a_day_is_known_again_in_a_later_export(book):
    added = [book.load(f"{YAHOO}\nACME.DE,9,2024/06/{day},,5,10,,").added for day in (27, 28)]
    assert added == [1, 0]
    has(book.held(), cost="50.00", value="90.00")


def test_portfolio_performance_brings_its_prices_and_categories_also_zipped(book):
    book.load(zipped(**{"data.xml": PERFORMANCE_XML}))
    has(book.held(), portfolio="Depot", value="1100.00")
    regions = own_grouping(book.user, "Regions")
    assert list(assigned_weights(regions).values()) == [{"America › US": Decimal("0.75")}]
    assert targets_of(regions) == {"America › US": Decimal("0.4")}


@pytest.mark.parametrize("marker", ["STOCK_SPLIT", "NOTE"])
def test_fetching_splits_changes_no_value_of_portfolio_performance(book, market, update, marker):
    book.load(PERFORMANCE_XML.replace("STOCK_SPLIT", marker))
    closes = {date(2024, 2, 2): 200, date(2024, 4, 30): 110, date(2024, 6, 3): 22}
    splits = {date(2024, 3, 1): (2, 1), date(2024, 6, 3): (5, 1)}
    market.add("ACME", closes, currency="EUR", splits=splits)
    book.link("ACME")
    update("quotes")
    days = "2024-02-02", "2024-03-01", "2024-04-30", "2024-06-03"
    assert [book.held(day)["value"] for day in days] == ["1000.00", "1000.00", "1100.00", "1100.00"]
    # The file knew of the first split, but not of the second.
    has(book.held(), quantity="50", cost="1005.00")


def test_transfers_between_the_accounts_of_portfolio_performance(book):
    def booking(kind, amount, more=""):
        return f"<t><date>2024-05-02</date><type>{kind}</type><amount>{amount}</amount>{more}</t>"

    def transfer(kind, more):
        return booking(kind, 10000, f"<crossEntry>{more}</crossEntry>")

    shares = '<security reference="2"/><shares>400000000</shares>'
    paid_to_first = '<crossEntry><account reference="3"/></crossEntry>'
    second_depot = f"""<portfolio id="8"><name>Second</name><referenceAccount reference="3"/>
        <transactions>{booking("TRANSFER_IN", 44000, shares + "<crossEntry/>")}
        {booking("SELL", 11000, shares.replace("4", "1") + paid_to_first)}
        </transactions></portfolio>"""
    dollars = f"""<account id="7"><name>Dollars</name><currencyCode>USD</currencyCode>
        <transactions>{transfer("TRANSFER_IN", "")}</transactions></account>"""
    sent = '<accountTo reference="7"/><transactionTo><amount>12500</amount></transactionTo>'
    moved = booking(
        "TRANSFER_OUT", 44000, shares + '<crossEntry><portfolioTo reference="8"/></crossEntry>'
    )
    book.load(
        PERFORMANCE_XML.replace("</portfolios>", second_depot + "</portfolios>")
        .replace(
            "</transactions></account>",
            f"{transfer('TRANSFER_OUT', sent)}</transactions></account>{dollars}",
        )
        .replace("</portfolio-transaction>", "</portfolio-transaction>" + moved)
    )
    report = book.holdings()
    assert [(p["portfolio"], p["quantity"], p["cost"]) for p in report["positions"]] == [
        ("Depot", "6", "603.00"),
        ("Second", "3", "301.50"),
    ]
    assert [(a["portfolio"], a["amount"]) for a in report["accounts"]] == [
        ("Depot", "1022.00"),
        ("Dollars", "125.00"),
    ]
