import pytest

from stockmaniac.importing.choices import Choices, Everything
from stockmaniac.importing.outcome import Status
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.writing import editing
from tests.support.books import command, has

BANK = "Datum;Art;Konto;Ticker;Stück;Kurs;Betrag;Steuer\n"
BUY = "2024-01-15 buy symbol=X quantity=10 price=50"


def typed(book, *lines):
    book.enter(*lines)
    Transaction.objects.update(fingerprint="", imported_from="")


@pytest.mark.parametrize(
    ("there", "row", "is_duplicate"),
    [
        (BUY, "17.01.2024;Kauf;Main;X;10;50,20;;", True),
        (BUY, "15.01.2024;Kauf;Main;X;40;12,50;;", True),
        (BUY, "25.01.2024;Kauf;Main;X;10;50,00;;", False),
        (BUY, "15.01.2024;Kauf;Main;X;11;50,00;;", False),
        (BUY, "15.01.2024;Kauf;Main;X;10;56,00;;", False),
        (BUY, "15.01.2024;Verkauf;Main;X;10;50,00;;", False),
        (BUY, "16.01.2024;Kauf;Spouse;X;10;50,00;;", False),
        ("2024-03-14 dividend symbol=X amount=75", "15.03.2024;Dividende;Main;X;;;100;25", True),
        ("2024-03-14 deposit amount=100", "15.03.2024;Einzahlung;Main;;;;100;", True),
        ("2024-03-14 deposit amount=100", "15.03.2024;Einzahlung;Main;;;;101;", False),
    ],
)
def test_a_row_like_a_typed_one_is_held_back(book, there, row, is_duplicate):
    typed(book, there)
    assert book.load(BANK + row).added == (0 if is_duplicate else 1)
    assert book.load(BANK + row).added == 0


def test_one_typed_purchase_stands_for_one_row_only(book):
    typed(book, BUY)
    rows = BANK + "14.01.2024;Kauf;Main;X;10;50,00;;\n15.01.2024;Kauf;Main;X;10;50,00;;"
    assert [line.status for line in book.load(rows).lines] == [Status.NEW, Status.DUPLICATE]
    assert book.load(rows).added == 0


def test_like_rows_of_one_source_are_not_duplicates(book):
    book.load(BANK + "15.01.2024;Kauf;Main;X;10;50,00;;")
    assert book.load(BANK + "16.01.2024;Kauf;Main;X;10;50,00;;").added == 1


def test_the_same_account_under_another_name_is_noticed(book):
    book.enter(BUY, "2024-03-14 dividend symbol=X amount=7")
    outcome = book.load(
        BANK + "15.01.2024;Kauf;Bank;X;10;50,00;;\n15.03.2024;Dividende;Bank;X;;;7;"
    )
    assert outcome.added == 0
    assert "import into Main" in " ".join(outcome.remarks)


def test_the_command_lists_duplicates_and_can_keep_them(book, tmp_path):
    typed(book, BUY)
    (file := tmp_path / "a.csv").write_text(BANK + "15.01.2024;Kauf;Main;X;10;50,00;;")
    assert "line 2: like Buy" in command("import", "--user", "owner", file)
    command("import", "--user", "owner", "--keep-duplicates", file)
    assert book.held()["quantity"] == "20"


def test_an_account_finds_its_portfolio_after_that_is_renamed(book):
    book.load(rows := BANK + "15.01.2024;Kauf;Bank;X;10;50,00;;")
    portfolio = book.portfolio("Bank")
    portfolio.name = "Pension"
    with editing(book.scope, "test") as edit:
        edit.save(portfolio)
    assert book.load(rows + "\n15.02.2024;Kauf;Bank;X;1;50,00;;").added == 1
    has(book.held(), portfolio="Pension", quantity="11")


def test_a_positions_file_gives_the_opening_balances_in_shares_of_their_day(book):
    history = """
        date,type,portfolio,symbol,quantity,price,amount
        2024-01-15,deposit,Bank,,,,500
        2024-01-15,buy,Bank,X,10,40,
        2024-02-01,sell,Bank,GONE,2,50,
        2024-06-01,split,,X,4,,
    """
    positions = "Ticker,Shares,Average cost,Currency\nX,100,5,EUR\nCash,1000,,EUR"
    assert book.load(history, positions).differences == []
    has(book.held(), portfolio="Bank", quantity="100", cost="700.00")
    before = book.holdings("2024-01-14")
    assert {p["symbol"]: p["quantity"] for p in before["positions"]} == {"X": "15", "GONE": "2"}
    assert before["cash"] == "800.00"
    assert book.load(history, positions).added == 0
    assert "count twice" in book.load(BANK + "15.01.2020;Kauf;Bank;X;15;20,00;;").remarks.doubts[0]


def test_more_in_the_book_than_is_held_stays_a_difference(book):
    book.enter(BUY)
    outcome = book.load("Symbol,Quantity\nX,4", portfolio="Main")
    assert (outcome.added, len(outcome.differences)) == (0, 1)


def test_opening_cash_is_proposed_and_booked_only_on_request(book, tmp_path):
    rows = "14.01.2024;Einzahlung;Main;;;;100;\n15.01.2024;Kauf;Main;X;10;50,00;;"
    (file := tmp_path / "a.csv").write_text(BANK + rows)
    assert "With --opening-balances: 400.00 EUR" in command("import", "--user", "owner", file)
    assert book.holdings()["cash"] == "-400.00"
    command("import", "--user", "owner", "--opening-balances", file)
    assert book.holdings()["cash"] == "0.00"


def test_shares_that_were_sold_and_never_bought_are_proposed_in_those_of_their_day(book):
    history = """
        date,type,symbol,quantity,price
        2024-01-15,buy,X,1,40
        2024-02-01,split,X,4,
        2024-03-01,sell,X,24,10
        2024-04-01,buy,X,2,10
    """
    (proposed,) = book.load(history).openings
    assert (str(proposed.transaction.day), proposed.transaction.quantity) == ("2024-01-14", 5)
    has(book.held(), quantity="-18")
    assert book.load(history, choices=Choices(openings=Everything())).added == 1
    has(book.held(), quantity="2")


@pytest.mark.parametrize("earlier", [None, 0, 1])
def test_matching_deliveries_become_one_transfer(book, earlier):
    book.enter(BUY)
    rows = ["15.03.2024;Auslieferung;Main;X;10;;;", "19.03.2024;Einlieferung;Bank;X;10;;;"]
    if earlier is not None:
        book.load(BANK + rows[earlier])
    both = BANK + "\n".join(rows)
    assert [each.is_joined for each in book.load(both, dry_run=True).transfers] == [False]
    book.load(both, choices=Choices(transfers=Everything()))
    has(book.held(), portfolio="Bank", quantity="10", cost="500.00")
    assert book.load(both).added == 0


def test_extra_shares_that_a_later_split_does_not_explain_need_attention(book):
    book.load(BANK + "15.01.2024;Kauf;Main;X;5;50,00;;")
    book.enter(
        "2024-06-03 deliver_in symbol=X quantity=45 price=0", "2024-06-03 split symbol=X quantity=4"
    )
    assert any("both count" in each.text for each in book.concerns())
    book.load(BANK + "15.01.2020;Kauf;Main;X;10;20,00;;")
    assert not any("both count" in each.text for each in book.concerns())
    assert book.held()["quantity"] == "60"
