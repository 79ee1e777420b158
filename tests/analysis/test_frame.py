"""What all analysis pages share, and how each copes with the oddest books."""

import json
import re

import pytest

from stockmaniac.accounts.account_settings import NUMBER_FORMAT
from stockmaniac.categories.groupings import built_in_grouping, set_targets
from stockmaniac.ledger.models import Share
from stockmaniac.plugins.asset.models import TimeTag
from stockmaniac.plugins.performance.models import Benchmark
from tests.analysis.test_allocation import shares
from tests.support.books import Book
from tests.support.pages import figure, text

PAGES = [
    "/asset/?by=day",
    "/performance/?",
    "/performance/?chart=payments",
    "/performance/positions/?",
    "/performance/bridge/?line=price_gain",
    "/performance/bridge/?line=currency_gain",
    "/allocation/?by=currency&cash=100&buy_only=on",
    "/allocation/?by=currency",
    "/allocation/?category=",
]
ODD_BOOKS = {
    "empty": [],
    "a single day": ["{today} buy symbol=X quantity=1 price=10"],
    "sold out": [
        "2023-01-02 buy symbol=X quantity=1 price=10",
        "2023-02-02 sell symbol=X quantity=1 price=12",
    ],
    "net short": ["2023-01-02 sell symbol=X quantity=5 price=10"],
    "a missing rate": [
        "2023-01-02 buy symbol=X quantity=5 price=10 fee=1 currency=MNT",
        "2023-01-02 buy symbol=Y quantity=1 price=10",
    ],
    "no price": ["2023-01-02 deliver_in symbol=X quantity=5"],
    "a total loss": [
        "2023-01-02 buy symbol=X quantity=1 price=10",
        "2023-02-02 sell symbol=X quantity=1 price=0",
    ],
}


@pytest.mark.parametrize("case", ODD_BOOKS)
def test_no_page_crashes_or_shows_a_non_number(app, book, owner, case):
    if lines := [line.format(today=owner.today) for line in ODD_BOOKS[case]]:
        book.enter(*lines)
        Benchmark.objects.create(security=book.security("X"))
    TimeTag.objects.create(owner=owner, name="Then", first="2022-06-01", last="2023-01-15")
    set_targets(built_in_grouping(owner, "currency"), shares(EUR=50, USD=50))
    for url in PAGES:
        for period in ("", "&period=1y", "&period=2020"):
            page = app.get(url + period)
            charts = [each["data-chart"] for each in page.html.select("[data-chart]")]
            shown = text(page.html.main) + "".join(map(str, page.html.select("svg")))
            shown += "".join(charts) + app.get(f"{url}{period}&download=csv").text
            assert not re.search(r"\b(nan|inf|infinity|none)\b", shown, re.IGNORECASE), url
            assert all(json.loads(chart)["lines"] for chart in charts)


def test_an_empty_book_says_what_to_do(app):
    assert "This page fills with your first transaction" in app.get("/performance/")


def test_a_missing_rate_is_named_and_no_gain_is_made_up(app, book):
    book.enter(*ODD_BOOKS["a missing rate"])
    for url in PAGES:
        assert "An exchange rate is missing for MNT" in app.get(url)
    page = app.get("/asset/")
    assert (figure(page, "value"), figure(page, "gain")) == ("10.00", "–")


@pytest.fixture
def three(book):
    book.enter(
        *(
            f"2023-01-02 buy symbol=X quantity={quantity} price=10 portfolio={name}"
            for name, quantity in {"A": 1, "B": 20, "C": 300}.items()
        )
    )
    return [book.portfolio(name).pk for name in "ABC"]


def test_some_portfolios_are_chosen_and_the_choice_follows_to_the_next_page(app, three):
    form = app.get("/asset/?period=2023").forms["portfolio_choice"]
    form["portfolio"] = [str(three[0]), str(three[2])]
    page = form.submit()
    assert figure(page, "value") == "3,010.00"
    page = page.click("Allocation", href="period=2023", index=1)
    assert "2 portfolios" in page
    assert "3,010.00" in page


@pytest.mark.parametrize(
    ("query", "days", "gain"),
    [
        ("period=2023", "1 Jan 2023 – 31 Dec 2023", "+320.00"),
        ("from=2023-02-01&to=2023-02-28", "1 Feb 2023 – 28 Feb 2023", "−440.00"),
        ("from=2023-02-28&to=2023-02-01", "1 Feb 2023 – 28 Feb 2023", "−440.00"),
        ("period=1m&to=2023-03-15", "16 Feb 2023 – 15 Mar 2023", "+660.00"),
        ("from=soon&to=2023-01-31", "2 Jan 2023 – 31 Jan 2023", "+100.00"),
    ],
)
def test_any_period_can_be_chosen(app, saver, query, days, gain):
    page = app.get(f"/asset/?{query}")
    assert days in text(page.html.h1)
    assert figure(page, "gain") == gain


def test_a_shared_portfolio_is_offered_but_never_mixed_with_others(visit, outsider, three):
    Book(outsider).enter("2023-01-02 buy symbol=Y quantity=7 price=1")
    Share.objects.create(portfolio_id=three[1], guest=outsider)
    guest, own = visit(outsider), Book(outsider).portfolio().pk
    assert figure(guest.get("/asset/").click(r"B \(owner\)"), "value") == "200.00"
    for pair in ((three[1], own), (own, three[1]), (three[1], three[0])):
        guest.get("/asset/?portfolio={}&portfolio={}".format(*pair), status=404)


def test_a_name_never_becomes_a_formula_and_a_loss_stays_a_number(download, saver, owner):
    TimeTag.objects.create(owner=owner, name="=1+1", first="2023-02-01", last="2023-02-28")
    row = ["'=1+1", "2023-02-01", "2023-02-28", "-440.00", "-0.2"]
    assert download("/asset/?download=tags")[1] == row


def test_a_download_has_the_users_decimal_mark(download, saver, owner):
    owner.preferences[NUMBER_FORMAT] = "comma"
    assert download("/asset/?by=year&download=csv", ";")[1][2] == "2420,00"


@pytest.mark.parametrize("path", ["/", "/asset/"])
def test_the_feature_bar_keeps_the_selected_portfolio(app, book, path):
    book.enter("2023-01-02 buy symbol=X quantity=1 price=10")
    query = f"?portfolio={book.scope.portfolios().get().pk}"
    links = {link["href"] for link in app.get(path + query).html.select("#item_menubar a")}
    assert {f"/performance/{query}", f"/gains/{query}", "/object_manager/"} <= links
