from stockmaniac.ledger.models import Transaction
from tests.plugins.formats.files import ISIN, REVOLUT, flex
from tests.support.books import command

UNNAMED = f"""{REVOLUT}
2024-02-02T15:00:00Z,OLD,BUY - MARKET,40,€25,€1000,EUR,1
2024-03-01T08:00:00Z,NEW,SPINOFF,10,,€0,EUR,1"""


def named(bought):
    return flex(f"""<Trades><Trade currency="EUR" symbol="OLD" isin="{ISIN}" quantity="{bought}"
        tradePrice="25" tradeDate="20240202"/></Trades><CorporateActions><CorporateAction
        currency="EUR" symbol="NEW" quantity="10" value="300" dateTime="20240301;202500"
        description="OLD({ISIN}) SPINOFF  1 FOR 4 (NEW, NEW INC, US5949181045)"/>
        </CorporateActions>""")


def costs(book):
    return {p["symbol"]: (p["quantity"], p["cost"]) for p in book.holdings()["positions"]}


def test_the_cost_divides_by_market_value_where_file_and_book_give_it(book):
    book.load(
        "symbol,currency\nOLD,EUR", "date,symbol,close\n2024-02-29,OLD,30\n2024-03-04,OLD,22.5"
    )
    book.load(named(40))
    assert costs(book) == {"OLD": ("40", "750.00"), "NEW": ("10", "250.00")}
    assert book.load(named(40)).added == 0


def test_without_a_close_it_is_a_spin_off_at_no_cost(book):
    (spin_off,) = book.load(named(40)).spin_offs
    assert (spin_off.parent.symbol, spin_off.cost_share) == ("OLD", None)
    assert Transaction.objects.filter(kind="spinoff").exists()
    assert costs(book) == {"OLD": ("40", "1000.00"), "NEW": ("10", "0.00")}


def test_with_purchases_missing_no_ratio_is_made_up(book):
    book.load(named(8))
    assert not Transaction.objects.filter(kind="spinoff").exists()


def test_the_command_says_that_it_costs_nothing_and_takes_the_share(book, tmp_path):
    (file := tmp_path / "a.csv").write_text(UNNAMED, "utf-8")
    assert "10 NEW on 1 Mar 2024, at no cost" in command(
        "import", "--user=owner", "--dry-run", file
    )
    command("import", "--user=owner", "--spin-off", "NEW=OLD:12.5", file)
    assert costs(book) == {"OLD": ("40", "875.00"), "NEW": ("10", "125.00")}
    assert book.load(UNNAMED).added == 0


def test_one_that_the_user_has_entered_is_not_booked_again(book):
    book.load(UNNAMED.rpartition("\n")[0])
    book.enter("2024-02-29 spinoff symbol=OLD to_symbol=NEW quantity=1:4 portfolio=Revolut")
    assert book.load(UNNAMED).added == 0
