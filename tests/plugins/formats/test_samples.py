"""Files from brokers and trackers, against answers that were worked out from their rows."""

import json
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import pytest

from stockmaniac.ledger.models import Changeset
from tests.conftest import SAMPLES
from tests.support.books import command

FOLDER = SAMPLES / "data" / "brokers"
ANSWERS = FOLDER / "expected.json"
EXPECTED = json.loads(ANSWERS.read_text("utf-8")) if ANSWERS.exists() else {"": {}}
# Its last four rows are from another layout than its header.
REFUSED_LINES = {"trading212/mixed-actions.csv": [11, 12, 13, 14]}


def quantities(book, keys):
    held = Counter()
    for position in book.holdings()["positions"]:
        names = [position["isin"], position["symbol"], position["name"]]
        key = next((name for name in names if name in keys), names[0] or names[1])
        held[key] += Decimal(position["quantity"])
    return {key: quantity for key, quantity in held.items() if quantity}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_gives_its_holdings_and_adds_nothing_the_second_time(samples, book, name):
    content, expected = (FOLDER / name).read_bytes(), EXPECTED[name]
    outcome = book.load(content, skip_unknown=True)
    assert sorted(each.source.line for each in outcome.skipped) == REFUSED_LINES.get(name, []), [
        str(each) for each in outcome.skipped
    ]
    for key in expected.keys() & {"holdings", "net_change", "partial_holdings"}:
        held = quantities(book, expected[key])
        if key == "partial_holdings":
            held = {name: held.get(name) for name in expected[key]}
        assert held == {name: Decimal(quantity) for name, quantity in expected[key].items()}
    if stated := expected.get("statement_positions"):
        claims = {c.security.symbol: c.stated.amount for c in outcome.claims if c.security}
        assert claims == {name: Decimal(quantity) for name, quantity in stated.items()}
    changesets = Changeset.objects.count()
    assert book.load(content, skip_unknown=True).added == 0
    assert Changeset.objects.count() == changesets


@pytest.mark.parametrize("name", [name for name in EXPECTED if "figures" in EXPECTED[name]])
def test_returns_are_those_of_portfolio_performance(samples, book, name):
    command("import", "--user", "owner", FOLDER / name)
    if rates := EXPECTED[name].get("usd_per_eur"):
        first, last = date.fromisoformat(max(rates)), date(2015, 8, 10)
        frozen = {
            str(first + timedelta(n)): rates[max(rates)] for n in range((last - first).days + 1)
        }
        book.rates("EUR", "USD", rates | frozen)
    for figures in EXPECTED[name]["figures"]:
        report = book.performance(
            figures["end"],
            from_=date.fromisoformat(figures["start"]) + timedelta(1),
            security=figures["scope"].removeprefix("whole file").removeprefix("security "),
        )
        names = {
            "market_value_start": "start_value",
            "market_value_end": "end_value",
            "ttwror": "twr",
            "irr": "irr",
        }
        for theirs in figures.keys() & names.keys():
            tolerance = 0.011 if "value" in theirs else 0.0001
            assert float(report[names[theirs]]) == pytest.approx(figures[theirs], abs=tolerance), (
                theirs
            )
