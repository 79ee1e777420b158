import random
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from stockmaniac.accounts.privacy import PRIVACY_COOKIE
from stockmaniac.expressions.formulas import Use, formula
from stockmaniac.expressions.grammar import ExpressionError
from stockmaniac.expressions.models import NamedExpression
from stockmaniac.expressions.watching import Watch
from stockmaniac.ledger.models import Share
from tests.support.pages import errors, rows, send, text


def preview(investor, expression):
    page = investor.app.get("/expressions/")
    shown = send(page, "expression_form", "preview", text=expression).html
    return text(shown.select_one("#expression_preview :is(dd, .error)"))


def test_values_while_typing(investor):
    investor.prices(104, 110)
    expected = {
        "1 + 2 * 3 - -4 / (1 + 1)": "9",
        "0.1 + 0.2 = 0.3": "yes",
        "PRICE × 90%": "99.00",
        "change(2)": "10.00%",
        "gain / cost": "10.00%",
        "quantity * price": "1,100.00",
        "weight": "100.00%",
        "sma(4)": "unknown",
        "price / 0": "unknown",
        "price > stop": "unknown",
        "not sma(4) > 1": "unknown",
        "sma(4) > 1 or price > 1": "yes",
        "sma(4) > 1 and price < 1": "no",
        "crosses_above(price, 105)": "yes",
        "crosses_above(price, 101)": "no",
        "price(“x”)": "110.00",
        'price("XX")': "At character 7: None of your securities has the symbol “XX”. "
        "Did you mean “X”?",
    }
    assert {each: preview(investor, each) for each in expected} == expected
    assert not NamedExpression.objects.exists()


@pytest.mark.parametrize(
    ("expression", "place", "words"),
    [
        ("2 * prise", "prise", "Did you mean “price”?"),
        ("smaa(50)", "smaa", "Did you mean “sma”?"),
        ("price > 12,5", ",", "1234.5"),
        ("price >", "", "is missing"),
        ("(price", "", "“)” is missing"),
        ("1 < price < 3", "<", "“and”"),
        ("change < -5", "-5", "-5%"),
        ("price - 5%", "5%", "Multiply"),
        ("sma(2601)", "2601", "from 1 to 2600"),
        ("sma(price)", "price", "whole number"),
        ("price and 1 > 0", "price", "A condition is needed"),
        ("__import__('os')", "_", "no meaning"),
        ("9 ** 9", "*", "missing before"),
        ("-" * 41 + "1", "-1", "40 deep"),
        ("1" + " " * 500, " ", "500 characters"),
    ],
)
def test_an_error_points_at_its_place(expression, place, words):
    with pytest.raises(ExpressionError) as caught:
        formula(expression, frozenset())
    assert expression[caught.value.start : caught.value.end] == place
    assert words in caught.value.message


def test_names_cannot_multiply_without_bound():
    doubling = {(f"n{n}", f"n{n + 1} + n{n + 1}") for n in range(15)} | {("n15", "price")}
    with pytest.raises(ExpressionError, match="400 parts"):
        formula("n0", frozenset(doubling))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_fuzzing_finds_only_clear_errors(investor):
    investor.prices(104, 90, 90)
    dice, watch, accepted = random.Random(8), Watch.of(investor.book.user), 0
    scene = watch.scene(investor.book.security("X").pk)
    atoms = [
        "price",
        "change",
        "weight",
        "gain",
        "stop",
        "0",
        "2",
        ".5",
        "7%",
        "9" * 17,
        '"X"',
        "rsi(2)",
        "ema(1)",
        "a",
    ]
    shapes = [
        "({})",
        "-{}",
        "not {}",
        "abs({})",
        "sma({})",
        "price({})",
        "low({}, {})",
        "min({}, {})",
        "crosses_below({}, {})",
    ]
    shapes += [f"{{}} {sign} {{}}" for sign in ("+", "-", "*", "*", "/", "<", "=", "and", "or")]

    def grown(depth):
        if not depth or dice.random() < 0.25:
            return dice.choice(atoms)
        return dice.choice(shapes).format(grown(depth - 1), grown(depth - 1))

    for _ in range(5000):
        typed = grown(dice.randrange(5))
        if dice.random() < 0.4:
            cut = dice.randrange(len(typed))
            typed = (
                typed[:cut] + dice.choice("()\"',.%\0\n{İ٣😀 e") + typed[cut + dice.randrange(3) :]
            )
        try:
            found = formula(typed, frozenset({("a", "price > 2")}), dice.choice(list(Use)))
        except ExpressionError as error:
            found, complaint = None, error
        if found:
            accepted += 1
            assert found.in_words(found.value(scene))
            assert found.values(scene, 6, watch.day).shape == (6,), typed
        else:
            assert 0 <= complaint.start <= complaint.end <= len(typed), typed
            assert re.fullmatch(r"At character \d+: .+[.?]", str(complaint), re.DOTALL), typed
    assert accepted > 500


def test_columns_sort_and_hide_amounts(investor):
    investor.prices(110)
    investor.name("Twice the gain", "gain * 2")
    investor.name("ratio", "twice_the_gain / cost")
    assert rows(investor.app.get("/?sort=-is_ratio"), ".positions")[0][-2:] == ["20.00%", "200.00"]
    investor.app.set_cookie(PRIVACY_COOKIE, "1")
    assert rows(investor.app.get("/"), ".positions")[0][-2:] == ["20.00%", "•••"]
    for sly in ("value / price", "1 / value", "value * quantity / value", "(value + 1) / value"):
        assert preview(investor, sly) == "•••"


def test_without_columns_the_main_page_asks_for_none(investor):
    investor.name("unshown", "price", in_positions=False)
    with CaptureQueriesContext(connection) as queries:
        investor.app.get("/")
    assert not [each for each in queries if "namedexpression" in each["sql"]]


def test_what_is_in_use_cannot_be_broken(investor):
    investor.name("cheap", "price < 50")
    investor.name("bargain", "cheap")
    investor.alert("expression", condition="bargain")
    pages = {
        e.name: investor.app.get(f"/expressions/{e.pk}/") for e in NamedExpression.objects.all()
    }
    assert "would stop working" in send(pages["bargain"], "expression_form", "delete").follow()
    assert "would stop working" in errors(send(pages["cheap"], "expression_form", text="price"))[""]
    assert "by itself" in errors(send(pages["cheap"], "expression_form", text="bargain"))["text"]
    assert "already has a meaning" in errors(investor.name("price", "1"))["name"]


def test_a_guest_reaches_no_stop_and_no_other_security(investor, outsider, visit):
    book, guest = investor.book, visit(outsider)
    book.enter("2024-03-04 buy portfolio=Own symbol=SECRET quantity=1 price=7 currency=EUR")
    investor.exit(stop="91")
    Share.objects.create(portfolio=book.portfolio(), guest=outsider)
    send(guest.get("/expressions/"), "expression_form", name="a", text="stop")
    NamedExpression.objects.create(
        owner=outsider, name="b", text='price("SECRET")', in_positions=True
    )
    shared = f"?portfolio={book.portfolio().pk}"
    assert rows(guest.get(f"/{shared}"), ".positions")[0][-2:] == ["unknown", "unknown"]
    assert "91.00" not in guest.get(f"/risk/{shared}")
