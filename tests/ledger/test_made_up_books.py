"""Whole books against the answers of a separate calculator."""

import json
import subprocess
import sys

import pytest

from stockmaniac.market.rates import seed_rates
from tests.support.books import command, has


@pytest.mark.parametrize("name", ["small", "small-tricky", "usual", "usual-tricky"])
def test_every_figure(book, samples, tmp_path, name):
    size, *tricky = name.split("-")
    arguments = [samples / "tools/make-book", size, tmp_path, *(f"--{flag}" for flag in tricky)]
    subprocess.run([sys.executable, *arguments], check=True)
    seed_rates()
    command("import", "--user", "owner", *tmp_path.iterdir())

    for case in json.loads((samples / f"data/books/{name}.json").read_text()):
        holdings = book.holdings(case["to"], portfolio=case["portfolio"])
        expected = case["holdings"].pop("positions", None)
        has(holdings, **case["holdings"])
        if expected:
            assert [
                {key: row[key] for key in expected[0]} for row in holdings["positions"]
            ] == expected
        performance = book.performance(case["to"], from_=case["from"], portfolio=case["portfolio"])
        has(
            performance,
            **{
                key: pytest.approx(value, abs=1e-6) if isinstance(value, float) else value
                for key, value in case["performance"].items()
            },
        )
