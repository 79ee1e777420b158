import json
from decimal import Decimal

import pytest

from stockmaniac.ledger.models import Transaction
from tests.support.pages import errors, figure, send, without_tokens


@pytest.fixture
def discreet(app, book):
    book.enter("2024-03-04 buy symbol=X quantity=731 price=5 fee=19.37")
    book.closes("X", {"2024-03-04": 5, "2024-04-01": 6})
    send(app.get("/"), "privacy_form", "hide")
    return app


@pytest.fixture
def order(discreet, book):
    return discreet.get(f"/order_editor/{Transaction.objects.get().pk}/?{book.position('X')}")


def test_amounts_go_and_percentages_stay_on_this_screen_only(discreet, visit, owner):
    page = discreet.get("/?period=all")
    assert figure(page, "value") == "••• EUR"
    assert figure(page, "gain") == "+•••"
    assert figure(page, "twr") == "+19.37%"  # 4,386 for 3,674.37
    assert figure(visit(owner).get("/"), "value") == "4,386.00 EUR"
    back = send(page, "privacy_form", "show")
    assert back.location == "/?period=all"
    assert figure(back.follow(), "value") == "4,386.00 EUR"


def test_a_chart_of_amounts_keeps_only_its_shape_and_one_of_prices_stays(discreet, book):
    page = discreet.get(f"/info_display/?{book.position('X')}")
    values, prices = (
        json.loads(chart["data-chart"])["lines"][0]["values"]
        for chart in page.html.select("[data-chart]")
    )
    assert (min(values), max(values)) == (83.3, 100)
    assert max(prices) == 6


def test_a_hidden_number_is_kept_unless_it_is_typed_over(order):
    assert order.forms["transaction_form"]["quantity"].value == "•••"
    refused = send(order, "transaction_form", tax="much")
    assert list(errors(refused)) == ["tax"]
    assert refused.forms["transaction_form"]["quantity"].value == "•••"
    send(refused, "transaction_form", tax="", fee="2").follow()
    stored = Transaction.objects.get()
    assert (stored.quantity, stored.price, stored.fee) == (731, 5, 2)


def test_a_form_that_was_opened_hidden_can_be_saved_after_switching_back(order):
    send(order, "privacy_form", "show")
    send(order, "transaction_form", note="checked").follow()
    assert Transaction.objects.get(note="checked").fee == Decimal("19.37")


def test_a_link_that_fills_in_a_form_carries_no_amount(discreet, book):
    book.track_cash()
    page = discreet.get("/")
    assert "Add the missing deposit" in page.text
    assert "3674" not in without_tokens(page)


@pytest.mark.parametrize("elsewhere", ["//example.invalid/", "https://example.invalid/", "x"])
def test_the_switch_leads_back_only_to_our_own_pages(app, elsewhere):
    assert send(app.get("/"), "privacy_form", "hide", next=elsewhere).location == "/"
