"""Seeded random books with every kind of entry, made without a database."""

import random
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

from stockmaniac.accounting.choices import LotChoice
from stockmaniac.accounting.entries import (
    CONVERSIONS,
    CostMethod,
    Entry,
    Kind,
    PortfolioTerms,
    SecurityTerms,
)
from stockmaniac.accounting.prices import Closes, OwnCloses
from stockmaniac.accounting.rates import Rates
from stockmaniac.accounting.records import Terms
from stockmaniac.accounting.series import Series
from stockmaniac.accounting.splits import Split
from stockmaniac.accounting.strands import replay
from stockmaniac.accounting.valuation import Valuation

DAYS = [date(2024, 1, 1) + timedelta(number) for number in range(90)]
CURRENCIES = ["EUR", "USD", "GBP", "GBp"]
PORTFOLIOS, SECURITIES = (1, 2, 3), (1, 2, 3, 4)


class RandomBook:
    def __init__(self, seed):
        self.random = pick = random.Random(seed)
        self.terms = Terms(
            pick.choice(["EUR", "USD"]),
            {
                pk: PortfolioTerms(pick.random() < 0.6, pick.choice(list(CostMethod)))
                for pk in PORTFOLIOS
            },
            {
                pk: SecurityTerms(
                    pick.choice(CURRENCIES), Decimal(pick.choice(["1", "1", "0.01", "100"]))
                )
                for pk in SECURITIES
            },
            Rates({("EUR", "USD"): self.series(1.1), ("GBP", "USD"): self.series(1.3)}),
            {pk: [self.split(DAYS[:40]), self.split(DAYS[50:])] for pk in SECURITIES[:2]},
        )
        self.closes = {pk: Closes([OwnCloses(self.series(50))]) for pk in SECURITIES}
        self.entries = []
        for number in range(1, 120):
            entry = self.entry(number)
            # Giving away more than is there leaves an unknown cost, with which nothing adds up.
            postings = replay(self.terms, [*self.entries, entry]).postings if entry.security else []
            if not any(posting.shares_cost.is_nan() for posting in postings):
                self.entries.append(entry)
        self.valuation = Valuation(replay(self.terms, self.entries), self.closes)

    def number(self, most, places=2):
        return Decimal(self.random.randint(1, most * 10**places)).scaleb(-places)

    def series(self, level):
        days = [DAYS[0], *self.random.sample(DAYS, 40)]
        return Series.from_dates(
            {day: round(level * self.random.uniform(0.8, 1.2), 4) for day in days}
        )

    def split(self, days):
        return Split(
            self.random.choice(days), Fraction(self.random.choice(["2", "1/3", "3/2", "7"]))
        )

    def conversion(self, kind):
        pick = self.random
        security, successor = pick.sample(SECURITIES, 2)
        if kind is Kind.MERGER and pick.random() < 0.3:
            return {"security": security}
        return {
            "security": security,
            "to_security": successor,
            "ratio": Fraction(pick.choice(["1", "1/3", "5/2"])),
            "cost_share": pick.choice([None, self.number(1)]),
            "amount": pick.choice([None, self.number(900)]),
        }

    def choices(self, portfolio, security):
        pick = self.random
        days = [e.day for e in self.entries if (e.portfolio, e.security) == (portfolio, security)]
        return tuple(
            LotChoice(day, pick.choice([None, 1, 2]), pick.choice([None, self.number(5)]))
            for day in pick.choices(days or DAYS, k=3)
        )

    def entry(self, number):
        pick = self.random
        kind = pick.choice(
            [Kind.BUY] * 5
            + [Kind.SELL] * 2
            + [Kind.TRANSFER]
            + [k for k in Kind if k is not Kind.SPLIT]
        )
        portfolio, other = pick.sample(PORTFOLIOS, 2)
        currency, settled_currency = pick.sample(CURRENCIES[:3], 2)
        values = {name: self.number(5) for name in ("fee", "tax") if pick.random() < 0.4}
        moves_shares = kind in {Kind.BUY, Kind.SELL, Kind.DELIVER_IN, Kind.DELIVER_OUT}
        if moves_shares or (kind is Kind.TRANSFER and pick.random() < 0.6):
            values |= {
                "security": pick.choice(SECURITIES),
                "quantity": self.number(20, pick.choice([0, 3])),
                "price": self.number(60),
            }
        else:
            values["amount"] = self.number(900)
            optional = kind in {Kind.INTEREST, Kind.FEE, Kind.TAX} and pick.random() < 0.5
            if optional or kind in {Kind.DIVIDEND, Kind.CAPITAL_RETURN}:
                values["security"] = pick.choice(SECURITIES)
        if kind in CONVERSIONS:
            values |= self.conversion(kind)
        if "quantity" in values and kind is not Kind.DELIVER_IN and pick.random() < 0.4:
            values["lots"] = self.choices(portfolio, values["security"])
        if kind is Kind.EXCHANGE or pick.random() < 0.2:
            values |= {"settled": self.number(900), "settled_currency": settled_currency}
        if kind is Kind.TRANSFER:
            values["to_portfolio"] = other
        return Entry(
            number,
            pick.choice(DAYS),
            kind,
            portfolio,
            pick.choice([currency, currency, "GBp"]),
            **values,
        )
