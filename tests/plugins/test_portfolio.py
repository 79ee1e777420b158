import json

import pytest

from stockmaniac.ledger.models import Portfolio
from stockmaniac.plugins.portfolio.apps import SHOW_CLOSED
from tests.support.books import has
from tests.support.pages import errors, figure, rows, send, text

FORM = "portfolio_form"


@pytest.fixture
def filled(book):
    book.enter(
        "2024-03-04 deposit amount=2000",
        "2024-03-04 buy symbol=A quantity=20 price=50",
        "2024-03-04 buy symbol=B quantity=1 price=100",
        "2024-03-04 buy symbol=C quantity=1 price=10",
        "2024-03-05 sell symbol=A quantity=10 price=55",
        "2024-03-05 sell symbol=C quantity=1 price=7",
        "2024-03-06 dividend symbol=A amount=13",
    )
    book.closes("A", {"2024-03-05": 50, "2024-03-06": 60})
    return book


def settings_of(app, book, name="Main"):
    return app.get(f"/?portfolio={book.portfolio(name).pk}").click("Portfolio settings")


def test_a_new_account_is_led_to_its_first_portfolio(app):
    welcome = app.get("/")
    first, second = (send(welcome, FORM, name="Pension") for _ in range(2))
    assert first.location == second.location
    assert "Add a purchase" in first.follow().text
    assert (Portfolio.objects.get().tracks_cash, Portfolio.objects.get().cost_method) == (
        False,
        "fifo",
    )


@pytest.mark.parametrize("name", ["", "  ", "main"])
def test_a_name_is_needed_and_must_be_new(app, filled, name):
    assert list(errors(send(app.get("/portfolio/new/"), FORM, name=name))) == ["name"]


def test_renaming_and_changing_how_it_is_kept(app, filled):
    page = send(settings_of(app, filled), FORM, name="Depot", tracks_cash=False).follow()
    assert text(page.html.h1) == "Depot"
    assert figure(page, "value") == "700.00 EUR"


def test_an_archived_portfolio_leaves_the_forms_and_still_counts(app, filled):
    filled.track_cash("Other")
    send(settings_of(app, filled), FORM, archived=True)
    page = app.get("/order_editor/")
    assert [option[2] for option in page.forms["transaction_form"]["portfolio"].options] == [
        "Other"
    ]
    assert figure(page, "value") == "2,160.00 EUR"


def test_a_deleted_portfolio_is_gone_and_its_name_is_free(app, filled):
    pk = filled.portfolio().pk
    send(settings_of(app, filled), FORM, "delete")
    app.get(f"/?portfolio={pk}", status=404)
    send(app.get("/"), FORM, name="Main").follow()
    has(filled.holdings(), value="0.00")


def test_a_portfolio_that_another_depends_on_cannot_be_deleted(app, filled):
    filled.enter("2024-04-02 transfer symbol=A quantity=1 to_portfolio=Other")
    assert "Archive it instead" in send(settings_of(app, filled), FORM, "delete").follow().text
    has(filled.held(portfolio="Other"), cost="50.00")


def test_the_table_has_every_figure(app, filled):
    page = app.get("/?day=2024-03-06")
    assert [row[:10] for row in rows(page, ".positions")] == [  # other plugins add columns
        [
            "A A",
            "10",
            "60.00 EUR",
            "+20.00%",
            "600.00",
            "27.8%",
            "500.00",
            "+100.00 +20.00%",
            "+50.00",
            "13.00",
        ],
        ["B B", "1", "100.00 EUR 4 Mar", "", "100.00", "4.6%", "100.00", "0.00 0.00%", "", ""],
        ["1 closed position", "", "", "", "", "", "", "", "−3.00", ""],
        ["Cash in EUR 1,460.00 EUR", "", "", "", "1,460.00", "67.6%", "", "", "", ""],
    ]
    assert text(page.html.tfoot) == "Total 2,160.00 600.00 +100.00 +47.00 13.00"
    assert [figure(page, name) for name in ("gain", "twr", "irr", "flows")] == [
        "+160.00",
        "+8.00%",
        "+8.00%",
        "2,000.00",
    ]
    assert "+113.00 (+5.52%) on the day" in text(page.html.select_one(".total"))
    chart = json.loads(page.html.select_one("[data-chart]")["data-chart"])
    assert [line["values"] for line in chart["lines"]] == [[2000, 2047, 2160], [2000] * 3]


def test_the_period_changes_the_headline_figures(app, filled):
    page = app.get("/?day=2024-04-05").click("^1M$")
    assert [figure(page, name) for name in ("gain", "flows")] == ["+113.00", "0.00"]


def test_closed_positions_show_on_request_or_by_setting(app, filled):
    assert text(app.get("/").click("1 closed position").html.select_one(".emptyposition a")) == "C"
    filled.user.preferences[SHOW_CLOSED] = True
    page = app.get("/")
    assert text(page.html.select_one(".emptyposition a")) == "C"
    assert "1 closed position" in page.click("Hide closed positions").text


def test_the_table_sorts_both_ways(app, filled):
    page = app.get("/").click("^Price$")
    assert [row[0] for row in rows(page, ".positions")[:2]] == ["B B", "A A"]
    assert [row[0] for row in rows(page.click("^Price$"), ".positions")[:2]] == ["A A", "B B"]


def test_a_total_without_a_rate_says_what_it_lacks(app, filled):
    filled.enter("2024-03-04 deposit amount=5000 currency=TWD")
    page = app.get("/")
    assert "2,160.00 EUR Incomplete: without TWD" in text(page.html.select_one(".total"))
    assert [figure(page, name) for name in ("gain", "twr", "irr")] == ["–"] * 3


def test_an_intended_short_can_be_dismissed(app, filled):
    filled.enter("2024-04-02 sell symbol=D quantity=1 price=5")
    page = app.get("/")
    assert "More D left Main on 2 Apr 2024 than it held." in page.text
    assert "Needs attention" not in send(page, "attention_form", "key").follow().text


def test_names_stay_text(app, book):
    book.load(
        "date,type,portfolio,symbol,quantity,price,note\n"
        '2024-03-04,sell,<i>p,"<b x=""1"">",1,1,<u>n'
    )
    position = book.position('<b x="1">', "<i>p")
    for editor in ("info_display", "order_editor", "order_display", "dividend_editor"):
        page = app.get(f"/{editor}/?{position}")
        assert not page.html.select("b, i, u")
        assert '<b x="1">' in text(page.html.tbody)


def test_the_days_change_is_that_of_the_last_trading_day_alone(app, filled):
    filled.enter("2024-03-07 fee amount=50")
    assert "+113.00 (+5.52%) on Wednesday" in text(
        app.get("/?day=2024-03-07").html.select_one(".total")
    )


def test_many_shorts_are_dismissed_at_once(app, filled):
    filled.enter(*(f"2024-04-02 sell symbol=S{number} quantity=1 price=5" for number in range(25)))
    send(app.get("/"), "attention_form", "shorts")
    assert not filled.concerns()
