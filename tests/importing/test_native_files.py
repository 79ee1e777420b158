import csv
import io
import zipfile
from datetime import date, time

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError

from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.dates import DateOrder
from stockmaniac.ledger.attention import Topic
from stockmaniac.ledger.models import Changeset, Portfolio, Security, Transaction
from stockmaniac.ledger.writing import editing
from stockmaniac.notation.numbers import COMMA
from tests.support.books import command, has
from tests.support.workbooks import workbook

CLEAN = """\
date,type,portfolio,symbol,quantity,price,amount,fee,note
2024-03-04,deposit,Depot Müller,,,,5000.50,,
2024-03-04,buy,Depot Müller,X,2,1200.25,,4.9,"first, of many"
2024-03-14,sell,Depot Müller,X,1,1300,,,
"""
GERMAN = """\
Date;Type;Portfolio;Symbol;Quantity;Price;Amount;Fee;Note
04.03.2024;Deposit;Depot Müller;;;;5.000,50;;
04.03.2024;BUY;Depot Müller;X;2;1.200,25;;4,9;first, of many
14.03.2024;Sell;Depot Müller;X;1;1.300;;;
"""
HEADER, *LINES = CLEAN.splitlines()


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


SAVED = {
    "german": GERMAN.encode("cp1252"),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "utf-16 with tabs": GERMAN.replace(";", "\t").encode("utf-16"),
    "title, gaps and total": f"My depot\n\n{CLEAN},,,\n\nTotal,,,,3,,5000.50,4.9,\n".encode(),
    "separator hint": f"sep=;\n{GERMAN}".encode(),
    "spaces": CLEAN.replace(",", ", ").replace(",  of", ", of").encode(),
    "empty columns": CLEAN.replace("\n", ",,\n").encode(),
    "xlsx": workbook(csv.reader(CLEAN.splitlines())),
    "short rows": CLEAN.replace(",,\n", "\n").encode(),
    "american": CLEAN.replace("2024-03-04", "3/4/24")
    .replace("2024-03-14", "3/14/24")
    .replace("1200.25", '"€1,200.25"')
    .encode(),
    "month names": CLEAN.replace("2024-03-04", "4. März 2024")
    .replace("2024-03-14", '"March 14th, 2024"')
    .encode(),
    "newest first": "\n".join([HEADER, *LINES[::-1]]).encode(),
    "zip": zipped(**{"export/any name": CLEAN, "__MACOSX/._junk": "\0"}),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_is_the_clean_one(book, content):
    book.load(content)
    has(book.holdings(portfolio="Depot Müller"), cash="3895.10")
    has(book.held("2024-03-14"), quantity="1", cost="1202.70")
    assert [each.note for each in Transaction.objects.order_by("pk")] == ["", "first, of many", ""]
    assert book.load(CLEAN).added == 0


@pytest.mark.parametrize(
    ("table", "option", "said"),
    [
        (
            "date,type,amount\n01/02/2024,deposit,1234",
            "--date-order",
            Conventions(dates=DateOrder.DAY_FIRST),
        ),
        (
            "date;type;amount\n2024-02-01;deposit;1.234",
            "--decimal-mark",
            Conventions(numbers=COMMA),
        ),
    ],
)
def test_what_is_ambiguous_names_the_option_that_settles_it(book, table, option, said):
    with pytest.raises(ValidationError, match=f"line 2: .* ambiguous.*{option}"):
        book.load(table)
    book.load(table, said=said)
    assert Transaction.objects.values_list("day", "amount").get() == (date(2024, 2, 1), 1234)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2024-03-15,bought,P,X,1,1,,,", "type “bought” is not one of"),
        ("2024-02-30,buy,P,X,1,1,,,", "date “2024-02-30” is not a date"),
        (",buy,P,X,1,1,,,", "date is missing"),
        ("2024-03-15,buy,P,X,1,NaN,,,", "price “NaN” is not a number"),
        ("2024-03-15,buy,P,X,-1,1,,,", "quantity: This must be more than zero"),
        ("2024-03-15,buy,P,,1,1,,,", "symbol: This field is required"),
        ("2024-03-15,buy,P,X,1,,,,", "Give a price or an amount"),
        ("2024-03-15,split,P,X,1:0,,,,", "ratio"),
        ("2024-03-15,deposit,P,,,,1,000.50,,x", "more cells than the header"),
        ('2024-03-15,deposit,P,,,,1,,"oops\n2024-03-16,deposit,P,,,,1,,', "quotation mark"),
    ],
)
def test_a_bad_row_is_named_by_line_and_nothing_is_kept(book, line, cause):
    with pytest.raises(ValidationError, match=f"file1, line 5: .*{cause}"):
        book.load(CLEAN + line)
    assert not any(
        model.objects.exists() for model in (Transaction, Portfolio, Security, Changeset)
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\xff", "format is not known"),
        (b"when,what\n2024-01-01,buy", "format is not known"),
        (b"symbol,price\nX,2", "format is not known"),
        (zipped(a=CLEAN)[:60], "damaged"),
        (zipped(a=zipped(b=zipped(c=CLEAN))), "zips deep"),
        (CLEAN.replace("fee", "feee").encode(), "If it is “fee”, rename it"),
        (CLEAN.replace("fee", "price").encode(), "Two columns"),
        (b"date,symbol,close\n2024-01-02,Q,5", "currency of Q is not known"),
        (b"date,base,quote,rate\n2024-01-02,EUR,USD,0", "more than zero"),
        (
            b"date,base,quote,rate\n2024-01-02,EUR,USD,1\n2024-01-02,EUR,USD,2",
            "another rate for the same day",
        ),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_used_says_why(book, content, cause):
    with pytest.raises(ValidationError, match=cause):
        book.load(content)


def test_a_zip_that_unpacks_too_large_is_refused_unread(book):
    content = bytearray(zipped(a=CLEAN))
    entry = content.rindex(b"PK\x01\x02")
    content[entry + 24 : entry + 28] = (600_000_000).to_bytes(4, "little")
    with pytest.raises(ValidationError, match="limit of 500 MB"):
        book.load(bytes(content))


def test_the_files_come_in_any_order(book):
    book.load(
        "close,symbol,date\n110,B,2024-03-05\n,B,2024-03-06",
        "type,date,isin,quantity,price,portfolio,time\n"
        "buy,2024-03-04,US0378331005,1000,100,Bonds,3:30 PM",
        "date,base,quote,rate\n2024-03-04,EUR,USD,1.25",
        "symbol,name,currency,isin,multiplier\nB,A bond,USD,US0378331005,0.01",
        "name,tracks_cash,cost_method,archived\nBonds,no,average,yes",
    )
    has(book.held(), name="A bond", cost="800.00", value="880.00")
    assert Portfolio.objects.values_list("tracks_cash", "cost_method", "archived").get() == (
        False,
        "average",
        True,
    )
    assert (Changeset.objects.count(), Transaction.objects.get().time) == (1, time(15, 30))


def test_overlapping_files_add_only_what_is_new_despite_edits(book):
    book.load("\n".join([HEADER, *LINES[:2]]))
    with editing(book.scope, "test") as edit:
        order = Transaction.objects.get(kind="buy")
        order.quantity += 1
        edit.save(order)
        edit.delete(Transaction.objects.get(kind="deposit"))
    outcome = book.load(CLEAN, "\n".join([HEADER, *LINES[1:]]))
    assert (outcome.added, outcome.already_there, outcome.deleted_earlier) == (1, 3, 1)


def test_an_id_knows_a_corrected_row_but_a_row_number_hides_none(book):
    table = "id,date,type,amount\n1,{},deposit,{}"
    added = [
        book.load(table.format(*row)).added
        for row in (("2024-03-04", 5), ("2024-03-04", 6), ("2025-01-02", 5))
    ]
    assert added == [1, 0, 1]


def test_cash_is_tracked_where_there_are_deposits_and_opening_cash_is_proposed(book):
    outcome = book.enter(
        "2024-03-04 deposit amount=10",
        "2024-03-05 buy symbol=X quantity=1 price=25",
        "2024-03-05 buy symbol=X quantity=1 price=25 portfolio=Plain",
    )
    assert [(each.name, each.tracks_cash) for each in outcome.portfolios] == [
        ("Main", True),
        ("Plain", False),
    ]
    assert [(each.topic, each.amount) for each in outcome.concerns] == [(Topic.OVERDRAFT, 15)]


def test_one_symbol_with_two_isins_is_two_securities(book):
    book.load(
        "date,type,symbol,isin,quantity,price\n"
        "2024-03-04,buy,SAN,FR0000120578,1,90\n2024-03-04,buy,SAN,ES0113900J37,1,4"
    )
    assert [each["value"] for each in book.holdings()["positions"]] == ["90.00", "4.00"]


def test_what_looks_like_a_total_or_a_comment_but_is_a_row_is_booked(book):
    outcome = book.load(
        "symbol,currency\nSUM,EUR",
        "symbol,date,close\nSUM,04.03.2024,7\nSUM,05.03.2024,\n# checked\nTotal,,7",
        "portfolio,date,type,symbol,quantity,price\n#1 Depot,2024-03-01,buy,SUM,2,5",
    )
    has(book.held(), portfolio="#1 Depot", value="14.00")
    assert outcome.remarks.passed_over == [
        "file2: nothing to book in line 4, 5: totals or comments.",
        "file2: nothing to book in line 3: no value.",
    ]


def test_a_name_is_the_same_however_it_is_encoded(book):
    book.load(CLEAN)
    assert book.load(CLEAN.replace("Depot Müller", "Depot\u00a0Mu\u0308ller")).added == 0


def test_a_spin_off_moves_its_share_of_the_cost(book):
    book.enter(
        "2024-03-04 buy symbol=X quantity=10 price=10",
        "2024-03-05 spinoff symbol=X to_symbol=Y quantity=1:2 cost_share=20%",
    )
    positions = book.holdings()["positions"]
    assert [(p["quantity"], p["cost"]) for p in positions] == [("10", "80.00"), ("5", "20.00")]


def test_the_command_runs_dry_stops_and_skips(book, tmp_path):
    (path := tmp_path / "a.csv").write_text(CLEAN + "2024-03-15,bought,P,X,1,,,,", "utf-8")
    arguments = "import", "--user", "owner", path
    with pytest.raises(CommandError, match=r"--skip-unknown:\n.*a\.csv, line 5"):
        command(*arguments)
    assert "3 added" in command(*arguments, "--skip-unknown", "--dry-run")
    has(book.holdings(), value="0.00")
    output = command(*arguments, "--skip-unknown")
    assert "Skipped" in output
    assert "Depot Müller: it tracks cash" in output
    has(book.holdings(), cash="3895.10")
    with pytest.raises(CommandError, match="No such file"):
        command(*arguments, tmp_path / "missing.csv")
